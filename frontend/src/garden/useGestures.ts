import type { NodeChangeset } from "@xyflow/react";
import { useMemo, useState } from "react";
import { useStore } from "zustand";
import { holding } from "../canvas/holding";
import { useEntities, useSpace } from "../spaces/context";
import type { ObjectNode } from "./ObjectView";
import { boundsOf, isObject, planOf, turned, type GardenObject } from "./plan";

/** Selecting, dragging, resizing and turning. The `plan` shows objects as they are held, until they are let go. */
export function useGestures() {
  const { replica, attention } = useSpace();
  const stored = planOf(useEntities());
  // The server turns a bed's plants with it. Until its answer brings a new version, they are turned here.
  const [unturned, setUnturned] = useState<GardenObject>();

  const { store, ...gestures } = useMemo(() => {
    const entities = () => replica.store.getState().entities;

    const { store, hold, letGo } = holding<Partial<GardenObject>>((held) => {
      replica.edit(
        [...held].flatMap(([id, set]) => {
          const seen = entities().get(id);
          return seen ? [{ op: "update", seen, set }] : [];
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
        held.set(id, {
          ...held.get(id),
          x: Math.round(position.x + width / 2),
          y: Math.round(position.y + height / 2),
        });
      }
      hold(held, moves);
    };

    const reshape = (id: string, fields: Partial<GardenObject>, dragging: boolean) => {
      const object = entities().get(id);
      if (!object || !isObject(object)) return;
      setUnturned((known) => (known?.id === id && known.version === object.version ? known : object));
      const { held } = store.getState();
      hold(new Map(held).set(id, { ...held.get(id), ...fields }), [{ dragging }]);
    };
    const putBack = () => hold(new Map(), []);

    return { store, reshape, letGo, putBack, handlers: { onNodesChange, onNodeDragStop: letGo } };
  }, [replica, attention]);

  const held = useStore(store, (state) => state.held);
  const plan = useMemo(() => {
    const objects = stored.objects.map((object) => ({ ...object, ...held.get(object.id) }));
    const turning = objects.find(({ id, version }) => id === unturned?.id && version === unturned.version);
    const degrees = (turning?.rotation ?? 0) - (unturned?.rotation ?? 0);
    if (!turning || degrees === 0) return { ...stored, objects };
    const its = stored.plantings.get(turning.id)?.map((each) => ({ ...each, ...turned(each, degrees) }));
    return { objects, plantings: new Map(stored.plantings).set(turning.id, its ?? []) };
  }, [stored, held, unturned]);

  return { plan, ...gestures };
}

export type Gestures = ReturnType<typeof useGestures>;
