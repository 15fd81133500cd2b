import { Brain, Check, CircleAlert, LoaderCircle } from "lucide-react";
import { memo } from "react";
import { Markdown } from "../markdown/Markdown";
import { describeCall, errorOf, indented } from "./calls";
import { Fold } from "./Fold";
import type { Answer, ToolCall } from "./turns";

export const AnswerView = memo(function AnswerView({ answer, active }: { answer: Answer; active: boolean }) {
  const { reasoning, text, calls } = answer;
  const thinking = active && !text && calls.length === 0;
  return (
    <>
      {reasoning && (
        <Fold icon={<Brain />} label={thinking ? "Thinking…" : "Reasoning"}>
          <Markdown text={reasoning} />
        </Fold>
      )}
      {text.trim() && <Markdown text={text} />}
      {calls.map((call) => (
        <CallView key={call.id} call={call} active={active} />
      ))}
    </>
  );
});

function CallView({ call, active }: { call: ToolCall; active: boolean }) {
  const { result } = call;
  const icon = result?.ok ? (
    <Check />
  ) : !result && active ? (
    <LoaderCircle className="spin" />
  ) : (
    <CircleAlert className="failed" />
  );
  return (
    <Fold icon={icon} label={describeCall(call)}>
      {errorOf(call) && <p>{errorOf(call)}</p>}
      <code>{call.name}</code>
      <pre tabIndex={0}>{indented(call.arguments)}</pre>
      {result?.ok && <pre tabIndex={0}>{indented(result.content)}</pre>}
    </Fold>
  );
}
