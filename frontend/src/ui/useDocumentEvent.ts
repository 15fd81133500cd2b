import { useEffect, useEffectEvent } from "react";

/** Listens to the whole document while the component is shown, always with the newest handler. */
export function useDocumentEvent<Type extends keyof DocumentEventMap>(
  type: Type,
  handler: (event: DocumentEventMap[Type]) => void,
  { capture = false } = {},
) {
  const onEvent = useEffectEvent(handler);
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener(type, (event) => onEvent(event), { signal: listening.signal, capture });
    return () => listening.abort();
  }, [type, capture]);
}
