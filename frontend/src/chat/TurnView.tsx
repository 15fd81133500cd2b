import { Clock, Play, RotateCw } from "lucide-react";
import { memo } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Notice } from "../ui/Notice";
import { toastError } from "../ui/toasts";
import { AnswerView } from "./AnswerView";
import { TOUR_MODEL, type Conversation } from "./conversation";
import { TurnChanges } from "./TurnChanges";
import { isOver, type Turn } from "./turns";
import type { Outgoing } from "./useSend";

interface Props {
  turn: Turn;
  isLast: boolean;
  conversation: Conversation;
  onSend: (outgoing: Outgoing) => void;
}

export const TurnView = memo(function TurnView({ turn, isLast, conversation, onSend }: Props) {
  const { status, result, answers } = turn;
  const running = status === "running";
  const text = answers
    .map((answer) => answer.text)
    .filter(Boolean)
    .join("\n\n");
  const retry = () => onSend({ message: turn.asked, modelId: turn.scripted ? TOUR_MODEL : undefined });

  return (
    <article className="turn" data-status={status} aria-busy={running}>
      <p className="asked">{turn.asked}</p>
      {status === "queued" && (
        <div className="row end hint">
          <Clock />
          Queued
          <button
            className="button small quiet"
            onClick={() => void conversation.cancel(turn.id).catch(toastError)}
          >
            Cancel
          </button>
        </div>
      )}
      {turn.scripted && (
        <span className="badge">
          <Play />
          Scripted tour, not a model
        </span>
      )}
      {answers.map((answer, index) => (
        <AnswerView key={answer.id} answer={answer} active={running && index === answers.length - 1} />
      ))}
      {running && (
        <div className="working" role="img" aria-label="Working">
          <i />
          <i />
          <i />
        </div>
      )}
      {turn.error && <Notice tone="error">{turn.error}</Notice>}
      {result?.warning && <Notice tone="warning">{result.warning}</Notice>}
      {result?.changeSetId && (
        <TurnChanges changeSetId={result.changeSetId} invite={turn.scripted && isLast} />
      )}
      {isOver(turn) && (
        <div className="turn-foot row">
          {status === "cancelled" && <span className="badge">Stopped</span>}
          {result?.truncated && <span className="badge">Reached a limit</span>}
          {isLast && status === "failed" && (
            <button className="button small" onClick={retry}>
              <RotateCw />
              Try again
            </button>
          )}
          {isLast && result?.truncated && (
            <button className="button small" onClick={() => onSend({ message: "Continue" })}>
              Continue
            </button>
          )}
          {text && <CopyButton text={text} label="Copy the answer" />}
        </div>
      )}
    </article>
  );
});
