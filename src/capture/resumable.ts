import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { readLossyText } from "../platform/files.ts";
import { type CaptionJob, captionVideo } from "./caption-video.ts";
import { chunkWarnings, holdsNoCaption } from "./chunk-warnings.ts";
import { type ReadyServer, ServerFailure } from "./launch.ts";
import { quoteLog } from "./server-log.ts";
import { chunking, fromChunk, withinTokenLimit } from "./settings.ts";
import { StoredChunk } from "./stored.ts";
import type { Capture, CapturedChunk } from "./types.ts";
import type { Watch } from "./watch.ts";

/** The unbroken run of chunks from the first. */
function readJournal(journal: string): CapturedChunk[] {
  const byId = new Map<number, CapturedChunk>();
  for (const line of existsSync(journal) ? readLossyText(journal).split("\n") : []) {
    try {
      const chunk = StoredChunk.parse(JSON.parse(line));
      byId.set(chunk.id, chunk);
    } catch {
      // A kill can tear the last line.
    }
  }
  const chunks: CapturedChunk[] = [];
  for (let chunk = byId.get(0); chunk; chunk = byId.get(chunks.length)) chunks.push(chunk);
  return chunks;
}

/**
 * For captures that are not timed against another: each chunk is written to `journal` as it arrives, so an
 * interrupted video goes on where it stopped, and a chunk that came without a caption is asked for once more.
 * Remove the journal once the result is stored.
 */
export async function captionResumably(
  server: ReadyServer,
  job: CaptionJob,
  journal: string,
  watch: Watch,
): Promise<Capture> {
  mkdirSync(dirname(journal), { recursive: true });
  const keep = (chunk: CapturedChunk): void => appendFileSync(journal, `\n${JSON.stringify(chunk)}`);
  // The last chunk is done again, so that the request never starts past the end of the video.
  const kept = readJournal(journal).slice(0, -1);
  const renumber = (chunk: CapturedChunk): CapturedChunk => ({ ...chunk, id: chunk.id + kept.length });
  const { from, step } = chunking(job.fields);
  // Only its own times show which footage a chunk covers, as a server may ignore the part that was asked for.
  const covers = ({ window }: CapturedChunk, id: number): boolean =>
    step === 0 || Math.round(((window?.start ?? 0) - from) / step) === id;
  const misplaced = (chunk: CapturedChunk): boolean => kept.length > 0 && !covers(chunk, chunk.id + kept.length);
  const onChunk: CaptionJob["onChunk"] = (chunk, received) => {
    if (misplaced(chunk)) return;
    keep(renumber(chunk));
    job.onChunk?.(renumber(chunk), kept.length + received);
  };
  const fields = kept.length > 0 ? fromChunk(job.fields, kept.length, "onwards") : job.fields;
  const rest = await captionVideo(server, { ...job, fields, onChunk }, watch);
  if (rest.chunks.some(misplaced)) {
    rmSync(journal);
    watch.warn("The server does not go on from the middle of a video, so this one is captioned from its start.");
    return captionResumably(server, job, journal, watch);
  }
  const chunks = [...kept, ...rest.chunks.map(renumber)];

  const failed = chunks.filter(holdsNoCaption);
  if (failed.length > chunks.length / 2) {
    rmSync(journal);
    const cause = `${failed.length} of ${chunks.length} chunks came back as "${failed[0]?.text.slice(0, 80)}".`;
    const log = rest.log ?? "";
    throw new ServerFailure(cause + quoteLog(log), "Check the server's model and its key, then try again.", log);
  }
  for (const { id } of failed) {
    const again = await captionVideo(server, { video: job.video, fields: fromChunk(job.fields, id, "alone") }, watch);
    const chunk = again.chunks.find((candidate) => covers(candidate, id));
    if (!chunk) continue;
    chunks[id] = { ...chunk, id };
    keep({ ...chunk, id });
  }
  const warnings = chunkWarnings(chunks, withinTokenLimit(job.fields, server.env));
  return { ...rest, chunks, plannedChunks: chunks.length, warnings, seconds: kept.length > 0 ? null : rest.seconds };
}
