import { toastFor } from "../ui/toasts";
import { draft, type Clash, type Intent } from "./edits";
import { fieldWords, labelOf, mention } from "./labels";

/** Tells the person what became of an edit that met somebody else's, and offers the other outcome. */
export function announceClash(authorId: string, clash: Clash, edit: (intents: Intent[]) => void) {
  const entity = clash.type === "vanished" ? clash.mine : clash.theirs;
  const thing = mention(entity.kind, labelOf(entity));
  const offer = (text: string, label: string, intent: Intent) =>
    toastFor(authorId, text, { action: { label, run: () => edit([intent]) } });
  switch (clash.type) {
    case "vanished": {
      offer(`The ${thing} was deleted before your edit was saved.`, "Bring it back", {
        op: "create",
        entity: draft(entity),
      });
      return;
    }
    case "spared": {
      offer(`The ${thing} was just edited elsewhere, so it was not deleted.`, "Delete anyway", {
        op: "delete",
        seen: entity,
      });
      return;
    }
    case "replaced": {
      const set = Object.fromEntries(clash.fields.map((field) => [field, entity[field] ?? null]));
      offer(
        `The ${fieldWords(clash.fields)} of the ${thing} changed while you edited. Yours was saved.`,
        "Use theirs",
        { op: "update", seen: clash.mine, set },
      );
      return;
    }
  }
}
