import type { NodeChangeset, XYPosition } from "@xyflow/react";
import { useMemo } from "react";
import { useStore } from "zustand";
import { useSpace } from "../spaces/context";
import { holding } from "../spaces/holding";
import type { ObjectNode } from "./ObjectView";
import { boundsOf, isObject } from "./plan";

/** Selecting and dragging. Objects that are `held` are drawn with their centres there until they are let go. */
export function useGestures() {
  const { replica, attention } = useSpace();

  const { store, handlers } = useMemo(() => {
    const entities = () => replica.store.getState().entities;

    const { store, hold, letGo } = holding<XYPosition>((held) => {
      replica.edit(
        [...held].flatMap(([id, { x, y }]) => {
          const seen = entities().get(id);
          return seen ? [{ op: "update", seen, set: { x: Math.round(x), y: Math.round(y) } }] : [];
        }),
      );
    });

    const onNodesChange = (changeset: NodeChangeset<ObjectNode>) => {
      const picks = changeset.getByType("select");
      if (picks.length > 0) {
        // React Flow knows nothing of plantings, so it would never deselect one.
        const selected = new Set(
          [...attention.getState().selected].filter((id) => entities().get(id)?.kind !== "planting"),
        );
        for (const pick of picks) selected[pick.selected ? "add" : "delete"](pick.id);
        attention.setState({ selected });
      }

      const moves = changeset.getByType("position");
      if (moves.length === 0) return;
      const held = new Map(store.getState().held);
      for (const { id, position } of moves) {
        const object = entities().get(id);
        if (!position || !object || !isObject(object)) continue;
        const { width, height } = boundsOf(object);
        held.set(id, { x: position.x + width / 2, y: position.y + height / 2 });
      }
      hold(held, moves);
    };

    return { store, handlers: { onNodesChange, onNodeDragStop: letGo } };
  }, [replica, attention]);

  return { held: useStore(store, (state) => state.held), handlers };
}
