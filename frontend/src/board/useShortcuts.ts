import { useReactFlow } from "@xyflow/react";
import { useEffect, useEffectEvent } from "react";
import type { Entity } from "../api/types";
import { useSpace } from "../spaces/context";
import { labelOf } from "../spaces/labels";
import { chord, isTyping } from "../ui/keys";
import { useCanDraw } from "./editing";
import { glide, useCamera } from "./useCamera";
import type { Commands } from "./useCommands";

const CLIPBOARD_TYPE = "application/x-coldframe+json";

/** Keys and the clipboard belong to the board while the focus is on it or nowhere, and no text is selected. */
function isForBoard(event: Event): boolean {
  const focus = document.activeElement;
  const onBoard = focus === document.body || !!focus?.closest(".board");
  return onBoard && !isTyping(event) && !getSelection()?.toString();
}

export function useShortcuts(commands: Commands, setPanning: (panning: boolean) => void) {
  const { canEdit } = useSpace();
  const canDraw = useCanDraw();
  const flow = useReactFlow();
  const camera = useCamera();

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isForBoard(event)) return;
    const [only, ...others] = commands.selection();
    const focus = document.activeElement;
    // Enter on anything else presses that button, or selects that thing.
    const onSelection = only && others.length === 0 && focus?.matches("body, .board, .selected");
    const looking = {
      "mod+a": commands.selectAll,
      escape: () => commands.select([]),
      "1": camera.fit,
      "0": () => void flow.zoomTo(1, glide()),
      "=": () => void flow.zoomIn(glide()),
      "-": () => void flow.zoomOut(glide()),
      v: () => setPanning(false),
      h: () => setPanning(true),
    };
    const drawing = {
      n: () => commands.add({ kind: "note", text: "" }),
      t: () => commands.add({ kind: "task" }),
      r: () => commands.add({ kind: "shape", shape: "rectangle" }),
      f: () => commands.add({ kind: "frame" }),
      c: commands.connectSelection,
      "]": commands.bringToFront,
    };
    const editing = {
      ...(canDraw && drawing),
      "mod+d": () => commands.paste(commands.copy()),
      delete: commands.remove,
      backspace: commands.remove,
      ...(onSelection && { enter: () => commands.edit(only) }),
    };
    const actions: Partial<Record<string, () => void>> = canEdit ? { ...looking, ...editing } : looking;
    const action = actions[chord(event)];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });

  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    const copied = commands.copy();
    if (!isForBoard(event) || copied.length === 0) return;
    event.preventDefault();
    event.clipboardData?.setData(CLIPBOARD_TYPE, JSON.stringify(copied));
    const texts = copied.map((entity) => (typeof entity.text === "string" ? entity.text : labelOf(entity)));
    event.clipboardData?.setData("text/plain", texts.filter(Boolean).join("\n\n"));
    if (event.type === "cut" && canEdit) commands.remove();
  });

  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    if (!canEdit || !isForBoard(event)) return;
    const copied = event.clipboardData?.getData(CLIPBOARD_TYPE);
    const text = event.clipboardData?.getData("text/plain").trim();
    if (copied) commands.paste(JSON.parse(copied) as Entity[]);
    else if (text && canDraw)
      commands.place(/^https?:\/\/\S+$/.test(text) ? { kind: "link", url: text } : { kind: "note", text });
  });

  useEffect(() => {
    const listening = new AbortController();
    // Capturing, to see the selection as it was before React Flow's own keys change it.
    const options = { signal: listening.signal, capture: true };
    document.addEventListener("keydown", (event) => onKeyDown(event), options);
    document.addEventListener("copy", (event) => onCopy(event), options);
    document.addEventListener("cut", (event) => onCopy(event), options);
    document.addEventListener("paste", (event) => onPaste(event), options);
    return () => listening.abort();
  }, []);
}
