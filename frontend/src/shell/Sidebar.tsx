import { Plus } from "lucide-react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { SessionList } from "../sessions/SessionList";
import { spaceKind } from "../spaces/kinds";
import { createBoard, spacePath, useSpaces } from "../spaces/queries";
import { IconButton } from "../ui/IconButton";
import { askForName } from "../ui/prompts";
import { AccountMenu } from "./AccountMenu";
import { closeDrawer } from "./layout";
import type { Place } from "./place";

function askForBoard() {
  askForName({ title: "New board", action: "Create" }, "", async (name) => {
    navigate(spacePath((await createBoard(name)).id));
    closeDrawer();
  });
}

export function Sidebar({ spaceId, sessionId }: Place) {
  const spaces = useSpaces();
  return (
    <nav
      className="sidebar"
      aria-label="Spaces and chats"
      onKeyDown={(event) => event.key === "Escape" && closeDrawer()}
    >
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Coldframe
      </div>
      <div className="sidebar-lists">
        <div className="list-heading">
          <h2>Spaces</h2>
          <IconButton icon={Plus} label="New board" onClick={askForBoard} />
        </div>
        {spaces.data?.map(({ id, name, kind }) => {
          const Icon = spaceKind(kind).icon;
          return (
            <Link
              key={id}
              className="nav-item"
              href={spacePath(id)}
              aria-current={id === spaceId}
              onClick={closeDrawer}
            >
              <Icon />
              <span className="truncate">{name}</span>
            </Link>
          );
        })}
        {spaceId && <SessionList spaceId={spaceId} sessionId={sessionId} />}
      </div>
      <AccountMenu />
    </nav>
  );
}
