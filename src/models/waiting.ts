import { EventEmitter } from "node:events";
import { UserError } from "../platform/errors.ts";
import { CallError } from "./transport.ts";

const DEADLINE_VARIABLE = "CAPTION_REVIEW_REPLY_SECONDS";
const DEADLINE_SECONDS = 600;
const LONGEST_DEADLINE_SECONDS = 86_400;
/** Of the deadline. */
const SLOW_SHARE = 0.1;

export const SLOW_ADVICE = `Check the server's load, ask it for less at once, or raise ${DEADLINE_VARIABLE}.`;

/** Tells whoever shows a job's progress why its model calls are taking long. */
export const slowCalls = new EventEmitter<{ notice: [message: string] }>();

function deadlineSeconds(): number {
  const seconds = Number(process.env[DEADLINE_VARIABLE] || DEADLINE_SECONDS);
  if (seconds > 0 && seconds <= LONGEST_DEADLINE_SECONDS) return seconds;
  const nextStep = `Give a number of seconds, up to ${LONGEST_DEADLINE_SECONDS}.`;
  throw new UserError(`${DEADLINE_VARIABLE} is "${process.env[DEADLINE_VARIABLE]}".`, nextStep);
}

/** Limits, and reports, how long one server's replies take. */
export class ReplyClock {
  private readonly seconds = deadlineSeconds();
  private readonly slowMs = this.seconds * SLOW_SHARE * 1000;
  private noticedAt = Number.NEGATIVE_INFINITY;

  /** For a wait that has lasted `waitedMs`. Says nothing of short waits, and little of long ones. */
  notice(message: string, waitedMs: number): void {
    if (waitedMs < this.slowMs || Date.now() - this.noticedAt < this.slowMs) return;
    this.noticedAt = Date.now();
    slowCalls.emit("notice", message);
  }

  /** The deadline is for the whole reply, since a server may send blanks for ever to keep a connection alive. */
  async within<T>(call: (signal: AbortSignal) => Promise<T>, signal: AbortSignal): Promise<T> {
    const ended = new AbortController();
    const cancel = (): void => ended.abort(signal.reason);
    const late = (): void => ended.abort(new CallError(`No reply came within ${this.seconds} s.`, "late"));
    let waitedMs = 0;
    const slow = (): void => {
      waitedMs += this.slowMs;
      const waited = Math.ceil(waitedMs / 1000);
      this.notice(`A model call has had no reply for ${waited} s; it is given up after ${this.seconds} s.`, waitedMs);
    };
    const timers = [setTimeout(late, this.seconds * 1000), setInterval(slow, this.slowMs)];
    signal.addEventListener("abort", cancel);
    try {
      return await call(ended.signal);
    } finally {
      for (const timer of timers) clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
    }
  }
}
