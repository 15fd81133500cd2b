import type { ReactFlowProps } from "@xyflow/react";
import "@xyflow/react/base.css";
import "./canvas.css";

/** How React Flow behaves on every canvas. Deleting is the canvas's own command. */
export const FLOW = {
  deleteKeyCode: null,
  multiSelectionKeyCode: ["Shift", "Meta", "Control"],
  selectionKeyCode: null,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  elevateNodesOnSelect: false,
} satisfies ReactFlowProps;
