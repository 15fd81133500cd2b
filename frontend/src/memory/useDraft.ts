import { create } from "zustand";
import { onTokenChange } from "../auth/token";

interface Draft {
  content: string;
  /** The version that it started from. */
  version: string;
}

const NONE: ReadonlyMap<string, Draft> = new Map();
const useDrafts = create(() => ({ drafts: NONE }));

onTokenChange(() => useDrafts.setState({ drafts: NONE }));

addEventListener("beforeunload", (event) => {
  if (useDrafts.getState().drafts.size > 0) event.preventDefault();
});

/** A file's unsaved text, which outlives a visit to another file or to a space. */
export function useDraft(path: string) {
  const change = (next: (draft?: Draft) => Draft | undefined) => {
    const drafts = new Map(useDrafts.getState().drafts);
    const draft = next(drafts.get(path));
    if (draft) drafts.set(path, draft);
    else drafts.delete(path);
    useDrafts.setState({ drafts });
  };
  return [useDrafts((state) => state.drafts.get(path)), change] as const;
}
