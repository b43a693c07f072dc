import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { UserError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { CallError, type CallFailure, InvalidReply } from "./transport.ts";
import type { Answer } from "./types.ts";
import { ReplyClock, SLOW_ADVICE } from "./waiting.ts";

const MAX_TRIES = 10;
/** For failures that are paid for. More are spent only on a server where asking again has been seen to help. */
const PAID_TRIES = { usual: 3, whereTheyHelp: 6 };
const PAID_FOR: CallFailure[] = ["invalid", "late"];
/** After this many calls in a row have used up their tries, the rest get one each until something succeeds. */
const GIVE_UP_STREAK = 3;
const FAILURES_WITHOUT_A_SUCCESS = 20;
const TRIES_TO_FIRST_CONTACT = 3;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS: Partial<Record<CallFailure, number>> = {
  "rate limit": 30_000,
  server: 3000,
  unreachable: 10_000,
};
const LONGEST_WAIT_MS = 10 * 60_000;

/** One try. `rejected` is the last invalid reply to the same call, if any. */
export type Call<T> = (signal: AbortSignal, rejected: InvalidReply | null) => Promise<T>;

export function everyCallFailed(cause: string): UserError {
  return new UserError(`Every call failed. ${cause}`, "Mend that cause or name another model, then try again.");
}

/** Runs calls to one server: so many at a time, each tried a bounded number of times. A rate limit uses no try. */
export class CallQueue {
  private readonly queue: PQueue;
  private readonly clock = new ReplyClock();
  private readonly stopped = new AbortController();
  private readonly signals = new WeakMap<AbortSignal, AbortSignal>();
  private readonly seen = { contact: false, success: false, recovery: false, failures: 0 };
  private pausedUntil = 0;
  private failedInARow = 0;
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
    const failures: CallError[] = [];
    for (;;) {
      while (Date.now() < this.pausedUntil) await sleep(this.pausedUntil - Date.now(), null, { signal });
      signal.throwIfAborted();
      const rejected = failures.findLast((failure) => failure instanceof InvalidReply) ?? null;
      try {
        const value = await this.clock.within((limited) => call(limited, rejected), signal);
        Object.assign(this.seen, { contact: true, success: true, recovery: this.seen.recovery || failures.length > 0 });
        [this.failedInARow, this.limitedSince] = [0, null];
        return { value };
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        if (error.kind !== "rate limit") failures.push(error);
        this.noteFailure(error, failures.length);
        if (error.kind !== "rate limit" && this.isSpent(failures)) return this.giveUp(error, rejected);
        await sleep(this.pauseMs(error, failures.length), null, { signal });
      }
    }
  }

  private isSpent(failures: CallError[]): boolean {
    const paid = failures.filter(({ kind }) => PAID_FOR.includes(kind)).length;
    if (paid >= (this.seen.recovery ? PAID_TRIES.whereTheyHelp : PAID_TRIES.usual)) return true;
    return failures.at(-1)?.kind === "refused" || failures.length >= MAX_TRIES || this.failedInARow >= GIVE_UP_STREAK;
  }

  private giveUp(error: CallError, earlier: InvalidReply | null): Answer<never> {
    if (error.kind !== "refused") this.failedInARow++;
    const [failure, rejected] = [redact(error.message), error instanceof InvalidReply ? error : earlier];
    if (!this.seen.success && ++this.seen.failures >= FAILURES_WITHOUT_A_SUCCESS) throw everyCallFailed(failure);
    return { failure, ...(rejected && { rawReply: redact(rejected.reply) }) };
  }

  /** Throws where no other call would fare better. */
  private noteFailure({ kind, message, retryAfterMs }: CallError, tries: number): void {
    this.seen.contact ||= kind !== "unreachable";
    if (!this.seen.contact && tries >= TRIES_TO_FIRST_CONTACT) {
      throw new UserError(message, "Check the URL and that the server is running.");
    }
    if (kind === "late" && !this.seen.success) throw new UserError(message, SLOW_ADVICE);
    // A server that takes one call at a time lets the others run into the deadline in its own queue.
    if (kind === "late") this.queue.concurrency = Math.max(1, this.queue.concurrency - 1);
    if (kind === "rate limit") this.limitedSince ??= Date.now();
    const blockedMs = kind === "rate limit" ? this.blockedMs() : 0;
    if (Math.max(blockedMs, retryAfterMs ?? 0) > LONGEST_WAIT_MS) {
      const when = retryAfterMs ? `in ${Math.ceil(retryAfterMs / 60_000)} minutes` : "later";
      throw new UserError(message, `Run the command again ${when}; finished work is kept.`);
    }
    this.clock.notice(`Model calls are being held back: ${message}`, blockedMs + (retryAfterMs ?? 0));
    // The limit is the account's, so every worker waits.
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + (retryAfterMs ?? 0));
  }

  private blockedMs(): number {
    return Date.now() - (this.limitedSince ?? Date.now());
  }

  /** Under a rate limit, the pause grows only while nothing gets through. */
  private pauseMs({ kind }: CallError, tries: number): number {
    const wanted = kind === "rate limit" ? FIRST_PAUSE_MS + this.blockedMs() / 2 : FIRST_PAUSE_MS * 2 ** (tries - 1);
    return Math.min(wanted, LONGEST_PAUSE_MS[kind] ?? 0) * (0.5 + Math.random() / 2);
  }
}
