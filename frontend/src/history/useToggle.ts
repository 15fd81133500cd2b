import { useMutation } from "@tanstack/react-query";
import { refresh } from "../api/queries";
import type { ChangeSet } from "../api/types";
import { useSpace } from "../spaces/context";
import type { Replica } from "../spaces/replica";
import { undo } from "./queries";

/** Undoes a change set or, if it is undone, redoes it. */
export async function toggle(replica: Replica, changeSet: ChangeSet) {
  // An edit still on its way must land first, or the undo would not know to keep it.
  await replica.saved();
  const outcome = await undo(changeSet.toggleId);
  await Promise.all([replica.pull(), refresh("change-set")]);
  return outcome;
}

export function useToggle() {
  const { replica } = useSpace();
  return useMutation({ mutationFn: (changeSet: ChangeSet) => toggle(replica, changeSet) });
}
