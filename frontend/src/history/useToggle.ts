import { useMutation, useQueries } from "@tanstack/react-query";
import { refresh } from "../api/queries";
import type { ChangeSet } from "../api/types";
import { useMe } from "../auth/account";
import { letGoOfKeyMoves } from "../canvas/holding";
import { useSpace } from "../spaces/context";
import type { Replica } from "../spaces/replica";
import { changedIdsQuery, undo } from "./queries";

/** Undoes a change set or, if it is undone, redoes it. */
export async function toggle(replica: Replica, changeSet: ChangeSet) {
  // An edit still on its way must land first, or the undo would not know to keep it.
  letGoOfKeyMoves();
  await replica.saved();
  const outcome = await undo(changeSet.toggleId);
  await Promise.all([replica.pull(), refresh("change-set"), refresh("memory"), refresh("jobs")]);
  return outcome;
}

/** `attempt` is the last press's outcome, until the change set is undone or redone, here or elsewhere. */
export function useToggle(changeSet: ChangeSet | undefined) {
  const { replica } = useSpace();
  const mutation = useMutation({ mutationFn: (pressed: ChangeSet) => toggle(replica, pressed) });
  const current = mutation.variables?.toggleId === changeSet?.toggleId;
  return { ...mutation, attempt: current ? mutation.data : undefined };
}

/** An editor may undo anything. A viewer may undo a turn or job of their own that left the space alone. */
export function useMayToggle(...changeSets: (ChangeSet | undefined)[]): boolean {
  const { canEdit } = useSpace();
  const me = useMe();
  const own = changeSets.every(
    (each) => (each?.source === "turn" || each?.source === "job") && each.actor.id === me?.id,
  );
  const touched = useQueries({
    queries: changeSets.map((each) => ({ ...changedIdsQuery(each?.id ?? ""), enabled: own && !canEdit })),
  });
  return canEdit || (own && touched.every(({ data }) => data?.length === 0));
}
