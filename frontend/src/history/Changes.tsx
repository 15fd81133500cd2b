import { useInfiniteQuery } from "@tanstack/react-query";
import { COLORS } from "../board/colors";
import { changedFields, type Fields } from "../spaces/edits";
import { fieldWord, labelOf, mention } from "../spaces/labels";
import { MoreButton } from "../ui/MoreButton";
import { clipped } from "../ui/words";
import { changesQuery } from "./queries";

function shown(entity: Fields, field: string): string {
  const value = entity[field];
  if (value === undefined) return "none";
  if (typeof value !== "string") return JSON.stringify(value);
  return (field === "color" ? COLORS[value] : undefined) ?? clipped(value, 300);
}

/** Each field before and after. Fields that people know as one, such as x and y, share a line. */
function Difference({ before, after }: { before: Fields; after: Fields }) {
  const fields = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  // `extra` holds what an imported file said and we do not understand, only to export it again.
  const changed = changedFields(before, after).filter((field) => field !== "extra");
  return [...new Set(changed.map(fieldWord))].map((word) => {
    const values = (entity: Fields) =>
      fields
        .filter((field) => fieldWord(field) === word)
        .map((field) => shown(entity, field))
        .join(", ");
    return (
      <p key={word} className="difference">
        <span className="muted">{word}</span>{" "}
        {word !== "stacking" && (
          <>
            <del>{values(before)}</del> → <ins>{values(after)}</ins>
          </>
        )}
      </p>
    );
  });
}

export function Changes({ changeSetId }: { changeSetId: string }) {
  const changes = useInfiniteQuery(changesQuery(changeSetId));
  if (!changes.data) return <p className="hint">{changes.error?.message ?? "Loading…"}</p>;
  return (
    <div className="changes" tabIndex={0}>
      {changes.data.map(({ id, before, after }) => {
        const entity = after ?? before ?? {};
        return (
          <div key={id}>
            <p>
              <b>{!before ? "Added" : after ? "Changed" : "Deleted"}</b>{" "}
              {mention(String(entity.kind), labelOf(entity))}
            </p>
            {before && after && <Difference before={before} after={after} />}
          </div>
        );
      })}
      <MoreButton pages={changes} />
    </div>
  );
}
