import { toast } from "../ui/toasts";
import { draft, type Clash, type Intent } from "./edits";
import { fieldWords, labelOf, mention } from "./labels";

/** Tells the person what became of an edit that met somebody else's, and offers the other outcome. */
export function announceClash(clash: Clash, edit: (intents: Intent[]) => void) {
  const entity = clash.type === "vanished" ? clash.mine : clash.theirs;
  const thing = mention(entity.kind, labelOf(entity));
  switch (clash.type) {
    case "vanished": {
      toast(`The ${thing} was deleted before your edit was saved.`, {
        label: "Bring it back",
        run: () => edit([{ op: "create", entity: draft(entity) }]),
      });
      return;
    }
    case "spared": {
      toast(`The ${thing} was just edited elsewhere, so it was not deleted.`, {
        label: "Delete anyway",
        run: () => edit([{ op: "delete", seen: entity }]),
      });
      return;
    }
    case "replaced": {
      const set = Object.fromEntries(clash.fields.map((field) => [field, entity[field] ?? null]));
      toast(`The ${fieldWords(clash.fields)} of the ${thing} changed while you edited. Yours was saved.`, {
        label: "Use theirs",
        run: () => edit([{ op: "update", seen: clash.mine, set }]),
      });
      return;
    }
  }
}
