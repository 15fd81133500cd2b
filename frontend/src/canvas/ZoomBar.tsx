import { Maximize, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/IconButton";

interface Props {
  camera: { zoomOut: () => void; zoomIn: () => void; fit: () => void };
  fitLabel: string;
  /** Goes between the two steps. */
  level?: ReactNode;
  children?: ReactNode;
}

/** A narrow canvas shows only the button that fits. */
export function ZoomBar({ camera, fitLabel, level, children }: Props) {
  return (
    <div className="floating zoom-bar" role="group" aria-label="Zoom">
      <IconButton icon={Minus} label="Zoom out" shortcut="-" onClick={camera.zoomOut} />
      {level}
      <IconButton icon={Plus} label="Zoom in" shortcut="=" onClick={camera.zoomIn} />
      <IconButton
        className="fit"
        icon={Maximize}
        label={fitLabel}
        shortcut="1"
        onClick={() => camera.fit()}
      />
      {children}
    </div>
  );
}

/** The keys that the bar's buttons name. */
export function zoomKeys(camera: Props["camera"]) {
  return { "-": camera.zoomOut, "=": camera.zoomIn, "+": camera.zoomIn, "1": () => camera.fit() };
}
