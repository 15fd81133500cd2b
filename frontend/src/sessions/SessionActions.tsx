import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, Ellipsis, Eraser, FoldVertical, Pencil, Trash2 } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { conversationOf } from "../chat/conversation";
import { listSchedules } from "../schedules/queries";
import { useSpace } from "../spaces/context";
import { spacePath } from "../spaces/queries";
import { IconButton } from "../ui/IconButton";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { ask, askForName, askToConfirm } from "../ui/prompts";
import { toast, toastError } from "../ui/toasts";
import { clipped } from "../ui/words";
import { deleteSession, exportSession, sessionQuery, titleOf, updateSession } from "./queries";

const KEPT = "What it changed stays, and can still be undone from History.";

export function SessionActions({ sessionId }: { sessionId: string }) {
  const { space } = useSpace();
  const session = useQuery(sessionQuery(sessionId)).data;
  const conversation = conversationOf(sessionId);
  const summarize = useMutation({
    mutationFn: () => conversation.summarize(),
    onMutate: () => toast("Summarising…"),
    onSuccess: (done) => toast(done ? "Earlier turns were summarised." : "Nothing was summarised."),
  });
  if (!session) return null;

  const rename = () =>
    askForName({ title: "Rename chat", action: "Rename" }, titleOf(session), (title) =>
      updateSession(sessionId, { title }),
    );
  const clear = () =>
    askToConfirm({ title: "Clear this chat?", action: "Clear" }, `Its messages go for good. ${KEPT}`, () =>
      conversation.clear(),
    );
  // Read just now, since a turn may have made one a moment ago.
  const remove = async () => {
    const schedules = (await listSchedules()).filter((schedule) => schedule.sessionId === sessionId);
    const consequences = (
      <>
        <p className="muted">{`It goes for good. ${schedules.length > 0 ? "" : KEPT}`}</p>
        {schedules.length > 0 && (
          <>
            <p>{schedules.length > 1 ? "These schedules are" : "This schedule is"} deleted with it:</p>
            <ul>
              {schedules.map(({ id, prompt, when }) => (
                <li key={id}>
                  “{clipped(prompt, 80)}” <span className="hint">{when}</span>
                </li>
              ))}
            </ul>
            <p className="muted">Its other changes stay, and can still be undone from History.</p>
          </>
        )}
      </>
    );
    ask({ title: "Delete this chat?", action: "Delete", danger: true }, consequences, async () => {
      await deleteSession(sessionId);
      navigate(spacePath(space.id));
    });
  };

  return (
    <Menu align="end" trigger={<IconButton icon={Ellipsis} label="Chat options" />}>
      <MenuItem icon={Pencil} onSelect={rename}>
        Rename
      </MenuItem>
      <MenuItem icon={FoldVertical} onSelect={() => summarize.mutate()}>
        Summarise earlier turns
      </MenuItem>
      <MenuItem icon={Download} onSelect={() => void exportSession(session).catch(toastError)}>
        Export as Markdown
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Eraser} onSelect={clear}>
        Clear messages
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => void remove().catch(toastError)}>
        Delete chat
      </MenuItem>
    </Menu>
  );
}
