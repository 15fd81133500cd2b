import { LayoutDashboard, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { Board } from "../board/Board";

interface SpaceKind {
  icon: LucideIcon;
  Canvas: ComponentType;
  /** What an empty chat offers to ask. */
  suggestions: { empty: string[]; filled: string[] };
}

const board: SpaceKind = {
  icon: LayoutDashboard,
  Canvas: Board,
  suggestions: {
    empty: [
      "Plan a product launch as a flow chart",
      "List the tasks for moving house",
      "Map the pros and cons of a four-day week",
    ],
    filled: ["Summarise this board", "Which tasks are still open?", "What changed here lately?"],
  },
};

const KINDS: Partial<Record<string, SpaceKind>> = { board };

/** A kind of space with no canvas of its own is shown as a board, which has a card for any entity. */
export function spaceKind(kind: string): SpaceKind {
  return KINDS[kind] ?? board;
}
