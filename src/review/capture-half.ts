// One arm's half of a pair: more of the scene's own chunks, and the shifted windows.
import type { Span } from "../captions/types.ts";
import { type CaptionJob, captionVideo } from "../capture/caption-video.ts";
import { type ReadyServer, ServerFailure } from "../capture/launch.ts";
import { chunking } from "../capture/settings.ts";
import type { Capture, CapturedChunk } from "../capture/types.ts";
import type { Watch } from "../capture/watch.ts";
import { chunksWithin } from "../results/footage.ts";
import { isWhole } from "../rounds/spans.ts";
import { nameOption } from "../spec/naming.ts";

export async function captureFootage(
  server: ReadyServer,
  job: CaptionJob,
  spans: Span[],
  watch: Watch,
): Promise<Capture> {
  if (isWhole(spans)) return captionVideo(server, job, watch);
  const { step } = chunking(job.fields);
  const capture = await captionVideo(
    server,
    { ...job, pieces: spans.map((span) => ({ ...span, firstId: span.start / step })) },
    watch,
  );
  const missed = spans.find((span) => chunksWithin([span], capture.chunks).length === 0);
  if (!missed) return capture;
  throw new ServerFailure(
    `The server was asked for the video from ${missed.start} s, and sent no chunk that starts there.`,
    `Check that ground truth is of this video. If the server cannot take parts of one, start a new run with ${nameOption("allFootage")}.`,
    capture.log ?? "",
  );
}

/** The chunks of each window. They are not timed. A server that ignores offsets gives none. */
export async function captureTries(
  server: ReadyServer,
  job: CaptionJob,
  windows: Span[],
  watch: Watch,
): Promise<CapturedChunk[][]> {
  const [first] = windows;
  if (!first) return [];
  const { chunk_overlap_duration: _overlap, ...fields } = job.fields;
  const each = Math.ceil((first.end - first.start) / chunking(fields).length);
  const pieces = windows.map((window, at) => ({ ...window, firstId: at * each }));
  const { chunks } = await captionVideo(server, { ...job, fields, pieces, warmUp: false, onChunk: undefined }, watch);
  return windows.map((_, at) => chunks.filter(({ id }) => Math.floor(id / each) === at));
}
