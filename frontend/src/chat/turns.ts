import type { Approval, Attachment, CallShown, Message, TurnState, Usage } from "../api/types";

export interface ToolCall extends CallShown {
  result?: { content: string; ok: boolean };
}

/** What the assistant thought, said and called in one step. */
export interface Answer {
  id: string;
  text: string;
  reasoning: string;
  calls: ToolCall[];
}

/** The assistant's side of a turn, whether it was read from the transcript or built from events. */
export interface Reply extends Pick<TurnState, "status" | "result" | "error"> {
  answers: Answer[];
}

export interface Turn extends Reply {
  type: "turn";
  /** The run's id. */
  id: string;
  asked: string;
  /** Set if what was "asked" is this job's report, and not the person's words. */
  reportOf?: string | null;
  scripted: boolean;
  /** Whether a schedule sent it. */
  scheduled?: boolean;
  attachments?: Attachment[] | null;
  /** Only the transcript knows which are still open: an answer makes no event. */
  approvals?: Approval[];
  usage?: Usage;
}

export type Block = Turn | { type: "summary"; id: string; text: string };

export function isOver({ status }: Reply): boolean {
  return status !== "queued" && status !== "running" && status !== "waiting";
}

/** Groups a page of messages into its turns. */
export function blocksOf(messages: Message[]): Block[] {
  const blocks: Block[] = [];
  for (const { id, role, content, ...message } of messages) {
    const last = blocks.at(-1);
    const answers = last?.type === "turn" ? last.answers : [];
    if (role === "summary") {
      blocks.push({ type: "summary", id, text: content });
    } else if (message.turn) {
      const { runId, jobId, scheduleId, attachments, turn } = message;
      const question = { asked: content, reportOf: jobId, scheduled: !!scheduleId, attachments };
      blocks.push({ type: "turn", id: runId ?? id, ...question, ...turn, answers: [] });
    } else if (role === "assistant") {
      const calls = (message.toolCalls ?? []).map((call) => ({ ...call }));
      answers.push({ id, text: content, reasoning: message.reasoning ?? "", calls });
    } else {
      const call = answers.at(-1)?.calls.find((each) => each.id === message.toolCallId);
      if (call) call.result = { content, ok: message.ok !== false };
    }
  }
  return blocks;
}

/** The part of a transcript that has been read, and the cursor for what came before it. */
export interface Pages {
  blocks: Block[];
  earlier?: string | null;
}

/** Lays the newest page over what is known, keeping older pages so long as they still join up with it. */
export function withNewest(known: Pages | undefined, newest: Pages): Pages {
  if (!known) return newest;
  // A turn that is over keeps its object, so that it is not drawn again.
  const settled = new Map(
    known.blocks.filter((block) => block.type === "turn" && isOver(block)).map((block) => [block.id, block]),
  );
  const blocks = newest.blocks.map((block) => settled.get(block.id) ?? block);
  const joint = known.blocks.findIndex((block) => block.id === blocks[0]?.id);
  if (joint < 0 || !newest.earlier) return { ...newest, blocks };
  return { earlier: known.earlier, blocks: [...known.blocks.slice(0, joint), ...blocks] };
}

/**
 * What the chat shows. A turn's reply comes whole from one source, never spliced from two, so no
 * answer can appear twice: from the transcript while the turn waits or is over there, and otherwise from events.
 */
export function merged(stored: Block[], sent: Turn[], replies: ReadonlyMap<string, Reply>): Block[] {
  const known = new Set(stored.map((block) => block.id));
  return [...stored, ...sent.filter((turn) => !known.has(turn.id))].map((block) => {
    const live = replies.get(block.id);
    if (block.type !== "turn" || !live || isOver(block) || block.status === "waiting") return block;
    // The events' last word may be a pause that has since been answered, here or in another tab.
    return { ...block, ...live, status: live.status === "waiting" ? "running" : live.status };
  });
}
