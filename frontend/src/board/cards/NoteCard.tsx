import { Markdown } from "../../markdown/Markdown";
import { InPlace } from "../InPlace";
import type { Thing } from "../things";

export function NoteCard({ thing }: { thing: Thing }) {
  return (
    <div className="card note">
      <InPlace entity={thing} field="text" multiline>
        <Markdown text={thing.text ?? ""} />
      </InPlace>
    </div>
  );
}
