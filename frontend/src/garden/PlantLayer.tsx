import { useViewportStore } from "@xyflow/react";
import { useLayoutEffect, useRef } from "react";
import { useStore } from "zustand";
import { useSpace } from "../spaces/context";
import { paint } from "./paint";
import type { Plan } from "./plan";
import type { Plants } from "./plants";

/** Plantings are painted on one canvas, since a garden may hold tens of thousands. The legend says the same in words. */
export function PlantLayer({ plan, plants }: { plan: Plan; plants: Plants }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { selected, highlighted } = useStore(useSpace().attention);
  const { width, height, transform } = useViewportStore((state) => state);

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    // A canvas cannot read the theme's variables, so its style sheet lends them as two of its own colours.
    const { color, outlineColor } = getComputedStyle(pen.canvas);
    paint(pen, {
      plan,
      plants,
      transform,
      rings: [
        [selected, color],
        [highlighted, outlineColor],
      ],
    });
  }, [plan, plants, transform, width, height, selected, highlighted]);

  return (
    <canvas
      ref={canvas}
      className="garden-layer plant-layer"
      width={Math.round(width * devicePixelRatio)}
      height={Math.round(height * devicePixelRatio)}
      aria-hidden
    />
  );
}
