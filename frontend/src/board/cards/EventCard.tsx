import { CalendarDays, MapPin } from "lucide-react";
import { formatSpan } from "../../ui/dates";
import { InPlace } from "../InPlace";
import type { Thing } from "../things";

export function EventCard({ thing }: { thing: Thing }) {
  return (
    <div className="card">
      <div className="card-title">
        <CalendarDays />
        <InPlace entity={thing} field="title">
          <span>{thing.title}</span>
        </InPlace>
      </div>
      <div className="card-facts">
        {thing.start && <span>{formatSpan(thing.start, thing.end)}</span>}
        {thing.location && (
          <span>
            <MapPin />
            <span className="truncate">{thing.location}</span>
          </span>
        )}
      </div>
    </div>
  );
}
