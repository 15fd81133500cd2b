import { createStore } from "zustand";

// A run of arrow keys is one edit, and so one step to undo.
const KEYS_SETTLE_MS = 400;

const settling = new Set<() => void>();

/** Ends every run of arrow keys now, so that an undo finds it as the newest edit. */
export function letGoOfKeyMoves() {
  for (const letGo of settling) letGo();
}

/** Things in the middle of a gesture, by id. They are drawn where they are held, and `drop` gets them at its end. */
export function holding<Place>(drop: (held: ReadonlyMap<string, Place>) => void) {
  const store = createStore<{ held: ReadonlyMap<string, Place> }>(() => ({ held: new Map() }));
  let timer: number | undefined;

  const letGo = () => {
    clearTimeout(timer);
    settling.delete(letGo);
    drop(store.getState().held);
    store.setState({ held: new Map() });
  };

  /** A move that is not part of a drag came from a key, and lets go by itself once the keys rest. */
  const hold = (held: ReadonlyMap<string, Place>, moves: { dragging?: boolean }[]) => {
    clearTimeout(timer);
    settling.delete(letGo);
    if (moves.some((move) => move.dragging === false)) {
      timer = window.setTimeout(letGo, KEYS_SETTLE_MS);
      settling.add(letGo);
    }
    store.setState({ held });
  };

  return { store, hold, letGo };
}
