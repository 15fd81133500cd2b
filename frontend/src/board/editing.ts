import { createContext } from "react";
import { create } from "zustand";
import { useSpace } from "../spaces/context";

/** The entity whose text is being edited in place. */
export const useEditing = create<{ id?: string }>(() => ({}));

/** True when so much is in view, so small, that cards are drawn as plain blocks. */
export const DistantContext = createContext(false);

/** A toolbox's own kind of space borrows the board, but holds no notes, shapes or connectors. */
export function useCanDraw(): boolean {
  const { space, canEdit } = useSpace();
  return canEdit && space.kind === "board";
}
