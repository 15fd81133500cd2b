import { useRef } from "react";

/**
 * Runs a request under an idempotency key, which is kept for the same content after a failure:
 * the request may have arrived though its answer did not.
 */
export function useOnce() {
  const unconfirmed = useRef<{ content: string; key: string }>(undefined);
  return async (what: unknown, request: (key: string) => Promise<void>) => {
    const content = JSON.stringify(what);
    if (unconfirmed.current?.content !== content) unconfirmed.current = { content, key: crypto.randomUUID() };
    await request(unconfirmed.current.key);
    unconfirmed.current = undefined;
  };
}
