import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { CallError, type CallFailure } from "./transport.ts";
import type { Answer } from "./types.ts";

const MAX_TRIES = 10;
/** After this many calls in a row have used up their tries, the rest get one each until something succeeds. */
const GIVE_UP_STREAK = 3;
const TRIES_TO_FIRST_CONTACT = 3;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS: Record<CallFailure, number> = {
  "rate limit": 30_000,
  server: 3000,
  unreachable: 10_000,
  refused: 0,
};
const LONGEST_WAIT_MS = 10 * 60_000;

/** A reply arrived but cannot be used. It is asked for again at once. */
export class InvalidReply extends Error {
  constructor(
    reason: string,
    readonly reply: string,
  ) {
    super(reason);
  }
}

/** One try. `rejected` is the last invalid reply to the same call, if any. */
export type Call<T> = (signal: AbortSignal, rejected: InvalidReply | null) => Promise<T>;

/** Runs calls to one server: so many at a time, each tried a bounded number of times. A rate limit uses no try. */
export class CallQueue {
  private readonly queue: PQueue;
  private readonly stopped = new AbortController();
  private readonly signals = new WeakMap<AbortSignal, AbortSignal>();
  private pausedUntil = 0;
  private failedInARow = 0;
  private reached = false;
  /** When a rate limit was first met since the last success. */
  private limitedSince: number | null = null;

  constructor(workers: number) {
    this.queue = new PQueue({ concurrency: workers });
  }

  /** Rejects only when the whole job must stop, and then ends every other call too. */
  run<T>(call: Call<T>, jobSignal: AbortSignal): Promise<Answer<T>> {
    const signal = this.signalFor(jobSignal);
    return this.queue.add(async () => {
      try {
        return await this.tryRepeatedly(call, signal);
      } catch (error) {
        signal.throwIfAborted();
        this.stop(error);
        throw error;
      }
    });
  }

  /** Ends every call, running or waiting, with this error. */
  stop(error: unknown): void {
    this.stopped.abort(error);
  }

  private signalFor(jobSignal: AbortSignal): AbortSignal {
    const signal = this.signals.get(jobSignal) ?? AbortSignal.any([jobSignal, this.stopped.signal]);
    setMaxListeners(0, signal);
    this.signals.set(jobSignal, signal);
    return signal;
  }

  // A call keeps its worker while it waits, so a struggling server gets fewer requests.
  private async tryRepeatedly<T>(call: Call<T>, signal: AbortSignal): Promise<Answer<T>> {
    let rejected: InvalidReply | null = null;
    for (let tries = 1; ; tries++) {
      while (Date.now() < this.pausedUntil) await sleep(this.pausedUntil - Date.now(), null, { signal });
      signal.throwIfAborted();
      try {
        const value = await call(signal, rejected);
        this.reached = true;
        this.failedInARow = 0;
        this.limitedSince = null;
        return { value };
      } catch (error) {
        if (error instanceof InvalidReply) rejected = error;
        else if (!(error instanceof CallError)) throw error;
        this.noteFailure(error, tries);
        if (error instanceof CallError && error.kind === "rate limit") {
          // The pause grows only while nothing gets through.
          const blockedMs = Date.now() - (this.limitedSince ?? Date.now());
          await sleep(pauseMs(error, FIRST_PAUSE_MS + blockedMs / 2), null, { signal });
          tries--;
          continue;
        }
        const refused = error instanceof CallError && error.kind === "refused";
        if (refused || tries >= MAX_TRIES || this.failedInARow >= GIVE_UP_STREAK) {
          if (!refused) this.failedInARow++;
          const cause = error === rejected ? `The reply was not valid: ${error.message}.` : error.message;
          return { failure: redact(cause), ...(rejected ? { rawReply: redact(rejected.reply) } : {}) };
        }
        if (error instanceof CallError)
          await sleep(pauseMs(error, FIRST_PAUSE_MS * 2 ** (tries - 1)), null, { signal });
      }
    }
  }

  private noteFailure(error: CallError | InvalidReply, tries: number): void {
    if (error instanceof InvalidReply || error.kind !== "unreachable") this.reached = true;
    else if (!this.reached && tries >= TRIES_TO_FIRST_CONTACT) {
      throw new UserError(error.message, "Check the URL and that the server is running.");
    }
    if (error instanceof InvalidReply) return;
    if (error.kind === "rate limit") {
      this.limitedSince ??= Date.now();
      if (Date.now() - this.limitedSince > LONGEST_WAIT_MS) {
        throw new UserError(error.message, "Run the command again later; finished work is kept.");
      }
    }
    if (error.retryAfterMs === null) return;
    if (error.retryAfterMs > LONGEST_WAIT_MS) {
      const minutes = Math.ceil(error.retryAfterMs / 60_000);
      throw new UserError(error.message, `Run the command again in ${minutes} minutes; finished work is kept.`);
    }
    // The limit is the account's, so every worker waits.
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + error.retryAfterMs);
  }
}

function pauseMs(error: CallError, wantedMs: number): number {
  const longest = Math.min(wantedMs, LONGEST_PAUSE_MS[error.kind]);
  return longest * (0.5 + Math.random() / 2);
}
