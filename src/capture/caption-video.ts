import { statSync } from "node:fs";
import { describeError, UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { nameOption } from "../spec/naming.ts";
import { noteFramesSent } from "./cached-frames.ts";
import { chunkWarnings } from "./chunk-warnings.ts";
import { Refusal } from "./client.ts";
import { withConditions } from "./conditions.ts";
import { type ReadyServer, ServerFailure, withEnding } from "./launch.ts";
import type { Piece } from "./pieces.ts";
import { poll } from "./poll.ts";
import { collectReply, type Listener, type Reply } from "./reply.ts";
import { awaitsLastLine, failureLine, loggedSeconds, quoteLog, showsSelector } from "./server-log.ts";
import { chunking, fromChunk, type RequestFields, tokenLimit, withinTokenLimit } from "./settings.ts";
import type { Capture, CapturedChunk } from "./types.ts";
import { removeFile, uploadName } from "./uploads.ts";
import type { Watch } from "./watch.ts";

const REGISTRABLE_PATH = /^[\w.\- /]{1,256}$/;
const DELETE_SECONDS = 5;

export interface CaptionJob {
  video: string;
  fields: RequestFields;
  /** In place of the whole video. */
  pieces?: Piece[];
  piecesAtOnce?: number;
  /** Caption a little first, untimed, so that a cold server does not count against its arm. */
  warmUp?: boolean;
  onChunk?: Listener["onChunk"];
  /** Gets what the log calls the video, once the server has it. The captioning waits for it. */
  onAdded?(names: string[]): Promise<void>;
}

/** The fault lies with this video alone, so the other scenes can go on. */
export class UnreadableVideo extends UserError {}

async function addVideo(server: ReadyServer, video: string, { signal, timeouts }: Watch): Promise<string> {
  // With this variable the server replays captions stored beside a video in place of making them.
  const path = server.env?.ENABLE_DENSE_CAPTION ? null : await server.pathTo?.(video);
  try {
    if (path && REGISTRABLE_PATH.test(path)) {
      const file = await server.client.registerPath(path, signal).catch(() => null);
      // Behind a forwarded socket, the same path can be another machine's file.
      if (file?.bytes === statSync(video).size) return file.id;
    }
    return await server.client.upload(video, uploadName(video), signal, timeouts.stall);
  } catch (error) {
    if (!(error instanceof Refusal && error.kind === "InvalidFile")) throw error;
    throw new UnreadableVideo(`RT-VLM cannot read ${video}: ${error.detail}.`, "Convert it to H.264 in MP4.");
  }
}

/** A log that lags may not yet show that the `answered` requests began. */
async function readLog({ target, logLag }: ReadyServer, answered = 0): Promise<string | null> {
  const requests = logLag ? answered : 0;
  let log = await target.log();
  if (log === null || !awaitsLastLine(log, requests)) return log;
  await poll(async () => {
    log += (await target.log()) ?? "";
    return !awaitsLastLine(log ?? "", requests);
  }, logLag ?? 1);
  return log;
}

/** Slightly off the first chunk, so that no cache holds that chunk's answer afterwards. */
function warmUpRequest(fields: RequestFields): RequestFields {
  const end = Math.max(1, (chunking(fields).length || 10) - 1);
  return { ...fields, media_info: { type: "offset", start_offset: 0, end_offset: end } };
}

/** Lends the video's file id to `use`. Failing to delete the file afterwards never spoils a capture. */
async function withVideo<T>(
  server: ReadyServer,
  video: string,
  watch: Watch,
  use: (id: string) => Promise<T>,
): Promise<T> {
  const id = await addVideo(server, video, watch);
  try {
    return await use(id);
  } finally {
    // A server of our own forgets its files when it stops.
    const ours = server.startLog !== null;
    const removed = await removeFile(server.client, id, ours ? 0 : DELETE_SECONDS).catch(() => false);
    if (!removed && !ours) watch.warn(`The upload ${id} stays on ${server.client.url} until the next capture there.`);
  }
}

/** A streamed failure gives no reason, so the first missing chunk is asked for again, unstreamed. Null if that works. */
async function askForReason(
  server: ReadyServer,
  job: CaptionJob,
  { request, firstMissing }: NonNullable<Reply["fault"]>,
  watch: Watch,
): Promise<string | null> {
  try {
    await withVideo(server, job.video, watch, (id) =>
      server.client.captionAtOnce(
        { ...fromChunk(request, firstMissing, "alone"), id, model: server.model },
        watch.signal,
      ),
    );
    return null;
  } catch (error) {
    watch.signal.throwIfAborted();
    return error instanceof Refusal ? error.detail : describeError(error);
  }
}

/** Each request counts its chunks from 0. */
function failedChunk({ request, firstMissing }: NonNullable<Reply["fault"]>): number {
  const { from, step } = chunking(request);
  return firstMissing + (step > 0 ? Math.floor(from / step) : 0);
}

async function explain(
  server: ReadyServer,
  job: CaptionJob,
  reply: Reply,
  reason: string | null,
  log: string,
  watch: Watch,
): Promise<Error> {
  const progress = `after ${reply.chunks.length} chunk${reply.chunks.length === 1 ? "" : "s"}`;
  const ending = await server.ending?.().catch(() => null);
  if (ending) {
    return new ServerFailure(
      `The server ${ending} ${progress}.${quoteLog(log)}`,
      server.remedy?.() ?? "Fix that cause, then resume.",
      log,
    );
  }
  const hint = failureLine(log) ? quoteLog(log) : "";
  // Some releases hang or die on requests that run side by side.
  const isSideBySide = (job.pieces?.length ?? 1) > 1 && job.piecesAtOnce !== 1;
  const orAlone = isSideBySide
    ? ` If it cannot take several requests at once, give ${nameOption("requestsAtOnce", "1")}.`
    : "";
  if (reply.fault?.kind === "stalled") {
    const cause = `The server stalled ${progress}: none came for ${watch.timeouts.stall} s.${hint}`;
    return new ServerFailure(
      cause,
      `Check that nothing else uses it, or raise ${nameOption("stallTimeout")}.${orAlone}`,
      log,
    );
  }
  if (reply.fault?.kind === "cut") {
    const cause = `The connection to the server closed ${progress}${reason ? ` (${reason})` : ""}.${hint}`;
    return new ServerFailure(cause, `Check that the server is still up, then resume.${orAlone}`, log);
  }
  const cause = `The server failed the request ${progress}, at chunk ${reply.fault && failedChunk(reply.fault)}`;
  const nextStep = /exceeds model limits|maximum model length/i.test(reason + log)
    ? "Use fewer or smaller frames, or raise VLM_MAX_MODEL_LEN."
    : "Fix that cause, then resume.";
  return new ServerFailure(reason ? `${cause}: ${reason.replace(/\.$/, "")}.` : `${cause}.${hint}`, nextStep, log);
}

async function attempt(
  server: ReadyServer,
  job: CaptionJob,
  watch: Watch,
): Promise<{ reply: Reply; log: string | null }> {
  const listener = { signal: watch.signal, stallSeconds: watch.timeouts.stall, piecesAtOnce: job.piecesAtOnce };
  return withVideo(server, job.video, watch, async (id) => {
    const path = job.onAdded && (await server.pathTo?.(job.video));
    await job.onAdded?.(path ? [id, `file=${path}`] : [id]);
    const fields = { ...job.fields, id, model: server.model };
    if (job.warmUp) {
      const reply = await collectReply(server.client, warmUpRequest(fields), listener);
      const log = await readLog(server, reply.fault ? 0 : 1);
      if (reply.fault) return { reply, log };
      if (log) server.startLog += log;
    }
    const reply = await collectReply(server.client, fields, { ...listener, onChunk: job.onChunk }, job.pieces);
    return { reply, log: await readLog(server, reply.fault ? 0 : (job.pieces?.length ?? 1)) };
  });
}

async function captionOnRtvlm(server: ReadyServer, wanted: CaptionJob, watch: Watch): Promise<Capture> {
  const job = { ...wanted, fields: withinTokenLimit(wanted.fields, server.env) };
  for (let retried = false; ; retried = true) {
    const cached = noteFramesSent(server, job, job.fields);
    const { reply, log } = await attempt(server, job, watch).catch(async (error) =>
      Promise.reject(await withEnding(error, server, server.target)),
    );
    const { fault, chunks } = reply;
    if (!fault) {
      return {
        chunks,
        plannedChunks: reply.planned,
        // This process is judging meanwhile, and may be late to see the reply end.
        seconds: ((job.pieces?.length ?? 1) === 1 && loggedSeconds(log ?? "")) || reply.seconds,
        model: redact(server.model),
        maxTokens: tokenLimit(job.fields),
        sampling: log === null ? "unknown" : showsSelector(server.startLog + log) ? "selector" : "uniform",
        warnings: [...chunkWarnings(chunks, job.fields), ...cached],
        log: log && redact(log),
      };
    }
    const lasting = fault.kind === "failed" ? await askForReason(server, job, fault, watch) : null;
    if (fault.kind !== "failed" || lasting || retried) {
      throw await explain(server, job, reply, fault.detail ?? lasting, log ?? "", watch);
    }
    watch.warn(
      `Chunk ${failedChunk(fault)} failed once and then worked, so ${job.pieces ? "this part of the" : "the whole"} scene is captured again.`,
    );
    await readLog(server);
  }
}

/** Captions a video or its pieces, or throws with the cause: a capture with a chunk missing is never returned. */
export function captionVideo(server: ReadyServer, job: CaptionJob, watch: Watch): Promise<Capture> {
  return (
    server.captioner?.caption(server, job, watch) ?? withConditions(server, () => captionOnRtvlm(server, job, watch))
  );
}

/** The warm-up alone, with the chunk that it gave. */
export async function captionFirstChunk(
  server: ReadyServer,
  video: string,
  fields: RequestFields,
  watch: Watch,
): Promise<CapturedChunk | undefined> {
  const { chunks, log } = await captionVideo(server, { video, fields: warmUpRequest(fields) }, watch);
  if (log) server.startLog += log;
  return chunks[0];
}
