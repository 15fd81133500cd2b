import { useMutation } from "@tanstack/react-query";
import { navigate } from "wouter/use-browser-location";
import { queryClient } from "../api/queries";
import { tell } from "../ui/prompts";
import { toast } from "../ui/toasts";
import { count, listOf } from "../ui/words";
import { memoryPath } from "./place";
import { filesQuery, uploadFile } from "./queries";

/** Adds files to the top of the tree. One that is refused does not stop the others. */
export function useUpload() {
  const { mutate } = useMutation({
    mutationFn: async (files: File[]) => {
      const existing = await queryClient.query({ ...filesQuery, retry: false });
      const added: string[] = [];
      const refusals: string[] = [];
      for (const file of files) {
        await uploadFile(file).then(
          () => added.push(file.name),
          (error: unknown) => refusals.push(`${file.name}: ${error instanceof Error ? error.message : ""}`),
        );
      }
      if (refusals.length > 0) tell(`Could not add ${count(refusals.length, "file")}`, "error", refusals);
      if (added.length === 0) return;
      const replaced = added.filter((name) => existing.includes(name));
      const kept = replaced.length > 0 ? ` The history has the earlier text of ${listOf(replaced)}.` : "";
      toast(`Added ${count(added.length, "file")}.${kept}`);
      navigate(memoryPath({ file: added[0] }));
    },
  });
  return mutate;
}
