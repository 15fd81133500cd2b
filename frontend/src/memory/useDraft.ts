import { draftOf, useDraft as useKept } from "../shell/drafts";

interface Draft {
  content: string;
  /** The version that it started from. */
  version: string;
}

/** By path. */
type Drafts = Partial<Record<string, Draft>>;

const NAME = "memory";

const pathsIn = (drafts: Drafts = {}) => Object.keys(drafts).filter((path) => drafts[path]);

// A draft outlasts a reload, but not its tab.
addEventListener("beforeunload", (event) => {
  if (pathsIn(draftOf<Drafts>(NAME).get()).length > 0) event.preventDefault();
});

export function discardDraft(path: string) {
  draftOf<Drafts>(NAME).change((all) => ({ ...all, [path]: undefined }));
}

/** The paths of the files that have unsaved text. */
export function useUnsaved(): string[] {
  return pathsIn(useKept<Drafts>(NAME)[0]);
}

/** A file's unsaved text, which outlives a visit to another file or to a space. */
export function useDraft(path: string) {
  const [drafts, changeAll] = useKept<Drafts>(NAME);
  const change = (next: (draft?: Draft) => Draft | undefined) =>
    changeAll((all) => ({ ...all, [path]: next(all?.[path]) }));
  return [drafts?.[path], change] as const;
}
