import { useQuery } from "@tanstack/react-query";
import { api, data } from "../api/client";
import { refresh } from "../api/queries";
import type { Role } from "../api/types";

const inSpace = (id: string) => ({ params: { path: { id } } });

export const spacePath = (spaceId: string) => `/spaces/${spaceId}`;

/** The person's spaces, with their names, members and roles kept fresh. */
export function useSpaces() {
  return useQuery({
    queryKey: ["spaces"],
    queryFn: async () => (await data(api.GET("/api/spaces"))).items,
    refetchInterval: 30_000,
  });
}

/** A space as it is when it is opened. Its replica follows the changes from there. */
export function useSpaceContents(id: string) {
  return useQuery({
    queryKey: ["space-contents", id],
    queryFn: () => data(api.GET("/api/spaces/{id}", inSpace(id))),
    staleTime: Infinity,
    gcTime: 0,
  });
}

export async function createBoard(name: string) {
  const space = await data(api.POST("/api/spaces", { body: { name, kind: "board" } }));
  await refresh("spaces");
  return space;
}

export async function renameSpace(id: string, name: string) {
  await api.PATCH("/api/spaces/{id}", { ...inSpace(id), body: { name } });
  await refresh("spaces");
}

export async function deleteSpace(id: string) {
  await api.DELETE("/api/spaces/{id}", inSpace(id));
  await refresh("spaces");
}

export async function setMember(id: string, user: string, role: Role) {
  await api.PUT("/api/spaces/{id}/members/{user}", { params: { path: { id, user } }, body: { role } });
  await refresh("spaces");
}

export async function removeMember(id: string, user: string) {
  await api.DELETE("/api/spaces/{id}/members/{user}", { params: { path: { id, user } } });
  await refresh("spaces");
}
