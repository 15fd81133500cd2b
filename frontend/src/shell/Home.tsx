import { useMutation } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { useEffect } from "react";
import { Redirect } from "wouter";
import { sessionPath } from "../sessions/queries";
import { createSpace, spacePath, useSpaces } from "../spaces/queries";
import { Empty, Loading } from "../ui/Empty";
import { lastPlace } from "./place";

/** Leads to where the person last was. Somebody with no space is given a board. */
export function Home() {
  const spaces = useSpaces();
  const create = useMutation({
    mutationFn: (name: string) => createSpace(name, "board"),
    meta: { showsOwnError: true },
  });
  const needsBoard = spaces.data?.length === 0 && !spaces.isFetching && create.isIdle;
  const { mutate } = create;

  useEffect(() => {
    if (needsBoard) mutate("My board");
  }, [needsBoard, mutate]);

  const { spaceId, sessionId } = lastPlace();
  const space = spaces.data?.find((each) => each.id === spaceId) ?? spaces.data?.[0];
  if (space)
    return (
      <Redirect
        replace
        to={space.id === spaceId && sessionId ? sessionPath(space.id, sessionId) : spacePath(space.id)}
      />
    );

  const error = spaces.error ?? create.error;
  return error ? (
    <Empty icon={CircleAlert} title="Your spaces cannot be opened">
      <p>{error.message}</p>
    </Empty>
  ) : (
    <Loading />
  );
}
