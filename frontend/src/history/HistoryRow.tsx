import { Bot, FileInput, MessageSquare, Pencil, Redo2, Undo2, type LucideIcon } from "lucide-react";
import type { ChangeSet } from "../api/types";
import { useSpace } from "../spaces/context";
import { formatDate } from "../ui/dates";
import { Changes } from "./Changes";
import { MemoryChanges } from "./MemoryChanges";
import Preview from "./Preview";
import { ToggleButton } from "./ToggleButton";
import { UndoBadge, UndoResult } from "./UndoResult";
import { useHighlight } from "./useHighlight";
import { useMayToggle, useToggle } from "./useToggle";

const ICONS: Partial<Record<ChangeSet["source"], LucideIcon>> = {
  turn: MessageSquare,
  job: Bot,
  undo: Undo2,
  redo: Redo2,
  import: FileInput,
};

const AGENTS: Partial<Record<ChangeSet["source"], string>> = { turn: "Assistant", job: "Background job" };

const OPENING_MS = 1500;

/** Scrolls a row into view while its details arrive. After that the scrolling is the reader's. */
function keepInSight(details: HTMLDivElement) {
  const observer = new ResizeObserver(() => details.parentElement?.scrollIntoView({ block: "nearest" }));
  observer.observe(details);
  setTimeout(() => observer.disconnect(), OPENING_MS);
  return () => observer.disconnect();
}

interface Props {
  changeSet: ChangeSet;
  open: boolean;
  onOpen: (id: string | undefined) => void;
}

export function HistoryRow({ changeSet, open, onOpen }: Props) {
  const { id, summary, changed, source, actor, createdAt, undone } = changeSet;
  const mayToggle = useMayToggle(open ? changeSet : undefined);
  const { pointing, reveal } = useHighlight(id);
  const toggle = useToggle(changeSet);
  // All that a garden imports is a fill or a clearing, which to its gardener is an edit.
  const byHand = useSpace().space.kind === "garden" && source === "import";
  const Icon = (!byHand && ICONS[source]) || Pencil;

  const onClick = () => {
    onOpen(open ? undefined : id);
    if (!open) reveal();
  };
  return (
    <li className="history-row" data-undone={undone} {...pointing}>
      <button className="history-head" aria-expanded={open} onClick={onClick}>
        <Icon />
        <span className="grow">
          <span className="history-summary">{summary}</span>
          {changed !== summary && <span className="hint">{changed}</span>}
          <span className="hint">
            {AGENTS[source] ? `${AGENTS[source]}, for ${actor.name}` : actor.name} ·{" "}
            <time dateTime={createdAt}>{formatDate(createdAt)}</time>
          </span>
        </span>
        <UndoBadge changeSet={changeSet} />
      </button>
      {open && (
        <div className="history-details" ref={keepInSight}>
          <Changes changeSetId={id} />
          <MemoryChanges changeSetId={id} />
          <UndoResult changeSet={changeSet} attempt={toggle.attempt} />
          {mayToggle && (
            <div className="history-undo">
              <Preview changeSet={changeSet} />
              <ToggleButton
                undone={undone}
                busy={toggle.isPending}
                onClick={() => toggle.mutate(changeSet)}
              />
            </div>
          )}
        </div>
      )}
    </li>
  );
}
