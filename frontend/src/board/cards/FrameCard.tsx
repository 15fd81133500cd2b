import { InPlace } from "../InPlace";
import type { Thing } from "../things";

export function FrameCard({ thing }: { thing: Thing }) {
  return (
    <div className="frame">
      <div className="frame-title truncate">
        <InPlace entity={thing} field="title">
          {thing.title?.trim() ? thing.title : "Frame"}
        </InPlace>
      </div>
    </div>
  );
}
