import { Check, CircleAlert } from "lucide-react";
import type { TurnState } from "../api/types";
import { describeOutside, indented } from "./calls";
import { Fold } from "./Fold";

/** What replaced answers did outside Coldframe. No undo takes it back, so it stays on show. */
export default function EarlierCalls({ calls }: { calls: TurnState["alreadyCalled"] }) {
  return calls.map(({ id, name, arguments: args, ran }) => (
    <Fold
      key={id}
      icon={ran ? <Check /> : <CircleAlert className="failed" />}
      label={`${describeOutside(name, args, ran)} in an earlier try`}
    >
      <code>{name}</code>
      <pre tabIndex={0}>{indented(args)}</pre>
    </Fold>
  ));
}
