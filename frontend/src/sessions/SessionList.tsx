import { MessageSquare, SquarePen } from "lucide-react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { showPanel } from "../shell/layout";
import { spacePath } from "../spaces/queries";
import { IconButton } from "../ui/IconButton";
import { MoreButton } from "../ui/MoreButton";
import { sessionPath, titleOf, useSessions } from "./queries";

export function SessionList({ spaceId, sessionId }: { spaceId: string; sessionId?: string }) {
  const sessions = useSessions(spaceId);
  const startChat = () => {
    navigate(spacePath(spaceId));
    showPanel("chat");
  };
  return (
    <>
      <div className="list-heading">
        <h2>Chats in this space</h2>
        <IconButton icon={SquarePen} label="New chat" onClick={startChat} />
      </div>
      {sessions.data?.map((session) => (
        <Link
          key={session.id}
          className="nav-item"
          href={sessionPath(spaceId, session.id)}
          aria-current={session.id === sessionId}
          onClick={() => showPanel("chat")}
        >
          <MessageSquare />
          <span className="truncate">{titleOf(session)}</span>
        </Link>
      ))}
      {sessions.data?.length === 0 && <p className="hint list-hint">None yet. Chats are private.</p>}
      <MoreButton pages={sessions} />
    </>
  );
}
