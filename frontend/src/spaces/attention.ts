import { createStore } from "zustand";

export const NOTHING: ReadonlySet<string> = new Set();

/** What the canvas offers to the panels beside it, whatever the kind of space. */
export interface Camera {
  visibleIds: () => string[];
  /** Brings things into view, unless they are in it. */
  reveal: (ids: string[]) => void;
  /** The same, but never while the person is busy on the canvas. */
  follow: (ids: string[]) => void;
}

interface State {
  selected: ReadonlySet<string>;
  highlighted: ReadonlySet<string>;
  camera?: Camera;
}

/** What the person is looking at in a space: shared by its canvas, its chat and its history. */
export function createAttention() {
  return createStore<State>(() => ({ selected: NOTHING, highlighted: NOTHING }));
}

export type Attention = ReturnType<typeof createAttention>;
