import { setTimeout as sleep } from "node:timers/promises";
import type { Span } from "../captions/types.ts";
import { chunkWarnings, holdsNoCaption } from "../capture/chunk-warnings.ts";
import type { RequestFields } from "../capture/settings.ts";
import type { Capture, CapturedChunk } from "../capture/types.ts";
import { connectApi } from "../models/open-model.ts";
import { CallQueue } from "../models/queue.ts";
import { withoutThinking } from "../models/reply.ts";
import { CallError, type Prompt } from "../models/transport.ts";
import type { ApiModel } from "../models/types.ts";
import { UserError } from "../platform/errors.ts";
import { redact, redactCaption } from "../platform/secrets.ts";
import { cutFrames, evenFrames, type Frame, type Size } from "../video/frames.ts";
import type { VideoInfo } from "../video/probe.ts";
import { secondsToRange } from "../video/time-base.ts";

/** Bounds the memory that pictures take while they wait for their call. */
const FRAMES_PER_PASS = 600;
const CHUNKS_TO_PROVE_ITSELF = 2;
/** A refusal comes at once, so a call that lasts this long has been accepted. */
const REFUSAL_MS = 3000;
/** llama.cpp reports a model without vision as a server error. */
const ABOUT_IMAGES = /image|vision|multi-?modal/i;

/** All that decides a caption, apart from the model and the footage. */
export interface CaptionSettings {
  prompt: string;
  system?: string;
  /** How many are evenly spaced over a chunk of this length. */
  frames(seconds: number): number;
  /** Frames are scaled down to fit in this. */
  size: Size;
  /** Request fields such as `temperature`, sent as they are. Left out, it is greedy where the model allows. */
  sampling?: Record<string, unknown>;
}

export interface Chunk {
  id: number;
  window: Span;
}

export interface CaptionerJob {
  signal: AbortSignal;
  /** Ends the work without dropping replies that are on their way. */
  windDown?: AbortSignal;
  /** Called as each reply arrives. */
  onChunk(chunk: Captioned): void;
}

/** `cutOff`: it ended at the limit on tokens. A chunk that the model turned down has no text, and the reason. */
export type Captioned = CapturedChunk & { cutOff?: boolean; cachedTokens?: number; refusal?: string };

/** With this, calls go one at a time until one has given a caption, so that an unfit model is found out cheaply. */
interface Trial {
  adviceIfUnfit: string;
  onAccepted?(): void;
}

/** The chunks of one video as a capture, with what is wrong with them. */
export function toCapture(captioned: Captioned[], { prompt }: RequestFields): Omit<Capture, "model"> {
  const chunks = captioned.map(({ cutOff: _cutOff, cachedTokens: _cached, refusal: _refusal, ...chunk }) => chunk);
  // The frame count was our choice, and since reasoning counts as output, only the server can say what was cut off.
  const warnings = chunkWarnings(
    chunks.map(({ id, window, text }) => ({ id, window, text })),
    { prompt },
  );
  const cut = captioned.filter(({ cutOff }) => cutOff).length;
  if (cut > 0) warnings.push(`${cut} of ${chunks.length} chunks ran out of tokens, so their ends are missing.`);
  const unknown = { seconds: null, maxTokens: null, log: null };
  return { ...unknown, chunks, plannedChunks: chunks.length, sampling: "uniform", warnings };
}

function promptFor(frames: Frame[], { window }: Chunk, settings: CaptionSettings): Prompt {
  return {
    system: settings.system ?? "",
    pictures: frames.map(({ time, jpeg }) => ({ label: `${time.toFixed(2)} s:`, jpeg })),
    user: `These frames, each after its timestamp, are one video clip from ${window.start} s to ${window.end} s.\n\n${settings.prompt}`,
    fields: settings.sampling,
  };
}

/** Captions video with a vision model, from frames that are cut on this machine. */
export class Captioner {
  private readonly queue: CallQueue;
  private readonly connection: ReturnType<typeof connectApi>;
  private tried: Promise<unknown> = Promise.resolve();
  private proven = false;
  private failedTrials = 0;

  constructor(
    private readonly model: ApiModel,
    private readonly settings: CaptionSettings,
    private readonly options: { workers: number; trial?: Trial },
  ) {
    this.queue = new CallQueue(options.workers);
    this.connection = connectApi(model);
  }

  /** The chunks in order, each with the exact times of its frames. The next are cut while the last are captioned. */
  async caption(video: VideoInfo, chunks: Chunk[], job: CaptionerJob): Promise<Captioned[]> {
    const countIn = ({ start, end }: Span): number => this.settings.frames(end - start);
    const perPass = Math.ceil(FRAMES_PER_PASS / (chunks[0] ? countIn(chunks[0].window) : 1));
    const passes: Promise<PromiseSettledResult<Captioned>[]>[] = [];
    try {
      for (let first = 0; first < chunks.length; first += perPass) {
        if ((await passes.at(-2))?.some(({ status }) => status === "rejected")) break;
        job.windDown?.throwIfAborted();
        const part = chunks.slice(first, first + perPass);
        const numbers = part.map(({ window }) => evenFrames(video, secondsToRange(window), countIn(window)));
        const frames = await cutFrames(video, numbers, this.settings.size, job.signal);
        passes.push(Promise.allSettled(part.map((chunk, index) => this.inTurn(chunk, frames[index] ?? [], job))));
      }
    } finally {
      await Promise.all(passes);
    }
    return (await Promise.all(passes)).flat().map((result) => {
      if (result.status === "rejected") throw result.reason;
      return result.value;
    });
  }

  private async inTurn(chunk: Chunk, frames: Frame[], job: CaptionerJob): Promise<Captioned> {
    const { trial } = this.options;
    const tried = this.tried.then(() => (this.proven || !trial ? null : this.tryOut(trial, chunk, frames, job)));
    this.tried = tried;
    return (await tried) ?? this.ask(chunk, frames, job);
  }

  private async tryOut(trial: Trial, chunk: Chunk, frames: Frame[], job: CaptionerJob): Promise<Captioned> {
    const asking = this.ask(chunk, frames, job);
    const captioned = await Promise.race([asking, sleep(REFUSAL_MS, null, { ref: false })]);
    if (!captioned || !holdsNoCaption(captioned)) trial.onAccepted?.();
    const { text, refusal } = await asking;
    if (this.proven || (++this.failedTrials < CHUNKS_TO_PROVE_ITSELF && refusal === undefined)) return asking;
    const said = refusal ?? `It answered "${text.slice(0, 120)}".`;
    throw new UserError(`${this.model.name} gave no caption for the frames. ${said}`, trial.adviceIfUnfit);
  }

  private async ask(chunk: Chunk, frames: Frame[], job: CaptionerJob): Promise<Captioned> {
    const send = await this.connection;
    const seen = { ...chunk, frameCount: frames.length, frameTimes: frames.map(({ time }) => time) };
    const answer = await this.queue.run(async (signal): Promise<Captioned | null> => {
      if (job.windDown?.aborted) return null;
      const began = performance.now();
      try {
        const { text, cutOff, cachedTokens, inputTokens, outputTokens } = await send(
          promptFor(frames, chunk, this.settings),
          signal,
        );
        const caption = redactCaption(withoutThinking(text).trim());
        const captioned = {
          ...seen,
          text: caption,
          cutOff,
          cachedTokens,
          inputTokens,
          outputTokens,
          latencyMs: performance.now() - began,
        };
        this.proven ||= !holdsNoCaption(captioned);
        job.onChunk(captioned);
        return captioned;
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        const unfit = !this.proven && error.kind === "server" && ABOUT_IMAGES.test(error.message);
        if (error.kind !== "refused" && !unfit) throw error;
        return { ...seen, text: "", refusal: redact(error.message) };
      }
    }, job.signal);
    if ("failure" in answer) throw new UserError(answer.failure, "Run the command again; finished work is kept.");
    if (!answer.value) throw job.windDown?.reason;
    return answer.value;
  }
}
