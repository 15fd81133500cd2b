import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, data } from "../api/client";
import { itemsOf, paged, queryClient } from "../api/queries";

const inChangeSet = (id: string) => ({ path: { id } });

// Whatever starts with ["history", space] is read again whenever the space changes.

export function historyPage(id: string, cursor?: string) {
  return data(api.GET("/api/spaces/{id}/change-sets", { params: { path: { id }, query: { cursor } } }));
}

export function historyQuery(spaceId: string) {
  return infiniteQueryOptions({
    ...paged,
    queryKey: ["history", spaceId, "list"],
    queryFn: ({ pageParam }) => historyPage(spaceId, pageParam),
    select: itemsOf,
  });
}

export function previewQuery(spaceId: string, id: string) {
  return queryOptions({
    queryKey: ["history", spaceId, "preview", id],
    queryFn: () => data(api.GET("/api/change-sets/{id}/undo", { params: inChangeSet(id) })),
    gcTime: 0,
  });
}

export function changeSetQuery(id: string) {
  return queryOptions({
    queryKey: ["change-set", id],
    queryFn: () => data(api.GET("/api/change-sets/{id}", { params: inChangeSet(id) })),
  });
}

export function changesQuery(id: string) {
  return infiniteQueryOptions({
    ...paged,
    queryKey: ["changes", id],
    queryFn: ({ pageParam }) =>
      data(
        api.GET("/api/change-sets/{id}/changes", {
          params: { ...inChangeSet(id), query: { cursor: Number(pageParam ?? 0) } },
        }),
      ),
    select: itemsOf,
  });
}

/** The entities that a change set has touched so far; of a very large one, the first page. */
export async function changedIds(id: string): Promise<string[]> {
  const changes = await queryClient.infiniteQuery({ ...changesQuery(id), staleTime: 0, retry: false });
  return changes.map((change) => change.id);
}

export function undo(id: string) {
  return data(api.POST("/api/change-sets/{id}/undo", { params: inChangeSet(id) }));
}
