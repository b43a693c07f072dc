import { describeError, errorCode } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import type { JobContext, ProgressEvent } from "../review/progress.ts";
import type { OutputOptions } from "./options.ts";

const COUNTER_INTERVAL_MS = 1000;

/** Captions and logs are untrusted, and a terminal acts on control characters. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

function describeEvent(event: ProgressEvent): string | null {
  switch (event.type) {
    case "run":
      return `Run folder: ${event.folder}`;
    case "step": {
      const counter = event.total === undefined ? "" : ` (${event.done ?? 0}/${event.total})`;
      return `${event.scene ? `${event.scene}: ` : ""}${event.message}${counter}`;
    }
    case "scene-done":
      return null;
    case "warning":
      return `Warning: ${event.message}`;
    case "error":
      return `Error: ${event.message}`;
  }
}

function progressWriter(style: OutputOptions["progress"]): JobContext["emit"] {
  let lastCounterAt = 0;
  return (event) => {
    if (event.type === "step" && event.total !== undefined && event.done !== event.total) {
      if (Date.now() - lastCounterAt < COUNTER_INTERVAL_MS) return;
      lastCounterAt = Date.now();
    }
    if (style === "none" && event.type !== "error" && event.type !== "warning") return;
    const clean = "message" in event ? { ...event, message: redact(event.message) } : event;
    const line = style === "json" ? JSON.stringify(clean) : describeEvent(clean);
    if (line !== null) process.stderr.write(`${printable(line)}\n`);
  };
}

/** Prints a command's result: `value` under `--json`, else `text()`. */
export function printResult(options: OutputOptions, value: unknown, text: () => string): void {
  process.stdout.write(`${options.json ? JSON.stringify(value) : printable(text())}\n`);
}

/** Runs a command with progress and cancel, and turns a failure into one line and exit code 2. */
export async function runJob(options: OutputOptions, work: (job: JobContext) => Promise<void>): Promise<void> {
  const cancel = new AbortController();
  const emit = progressWriter(options.progress);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // The listener stays, or the libraries' exit hooks would end the process before clean-up. A second Ctrl-C does.
    process.on(signal, () => (cancel.signal.aborted && signal === "SIGINT" ? process.exit(2) : cancel.abort()));
  }
  // The editor cancels by closing the IPC channel, which also works on Windows and when its window reloads.
  process.once("disconnect", () => cancel.abort());
  process.channel?.unref();
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") process.exitCode = 2;
    });
  }
  try {
    await work({ signal: cancel.signal, emit });
  } catch (error) {
    emit({
      type: "error",
      message: cancel.signal.aborted ? "Cancelled. Finished work is kept." : describeError(error),
    });
    if (process.env.CAPTION_REVIEW_DEBUG) console.error(error);
    process.exitCode = 2;
    cancel.abort();
  }
}
