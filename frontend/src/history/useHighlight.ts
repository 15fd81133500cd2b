import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { NOTHING } from "../spaces/attention";
import { useSpace } from "../spaces/context";
import { toastError } from "../ui/toasts";
import { changedIds, changesQuery } from "./queries";

/** Lights up what a change set touched, while the element that takes `pointing` is pointed at or focused. */
export function useHighlight(changeSetId: string) {
  const { attention } = useSpace();
  const [pointed, setPointed] = useState(false);
  const changes = useInfiniteQuery({ ...changesQuery(changeSetId), enabled: pointed }).data;

  useEffect(() => {
    if (!pointed || !changes) return;
    attention.setState({ highlighted: new Set(changes.map((change) => change.id)) });
    return () => attention.setState({ highlighted: NOTHING });
  }, [attention, pointed, changes]);

  const [on, off] = [() => setPointed(true), () => setPointed(false)];
  return {
    pointing: { onPointerEnter: on, onPointerLeave: off, onFocus: on, onBlur: off },
    reveal: () => void changedIds(changeSetId).then(attention.getState().camera?.reveal, toastError),
  };
}
