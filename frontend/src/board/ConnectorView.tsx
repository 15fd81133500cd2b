import {
  BaseEdge,
  EdgeLabelRenderer,
  getBezierPath,
  useInternalNode,
  type EdgeProps,
  type Rect,
} from "@xyflow/react";
import { memo, use } from "react";
import { useIsHighlighted } from "../spaces/context";
import { tint } from "./colors";
import { DistantContext, useEditing } from "./editing";
import { anchorOf, facingSides } from "./geometry";
import { POSITIONS, type ConnectorEdge } from "./graph";
import { InPlace } from "./InPlace";
import type { Side } from "./things";

const ARROW_TURN = { left: 0, top: 90, right: 180, bottom: 270 };

function useRect(id: string): Rect | undefined {
  const node = useInternalNode(id);
  return node && { ...node.position, width: node.width ?? 0, height: node.height ?? 0 };
}

function Arrow({ rect, side }: { rect: Rect; side: Side }) {
  const { x, y } = anchorOf(rect, side);
  return (
    <path
      className="arrow"
      d="M-9 -4.5 -1 0 -9 4.5Z"
      transform={`translate(${x} ${y}) rotate(${ARROW_TURN[side]})`}
    />
  );
}

export const ConnectorView = memo(function ConnectorView({
  id,
  source,
  target,
  data,
}: EdgeProps<ConnectorEdge>) {
  const [from, to] = [useRect(source), useRect(target)];
  const highlighted = useIsHighlighted(id);
  const editing = useEditing((state) => state.id === id);
  const distant = use(DistantContext);
  if (!from || !to || !data) return null;

  const { connector } = data;
  const facing = facingSides(from, to);
  const { fromSide = facing[0], toSide = facing[1], fromEnd = "none", toEnd = "arrow" } = connector;
  const [start, end] = [anchorOf(from, fromSide), anchorOf(to, toSide)];
  const [path, labelX, labelY] = getBezierPath({
    sourceX: start.x,
    sourceY: start.y,
    sourcePosition: POSITIONS[fromSide],
    targetX: end.x,
    targetY: end.y,
    targetPosition: POSITIONS[toSide],
  });
  return (
    <g className="connector" style={tint(connector.color)} data-highlighted={highlighted || undefined}>
      <BaseEdge path={path} />
      {fromEnd === "arrow" && <Arrow rect={from} side={fromSide} />}
      {toEnd === "arrow" && <Arrow rect={to} side={toSide} />}
      {(editing || (connector.label && !distant)) && (
        <EdgeLabelRenderer>
          <div className="connector-label" style={{ left: labelX, top: labelY }}>
            <InPlace entity={connector} field="label">
              {connector.label}
            </InPlace>
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  );
});
