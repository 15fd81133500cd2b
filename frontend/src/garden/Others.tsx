import { ChevronDown } from "lucide-react";
import { useMemo } from "react";
import { DefaultCard } from "../board/cards/DefaultCard";
import { useEntities } from "../spaces/context";
import { count } from "../ui/words";
import { isObject, isPlanting } from "./plan";

/** What other toolboxes keep in this garden. It has no place on the plan, so its cards are listed beside it. */
export function Others() {
  const entities = useEntities();
  const others = useMemo(
    () =>
      [...entities.values()].filter(
        (entity) => !isPlanting(entity) && !isObject(entity) && entity.kind !== "plant",
      ),
    [entities],
  );
  if (others.length === 0) return null;
  return (
    <details className="garden-card others">
      <summary className="row">
        <span className="grow">{count(others.length, "other thing")}</span>
        <ChevronDown />
      </summary>
      {others.map((thing) => (
        <div key={thing.id}>
          <DefaultCard thing={thing} />
        </div>
      ))}
    </details>
  );
}
