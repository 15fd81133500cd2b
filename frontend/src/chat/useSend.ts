import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { createSession, sessionPath, type ChatOptions } from "../sessions/queries";
import { useSpace } from "../spaces/context";
import { conversationOf } from "./conversation";

const MAX_IDS = 200;

export interface Outgoing {
  message: string;
  modelId?: string;
}

/** Sends a message with what the person is looking at. A new chat becomes a session with its first one. */
export function useSend(sessionId: string | undefined, newChat: ChatOptions) {
  const { space, replica, attention } = useSpace();
  // Kept after a failure: the message may have arrived though its answer did not.
  const unconfirmed = useRef<{ message: string; key: string }>(undefined);

  const startSession = async () => {
    const { id } = await createSession(space.id, newChat);
    navigate(sessionPath(space.id, id));
    return id;
  };

  return useMutation({
    mutationFn: async ({ message, modelId }: Outgoing) => {
      if (unconfirmed.current?.message !== message)
        unconfirmed.current = { message, key: crypto.randomUUID() };
      const { key } = unconfirmed.current;
      const { selected, camera } = attention.getState();
      const { entities } = replica.store.getState();
      const body = {
        message,
        modelId,
        timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
        selectedIds: [...selected].filter((id) => entities.has(id)).slice(0, MAX_IDS),
        visibleIds: camera?.visibleIds().slice(0, MAX_IDS),
      };
      await conversationOf(sessionId ?? (await startSession())).send(body, key);
      unconfirmed.current = undefined;
    },
    meta: { showsOwnError: true },
  });
}
