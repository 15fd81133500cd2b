import { useEffect, useMemo } from "react";
import { createStore, useStore } from "zustand";
import { changedIds } from "../history/queries";
import { useSpace } from "../spaces/context";
import { conversationOf, NO_MESSAGES } from "./conversation";
import { merged } from "./turns";

const NEW_CHAT = createStore<typeof NO_MESSAGES>(() => ({ ...NO_MESSAGES, stored: { blocks: [] } }));

/** What the chat shows of a session, kept up to date. As a turn edits the space, the canvas follows. */
export function useConversation(sessionId: string | undefined) {
  const { replica, attention } = useSpace();
  const conversation = sessionId ? conversationOf(sessionId) : undefined;
  const { stored, sent, live } = useStore(conversation?.store ?? NEW_CHAT);

  useEffect(() => {
    const showChange = async (changeSetId: string) => {
      const [ids] = await Promise.all([changedIds(changeSetId), replica.pull()]);
      attention.getState().camera?.follow(ids);
    };
    // If this fails, polling still brings the change.
    return conversation?.watch((changeSetId) => void showChange(changeSetId).catch(() => undefined));
  }, [conversation, replica, attention]);

  const blocks = useMemo(() => merged(stored?.blocks ?? [], sent, live.replies), [stored, sent, live]);
  return { conversation, blocks, loaded: stored !== undefined, hasEarlier: !!stored?.earlier };
}
