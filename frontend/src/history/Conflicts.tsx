import { Pin } from "lucide-react";
import type { UndoConflict } from "../api/types";
import { describeConflicts } from "./wording";

const SHOWN = 6;

/** What an undo leaves as it is, and why. */
export function Conflicts({ title, conflicts }: { title: string; conflicts: UndoConflict[] }) {
  const lines = describeConflicts(conflicts);
  if (lines.length === 0) return null;
  return (
    <div className="effect stays" role="status">
      <Pin />
      <div>
        {lines.slice(0, SHOWN).map((line, index) => (
          <p key={index}>
            <b>{title}</b> {line}
          </p>
        ))}
        {lines.length > SHOWN && <p>And {lines.length - SHOWN} more.</p>}
      </div>
    </div>
  );
}
