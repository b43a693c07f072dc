// Captions whole videos with one arm, for an index or ground truth. A pool's members share them, part by part.
import { rmSync } from "node:fs";
import type { Span } from "../captions/types.ts";
import { chunksOfPiece, joinCaptures, requestFor } from "../capture/pieces.ts";
import { captionResumably } from "../capture/resumable.ts";
import { chunking, type RequestFields } from "../capture/settings.ts";
import type { Capture } from "../capture/types.ts";
import type { Watch } from "../capture/watch.ts";
import { sum } from "../platform/arithmetic.ts";
import { END, WHOLE } from "../rounds/spans.ts";
import type { Worker } from "../workers/worker.ts";
import type { Arm } from "./arms.ts";
import type { JobContext } from "./job.ts";
import type { StartedServer, WorkItem } from "./work.ts";

/** Fixed, so that an interrupted video finds its journals again on a pool of another size. */
const PART_CHUNKS = 30;

export interface VideoToCaption {
  video: string;
  seconds: number | null;
  fields(server: StartedServer): RequestFields;
  /** Where the chunks are kept until the capture is stored. */
  journal(server: StartedServer): string;
  watch(job: JobContext): Watch;
  onChunks(done: number, job: JobContext): void;
  /** Stores what `capture` gives. A video that is not cut into parts is captioned only then. */
  store(capture: () => Promise<Capture>, server: StartedServer, job: JobContext): Promise<void>;
  /** Without it, or where it throws, a failure ends the job. */
  onFailure?(error: unknown): void;
}

/** Whole where offsets in whole seconds cannot give the chunks that the whole file would. */
function partsOf(seconds: number | null, request: RequestFields): Span[] {
  const { length, step } = chunking(request);
  if (!seconds || request.media_info || !(step > 0 && Number.isInteger(step) && Number.isInteger(length)))
    return [WHOLE];
  const size = PART_CHUNKS * step;
  const count = Math.max(1, Math.floor((seconds - length) / size) + 1);
  return Array.from({ length: count }, (_, at) => ({
    start: at * size,
    end: at === count - 1 ? END : (at + 1) * size,
  }));
}

export function captionItems(worker: Worker, arm: Arm, wanted: VideoToCaption): WorkItem[] {
  const { step } = chunking(arm.request);
  const parts = worker.members ? partsOf(wanted.seconds, arm.request) : [WHOLE];
  const [captures, counts, journals] = [new Map<Span, Capture>(), new Map<Span, number>(), new Set<string>()];
  let hasFailed = false;

  async function caption(part: Span, server: StartedServer, job: JobContext): Promise<Capture> {
    const [whole, piece] = [wanted.fields(server), { ...part, firstId: part.start / step }];
    const [fields, journal] =
      parts.length > 1
        ? [requestFor(piece, whole), `${wanted.journal(server)}.${part.start}`]
        : [whole, wanted.journal(server)];
    const onChunk = (_chunk: unknown, done: number): void =>
      wanted.onChunks(sum([...counts.set(part, done).values()]), job);
    journals.add(journal);
    const capture = await captionResumably(
      server,
      { video: wanted.video, fields, onChunk },
      journal,
      wanted.watch(job),
    );
    return parts.length > 1 ? { ...capture, chunks: chunksOfPiece(piece, whole, capture.chunks) } : capture;
  }

  async function run(part: Span, server: StartedServer, job: JobContext): Promise<void> {
    if (parts.length > 1 && captures.set(part, await caption(part, server, job)).size < parts.length) return;
    const joined = async (): Promise<Capture> =>
      parts
        .flatMap((each) => captures.get(each) ?? [])
        .reduce((earlier, added) => joinCaptures(earlier, added, wanted.fields(server)));
    await wanted.store(parts.length > 1 ? joined : () => caption(part, server, job), server, job);
    for (const path of journals) rmSync(path, { force: true });
  }

  return parts.map((part) => ({
    worker,
    arm,
    chunks: parts.length > 1 ? PART_CHUNKS : undefined,
    isWanted: () => !hasFailed,
    run: (server, job) => run(part, server, job),
    onFailure(error) {
      if (!wanted.onFailure) throw error;
      hasFailed = true;
      wanted.onFailure(error);
    },
  }));
}
