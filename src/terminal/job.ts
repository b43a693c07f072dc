import { loadAction } from "../commands/actions.ts";
import { cancelOnSignals } from "../commands/cancel.ts";
import { consentLines } from "../commands/outcome.ts";
import { describeStep, type JobContext, type Plan, type ProgressEvent } from "../core/job.ts";
import { describeError, errorCode } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import type { CommandName } from "../spec/commands.ts";
import { flagOf } from "../spec/naming.ts";
import { parseSpec, withVariables } from "../spec/options.ts";
import { canAsk, confirm } from "./confirm.ts";

interface Output {
  json?: boolean;
  progress: "text" | "json" | "none";
}

const COUNTER_INTERVAL_MS = 1000;

/** Captions and logs are untrusted, and a terminal acts on control characters. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

function say(lines: string[]): void {
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}

function eventLines(event: ProgressEvent): string[] {
  switch (event.type) {
    case "plan":
      return event.plan.lines.map(redact);
    case "run":
      return [`Run folder: ${event.folder}`];
    case "step":
      return [describeStep(event)];
    case "scene-done":
      return [];
    case "warning":
      return [`Warning: ${event.message}`];
    case "error":
      return [`Error: ${event.message}`];
  }
}

function progressWriter(style: Output["progress"]): JobContext["emit"] {
  let lastCounterAt = 0;
  return function emit(event) {
    if (event.type === "step" && event.total !== undefined && event.done !== event.total) {
      if (Date.now() - lastCounterAt < COUNTER_INTERVAL_MS) return;
      lastCounterAt = Date.now();
    }
    const clean = "message" in event ? { ...event, message: redact(event.message) } : event;
    if (style === "json") say([JSON.stringify(clean)]);
    else if (style === "text" || event.type === "error" || event.type === "warning") say(eventLines(clean));
    if (event.type === "plan") for (const message of event.plan.warnings) emit({ type: "warning", message });
  };
}

/** Runs a command with progress and cancel, prints its result, and turns a failure into one line and exit code 2. */
export async function runCommand(name: CommandName, given: object, { json, progress }: Output): Promise<void> {
  const cancel = cancelOnSignals();
  const emit = progressWriter(progress);
  const agree = (plan: Plan, needsConsent: boolean): Promise<boolean> => {
    say([...(progress === "text" ? [] : plan.lines), ...consentLines(plan)].map(redact));
    return confirm(plan, needsConsent, cancel.signal);
  };
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") process.exitCode = 2;
    });
  }
  try {
    const spec = withVariables(name, parseSpec(given, flagOf));
    const outcome = await (await loadAction(name))(spec, { signal: cancel.signal, emit, ...(canAsk() && { agree }) });
    const isExact = outcome.exact !== undefined && (!json || spec.format === "json");
    process.stdout.write(
      isExact ? String(outcome.exact) : `${json ? JSON.stringify(outcome.value) : printable(outcome.text())}\n`,
    );
    await outcome.afterPrinting?.();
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
