import { refresh } from "../api/queries";
import { toast, toastError } from "../ui/toasts";
import { messageOf } from "../ui/words";
import type { Intent } from "./edits";

/** The server starts with the id of what it refused, which means nothing to a person. */
function byName(refusal: string, intents: Intent[]) {
  const entity = intents
    .map((intent) => (intent.op === "create" ? intent.entity : intent.seen))
    .find(({ id }) => refusal.startsWith(`'${id}': `));
  if (!entity) return refusal;
  const reason = refusal.slice(`'${entity.id}': `.length);
  return typeof entity.name === "string" && entity.name ? `“${entity.name}”: ${reason}` : reason;
}

/** A refused edit leaves the screen, so any words in it are offered back. */
export function announceRefusal(error: unknown, intents: Intent[]) {
  const written = intents
    .map((intent) => (intent.op === "create" ? intent.entity : intent.op === "update" ? intent.set : {}))
    .flatMap(({ title, text, label }) => [title, text, label])
    .filter((words) => typeof words === "string" && words !== "")
    .join("\n\n");
  const copy = () => void navigator.clipboard.writeText(written).catch(toastError);
  const cause = byName(messageOf(error), intents);
  toast(`Your edit was not saved. ${cause}`, written ? { label: "Copy my text", run: copy } : undefined);
  // The likeliest cause is a change of role.
  void refresh("spaces");
}
