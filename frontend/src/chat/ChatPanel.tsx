import { useMutation, useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { hasStatus } from "../api/client";
import { ModelPicker } from "../models/ModelPicker";
import { sessionQuery, updateSession } from "../sessions/queries";
import { useSpace } from "../spaces/context";
import { spacePath } from "../spaces/queries";
import { Empty, Loading } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { toastError } from "../ui/toasts";
import "./chat.css";
import { Composer } from "./Composer";
import { Transcript } from "./Transcript";
import { isOver } from "./turns";
import { useConversation } from "./useConversation";
import { useSend } from "./useSend";
import { Welcome } from "./Welcome";

export function ChatPanel({ sessionId }: { sessionId?: string }) {
  const { space } = useSpace();
  const session = useQuery({ ...sessionQuery(sessionId ?? ""), enabled: !!sessionId });
  const { conversation, blocks, loaded, hasEarlier } = useConversation(sessionId);
  const [newChatModelId, setNewChatModelId] = useState<string>();
  const send = useSend(sessionId, newChatModelId);
  const chooseModel = useMutation({
    mutationFn: async (modelId: string) =>
      sessionId ? updateSession(sessionId, { modelId }) : setNewChatModelId(modelId),
  });

  if (hasStatus(session.error, 404)) {
    return (
      <Empty icon={SearchX} title="This chat was not found">
        <p>It was deleted, or it is somebody else's.</p>
        <Link className="button" href={spacePath(space.id)}>
          Start a new chat
        </Link>
      </Empty>
    );
  }

  const active = blocks.find((block) => block.type === "turn" && !isOver(block));
  const stop = active && (() => void conversation?.cancel(active.id).catch(toastError));
  return (
    <>
      {conversation && blocks.length > 0 ? (
        <Transcript
          key={conversation.id}
          conversation={conversation}
          blocks={blocks}
          hasEarlier={hasEarlier}
          sentAt={send.submittedAt}
          onSend={send.mutate}
        />
      ) : loaded && !send.isPending ? (
        <Welcome onSend={send.mutate} />
      ) : (
        <Loading />
      )}
      <div className="chat-foot">
        {send.error && <Notice tone="error">Not sent. {send.error.message}</Notice>}
        <Composer sending={send.isPending} onSend={(message) => send.mutateAsync({ message })} onStop={stop}>
          <ModelPicker
            modelId={sessionId ? session.data?.modelId : newChatModelId}
            onChoose={chooseModel.mutate}
          />
        </Composer>
      </div>
    </>
  );
}
