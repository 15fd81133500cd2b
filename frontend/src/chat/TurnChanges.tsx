import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import "../history/history.css";
import { changeSetQuery } from "../history/queries";
import { ToggleButton } from "../history/ToggleButton";
import { UndoBadge, UndoResult } from "../history/UndoResult";
import { useHighlight } from "../history/useHighlight";
import { useMayToggle, useToggle } from "../history/useToggle";

// A pointer that passes over Undo while the server is away must not take the page down.
const Preview = lazy(() => import("../history/Preview").catch(() => ({ default: () => <></> })));

/** Under a turn: what it changed, and Undo or Redo. `invite` draws the eye to the button. */
export function TurnChanges({ changeSetId, invite }: { changeSetId: string; invite: boolean }) {
  const changeSet = useQuery({ ...changeSetQuery(changeSetId), staleTime: 0 }).data;
  const { pointing, reveal } = useHighlight(changeSetId);
  const mayToggle = useMayToggle(changeSet);
  const toggle = useToggle(changeSet);
  const [previewing, setPreviewing] = useState(false);
  if (!changeSet) return null;

  const [show, hide] = [() => setPreviewing(true), () => setPreviewing(false)];
  return (
    <div className="turn-changes" data-undone={changeSet.undone} {...pointing}>
      <div className="row">
        <button className="grow changed" title="Show on the canvas" onClick={reveal}>
          {changeSet.changed}
        </button>
        <UndoBadge changeSet={changeSet} />
        {mayToggle && (
          <ToggleButton
            undone={changeSet.undone}
            busy={toggle.isPending}
            className={invite && !changeSet.undone && toggle.isIdle ? "primary invite" : ""}
            onPointerEnter={(event) => event.pointerType === "mouse" && show()}
            onPointerLeave={hide}
            onFocus={(event) => event.target.matches(":focus-visible") && show()}
            onBlur={hide}
            onKeyDown={(event) => event.key === "Escape" && hide()}
            onClick={() => {
              hide();
              toggle.mutate(changeSet);
            }}
          />
        )}
      </div>
      <UndoResult changeSet={changeSet} attempt={toggle.attempt} />
      {previewing && (
        <Suspense>
          <div className="preview-card" role="tooltip">
            <Preview changeSet={changeSet} />
          </div>
        </Suspense>
      )}
    </div>
  );
}
