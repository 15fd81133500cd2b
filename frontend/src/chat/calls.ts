import { count, listOf } from "../ui/words";
import type { ToolCall } from "./turns";

type Json = Partial<Record<string, unknown>>;

function parse(json: string): Json {
  try {
    return Object(JSON.parse(json)) as Json;
  } catch {
    return {};
  }
}

/** "3 notes and 1 connector", from whichever argument is the list. Long arguments arrive clipped, and say less. */
function things(args: Json): string {
  const list = Object.values(args).find((value): value is unknown[] => Array.isArray(value)) ?? [];
  const counts = new Map<string, number>();
  for (const item of list) {
    const { kind } = Object(item) as Json;
    const noun = typeof kind === "string" ? kind : "thing";
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
  }
  return listOf([...counts].map(([noun, n]) => count(n, noun))) || "things";
}

type Words = [base: string, running: string, done: string, object: (args: Json) => string];

const WORDS = new Map<string, Words>([
  ["describe_canvas", ["look at", "Looking at", "Looked at", () => "the board"]],
  ["query_content", ["search", "Searching", "Searched", () => "the board"]],
  ["create_shapes", ["add", "Adding", "Added", things]],
  ["update_shapes", ["change", "Changing", "Changed", things]],
  ["delete_shapes", ["delete", "Deleting", "Deleted", things]],
  ["list_changes", ["read", "Reading", "Read", () => "the history"]],
  ["undo_change_set", ["undo", "Undoing", "Undid", () => "a change"]],
]);

/** A tool call in plain words, in the tense that fits how it went. */
export function describeCall({ name, arguments: args, result }: ToolCall): string {
  const [base, running, done, object] = WORDS.get(name) ?? [
    "use",
    "Using",
    "Used",
    () => name.replaceAll("_", " "),
  ];
  return `${!result ? running : result.ok ? done : `Could not ${base}`} ${object(parse(args))}`;
}

export function errorOf({ result }: ToolCall): string | undefined {
  if (!result || result.ok) return undefined;
  const { error } = parse(result.content);
  return typeof error === "string" ? error : result.content;
}

export function indented(json: string): string {
  const value = parse(json);
  return Object.keys(value).length > 0 ? JSON.stringify(value, null, 2) : json;
}
