import { createContext } from "react";
import { create } from "zustand";

/** The entity whose text is being edited in place. */
export const useEditing = create<{ id?: string }>(() => ({}));

/** True when so much is in view, so small, that cards are drawn as plain blocks. */
export const DistantContext = createContext(false);
