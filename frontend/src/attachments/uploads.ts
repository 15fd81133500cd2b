import { create } from "zustand";
import type { Attachment } from "../api/types";
import { onTokenChange } from "../auth/token";
import { toast } from "../ui/toasts";
import { messageOf } from "../ui/words";
import { upload } from "./transfer";

const MOST = 10;

/** A file for the next message of a session. */
export interface Upload {
  key: string;
  sessionId: string;
  name: string;
  /** From 0 to 1. At 1 the server is checking it. */
  progress: number;
  attachment?: Attachment;
  error?: string;
  /** Resolves once it is ready, refused or removed. */
  settled: Promise<void>;
  abort: () => void;
}

const useAll = create<{ all: Upload[] }>(() => ({ all: [] }));
onTokenChange(() => useAll.setState({ all: [] }));

export function useUploads(sessionId: string | undefined): Upload[] {
  return useAll().all.filter((each) => each.sessionId === sessionId);
}

function start(sessionId: string, file: File) {
  const key = crypto.randomUUID();
  const aborter = new AbortController();
  const update = (change: Partial<Upload>) =>
    useAll.setState(({ all }) => ({
      all: all.map((each) => (each.key === key ? { ...each, ...change } : each)),
    }));
  const settled = upload(sessionId, file, aborter.signal, (progress) => update({ progress })).then(
    (attachment) => update({ attachment }),
    (error: unknown) => update({ error: messageOf(error) }),
  );
  const added = { key, sessionId, name: file.name, progress: 0, settled, abort: () => aborter.abort() };
  useAll.setState(({ all }) => ({ all: [...all, added] }));
}

export function attach(sessionId: string, files: File[]) {
  const room =
    MOST - useAll.getState().all.filter((each) => each.sessionId === sessionId && !each.error).length;
  for (const file of files.slice(0, room)) start(sessionId, file);
  if (files.length > room) toast(`A message takes at most ${MOST} files. The rest were left out.`);
}

/** Takes them out of the composer, and leaves them on the server. */
export function forget(uploads: Upload[]) {
  useAll.setState(({ all }) => ({ all: all.filter((each) => !uploads.some(({ key }) => key === each.key)) }));
}

export function remove(unwanted: Upload) {
  forget([unwanted]);
  unwanted.abort();
}

/** Waits for them. One that is refused meanwhile stops the message, since its writer counted on it. */
export async function uploaded(uploads: Upload[]): Promise<Attachment[]> {
  const expected = uploads.filter(({ error }) => !error);
  await Promise.all(expected.map(({ settled }) => settled));
  const kept = useAll.getState().all.filter((each) => expected.some(({ key }) => key === each.key));
  return kept.map(({ name, attachment }) => {
    if (!attachment) throw new Error(`“${name}” could not be attached.`);
    return attachment;
  });
}
