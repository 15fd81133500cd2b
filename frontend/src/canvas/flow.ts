import type { ReactFlowProps } from "@xyflow/react";
import "@xyflow/react/base.css";
import "./canvas.css";
import { WOBBLE_PX } from "./wobble";

/** How React Flow behaves on every canvas. Deleting is the canvas's own command. */
export const FLOW = {
  deleteKeyCode: null,
  multiSelectionKeyCode: ["Shift", "Meta", "Control"],
  selectionKeyCode: null,
  nodeDragThreshold: WOBBLE_PX,
  connectionDragThreshold: WOBBLE_PX,
  paneDragThreshold: WOBBLE_PX,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  elevateNodesOnSelect: false,
} satisfies ReactFlowProps;
