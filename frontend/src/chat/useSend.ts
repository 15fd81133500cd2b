import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { refresh } from "../api/queries";
import type { Attachment } from "../api/types";
import { createSession, sessionPath, type ChatOptions } from "../sessions/queries";
import { useSpace } from "../spaces/context";
import { localZone } from "../ui/dates";
import { conversationOf } from "./conversation";
import { moveUnsent } from "./unsent";
import { useOnce } from "./useOnce";

const MAX_IDS = 200;

export interface Outgoing {
  message: string;
  modelId?: string;
  /** They may still be on their way. */
  attachments?: Promise<Attachment[]>;
}

/** Gives the chat's session. A new chat becomes one with its first message or file. */
export function useSessionId(sessionId: string | undefined, newChat: ChatOptions): () => Promise<string> {
  const { space } = useSpace();
  const starting = useRef<Promise<string>>(undefined);
  const start = async () => {
    const { id } = await createSession(space.id, newChat);
    moveUnsent(space.id, id);
    navigate(sessionPath(space.id, id));
    void refresh("sessions", "list");
    return id;
  };
  return async () =>
    sessionId ?? (starting.current ??= start().finally(() => (starting.current = undefined)));
}

/** Gives what the person is looking at, and where in the world. */
function useSurroundings() {
  const { replica, attention } = useSpace();
  return () => {
    const { selected, camera } = attention.getState();
    const { entities } = replica.store.getState();
    return {
      timeZone: localZone(),
      selectedIds: [...selected].filter((id) => entities.has(id)).slice(0, MAX_IDS),
      visibleIds: camera?.visibleIds().slice(0, MAX_IDS),
    };
  };
}

/** Sends a message with what the person is looking at. */
export function useSend(session: () => Promise<string>) {
  const surroundings = useSurroundings();
  const once = useOnce();
  return useMutation({
    mutationFn: async ({ message, modelId, attachments }: Outgoing) => {
      const body = { message, modelId, ...surroundings() };
      const [files, id] = await Promise.all([attachments ?? [], session()]);
      await once([id, message, files], (key) => conversationOf(id).send(body, files, key));
    },
    meta: { showsOwnError: true },
  });
}
