import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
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

export function discardDraft(path: string) {
  useDrafts.setState(({ drafts }) => ({ drafts: new Map([...drafts].filter(([other]) => other !== path)) }));
}

/** The paths of the files that have unsaved text. */
export function useUnsaved(): string[] {
  return useDrafts(useShallow((state) => [...state.drafts.keys()]));
}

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
