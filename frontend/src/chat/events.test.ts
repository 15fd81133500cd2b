import { expect, test } from "vitest";
import { NO_EVENTS, reduce, type TurnEvent } from "./events";

const start: TurnEvent = { type: "RUN_STARTED", runId: "r" };
const say = (messageId: string, delta: string): TurnEvent => ({
  type: "TEXT_MESSAGE_CONTENT",
  messageId,
  delta,
});
const result = { reply: "", steps: 1, truncated: false, cancelled: true, changeSetId: null, warning: null };
const replyAfter = (...events: TurnEvent[]) => events.reduce(reduce, NO_EVENTS).replies.get("r");

test("reasoning, text and calls gather under their message", () => {
  const reply = replyAfter(
    start,
    { type: "REASONING_MESSAGE_CONTENT", messageId: "m:reasoning", delta: "Hmm" },
    say("m", "One "),
    say("m", "note."),
    { type: "TOOL_CALL_START", toolCallId: "c", toolCallName: "create_shapes", parentMessageId: "m" },
    { type: "TOOL_CALL_ARGS", toolCallId: "c", delta: "{}" },
    { type: "TOOL_CALL_RESULT", toolCallId: "c", content: "no", metadata: { ok: false, denied: true } },
  );
  const calls = [
    { id: "c", name: "create_shapes", arguments: "{}", result: { content: "no", ok: false, denied: true } },
  ];
  expect(reply?.answers).toEqual([{ id: "m", reasoning: "Hmm", text: "One note.", calls }]);
});

test("a turn replayed from its start is not doubled", () => {
  expect(replyAfter(start, say("m", "Hel"), start, say("m", "Hello"))?.answers).toMatchObject([
    { text: "Hello" },
  ]);
});

test("after a takeover only the second attempt is left", () => {
  const dropped: TurnEvent = { type: "CUSTOM", name: "message-dropped", value: { messageId: "first" } };
  expect(replyAfter(start, say("first", "Hel"), dropped, say("second", "Hi"))?.answers).toMatchObject([
    { text: "Hi" },
  ]);
});

test("a stopped or failed turn keeps its words", () => {
  const answers = [{ text: "So far" }];
  expect(replyAfter(start, say("m", "So far"), { type: "RUN_FINISHED", runId: "r", result })).toMatchObject({
    status: "cancelled",
    answers,
  });
  expect(replyAfter(start, say("m", "So far"), { type: "RUN_ERROR", message: "Wrong key." })).toMatchObject({
    status: "failed",
    error: "Wrong key.",
    answers,
  });
});

test("the end of another run does not end this one", () => {
  expect(replyAfter(start, { type: "RUN_FINISHED", runId: "other", result })?.status).toBe("running");
});

test("a turn goes on after a pause with what it had said", () => {
  const pause: TurnEvent = { type: "RUN_FINISHED", runId: "r", result, outcome: { type: "interrupt" } };
  expect(replyAfter(start, say("a", "First"), pause)).toMatchObject({ status: "waiting", result: null });
  expect(replyAfter(start, say("a", "First"), pause, start, say("b", "Then"))).toMatchObject({
    status: "running",
    answers: [{ text: "First" }, { text: "Then" }],
  });
});
