import type { XYPosition } from "@xyflow/react";
import { useMemo } from "react";
import type { Entity } from "../api/types";
import { useSpace } from "../spaces/context";
import { draft, type Fields } from "../spaces/edits";
import { copiesOf, topZ, withConnectors } from "./copies";
import { askForDetails, hasDetails } from "./details";
import { useEditing } from "./editing";
import { centreOf, freeSpot } from "./geometry";
import { isConnector, isEditedInPlace, isPlaced, rectOf } from "./things";
import { useCamera } from "./useCamera";

type NewThing = Fields & { kind: string };

/** All that a person can do to a board, for its bars, its keys and its pointer alike. */
export function useCommands() {
  const { replica, attention } = useSpace();
  const camera = useCamera();

  return useMemo(() => {
    const entities = () => replica.store.getState().entities;
    const selection = () => [...attention.getState().selected].flatMap((id) => entities().get(id) ?? []);
    const select = (ids: Iterable<string>) => attention.setState({ selected: new Set(ids) });

    const create = (created: Entity[]) => {
      replica.edit(created.map((entity) => ({ op: "create", entity })));
      select(created.map((entity) => entity.id));
    };

    const place = (fields: NewThing, at?: XYPosition) => {
      const size = rectOf(fields);
      const centre = at ?? centreOf(camera.view());
      const wanted = { ...size, x: centre.x - size.width / 2, y: centre.y - size.height / 2 };
      const taken = at
        ? []
        : camera.visible().filter((thing) => thing.kind !== "frame" && fields.kind !== "frame");
      const thing = draft({ ...fields, ...freeSpot(wanted, taken.map(rectOf)), z: topZ() });
      create([thing]);
      camera.reveal([thing.id]);
      return thing;
    };

    const editDetails = (seen: Entity) =>
      askForDetails(seen, (set) => replica.edit([{ op: "update", seen, set }]));

    const connect = (fromId: string, toId: string) => create([draft({ kind: "connector", fromId, toId })]);

    return {
      select,
      selection,
      place,
      editDetails,
      connect,
      selectAll: () =>
        select([...entities().values()].filter(({ kind }) => kind !== "canvas_data").map(({ id }) => id)),

      /** Adds a thing ready to be written in, or first asks for what it cannot do without. */
      add: (fields: NewThing, at?: XYPosition) => {
        if (hasDetails(fields.kind)) askForDetails(fields, (set) => place({ ...fields, ...set }, at));
        else useEditing.setState({ id: place(fields, at).id });
      },

      edit: (entity: Entity) => {
        if (isEditedInPlace(entity)) useEditing.setState({ id: entity.id });
        else if (hasDetails(entity.kind)) editDetails(entity);
      },

      connectSelection: () => {
        const [from, to, ...others] = selection().filter((entity) => !isConnector(entity));
        if (from && to && others.length === 0) connect(from.id, to.id);
      },

      update: (set: Fields) => replica.edit(selection().map((seen) => ({ op: "update", seen, set }))),

      bringToFront: () => {
        const things = selection().filter(isPlaced);
        replica.edit(things.map((seen, index) => ({ op: "update", seen, set: { z: topZ() + index } })));
      },

      copy: () => withConnectors(entities(), attention.getState().selected),

      paste: (originals: Entity[], shift = { x: 24, y: 24 }) => {
        const copies = copiesOf(originals, shift);
        create(copies);
        camera.reveal(copies.map((copy) => copy.id));
      },

      remove: () => {
        replica.edit(selection().map((seen) => ({ op: "delete", seen })));
        select([]);
      },
    };
  }, [replica, attention, camera]);
}

export type Commands = ReturnType<typeof useCommands>;
