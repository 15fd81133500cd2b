import { Handle, NodeResizer, type NodeProps } from "@xyflow/react";
import { lazy, memo, Suspense, use, type ComponentType } from "react";
import { useIsHighlighted, useIsSelectedAlone, useSpace } from "../spaces/context";
import { DefaultCard } from "./cards/DefaultCard";
import { EventCard } from "./cards/EventCard";
import { FileCard } from "./cards/FileCard";
import { FrameCard } from "./cards/FrameCard";
import { LinkCard } from "./cards/LinkCard";
import { NoteCard } from "./cards/NoteCard";
import { ShapeCard } from "./cards/ShapeCard";
import { TaskCard } from "./cards/TaskCard";
import { tint } from "./colors";
import { DistantContext, useEditing } from "./editing";
import { SIDES, type ThingNode } from "./graph";
import { LEAST_SIZE, SHELVED, type Thing } from "./things";

const MediaCard = lazy(() => import("./cards/MediaCard"));

const CARDS: Partial<Record<string, ComponentType<{ thing: Thing }>>> = {
  note: NoteCard,
  task: TaskCard,
  event: EventCard,
  shape: ShapeCard,
  frame: FrameCard,
  link: LinkCard,
  file: FileCard,
  image: MediaCard,
  video: MediaCard,
};

export const ThingView = memo(function ThingView({
  id,
  data: { thing },
  isConnectable,
}: NodeProps<ThingNode>) {
  const { canEdit } = useSpace();
  const highlighted = useIsHighlighted(id);
  const alone = useIsSelectedAlone(id);
  const editing = useEditing((state) => state.id === id);
  const distant = use(DistantContext) && thing.kind !== "frame" && !editing;
  const Card = CARDS[thing.kind] ?? DefaultCard;
  const look = {
    style: tint(thing.color),
    "data-kind": thing.kind,
    "data-highlighted": highlighted || undefined,
  };

  if (distant) return <div className="thing distant" {...look} />;
  return (
    <div className="thing" {...look}>
      <Suspense>
        <Card thing={thing} />
      </Suspense>
      {canEdit && alone && !thing[SHELVED] && (
        <NodeResizer
          minWidth={LEAST_SIZE.width}
          minHeight={LEAST_SIZE.height}
          keepAspectRatio={thing.kind === "image"}
        />
      )}
      {SIDES.map((side) => (
        <Handle key={side} id={side} type="source" position={side} isConnectable={isConnectable} />
      ))}
    </div>
  );
});
