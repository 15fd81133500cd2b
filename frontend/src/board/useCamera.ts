import { useReactFlow, useReactFlowStoreApi, type Rect } from "@xyflow/react";
import { useMemo } from "react";
import { useSpace } from "../spaces/context";
import { contains, overlaps } from "./geometry";
import { thingsOn } from "./shelf";
import { rectOf } from "./things";

/** The share of the height, at the top and at the bottom, that floating bars may cover. */
const BARS = 0.12;

/** Leaves room for the bars that float over the board. */
export const FIT = { maxZoom: 1, padding: { x: "5%", y: "13%" } } as const;

export const glide = () => ({ duration: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 250 });

export function useCamera() {
  const { replica } = useSpace();
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();

  return useMemo(() => {
    const things = () => thingsOn(replica.store.getState().entities);

    /** The part of the board that is on screen. */
    const view = (): Rect => {
      const {
        width,
        height,
        transform: [x, y, zoom],
      } = viewportStore.getState();
      return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    };

    const visible = () => {
      const shown = view();
      return things().filter((thing) => overlaps(shown, rectOf(thing)));
    };

    const reveal = (ids: string[]) => {
      const [wanted, shown] = [new Set(ids), view()];
      const nodes = things().filter((thing) => wanted.has(thing.id));
      const clear = { ...shown, y: shown.y + shown.height * BARS, height: shown.height * (1 - 2 * BARS) };
      if (nodes.every((thing) => contains(clear, rectOf(thing)))) return;
      void flow.fitView({ ...FIT, ...glide(), interpolate: "linear", nodes });
    };

    return { view, visible, reveal, fit: () => void flow.fitView({ ...FIT, ...glide() }) };
  }, [replica, flow, viewportStore]);
}
