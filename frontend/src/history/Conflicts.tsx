import { Pin } from "lucide-react";
import { describeKept, type Kept } from "./wording";

const SHOWN = 6;

/** What an undo leaves as it is, and why. */
export function Conflicts({ title, kept }: { title: string; kept: Kept }) {
  const lines = describeKept(kept);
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
