import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import * as vscode from "vscode";
import { UserError } from "../platform/errors.ts";
import type { ProgressEvent } from "../review/progress.ts";
import { startScript } from "./child.ts";
import { inEditorTerms } from "./flag-settings.ts";
import type { Keys } from "./keys.ts";
import { withoutLinks } from "./plain-text.ts";
import { workspacePaths } from "./settings.ts";

export interface JobRequest {
  /** Shown while it runs: "Judging". */
  title: string;
  /** The CLI's arguments, the command first. */
  args: string[];
  /** Names from users or files, passed after `--` so that none is read as a flag. */
  operands?: string[];
  /** By default the first workspace folder. */
  cwd?: string;
  env?: Record<string, string>;
  onEvent?(event: ProgressEvent): void;
}

interface RunningJob {
  /** The run folder, once the job has one. */
  folder: string | null;
  step: string;
  cancel(): void;
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new UserError(
    "Nothing runs in Restricted Mode.",
    "Trust this workspace first; saved results open without that.",
  );
}

function readEvent(line: string): ProgressEvent | null {
  try {
    const event = JSON.parse(line);
    return typeof event?.type === "string" ? event : null;
  } catch {
    return null;
  }
}

function describeStep(step: Extract<ProgressEvent, { type: "step" }>): string {
  const counter = step.total === undefined ? "" : ` (${step.done ?? 0}/${step.total})`;
  return `${step.scene ? `${step.scene}: ` : ""}${step.message}${counter}`;
}

/** Runs the bundled CLI, with progress, cancel and a log. */
export class Jobs {
  private readonly running = new Set<RunningJob>();

  constructor(
    private readonly cli: string,
    private readonly keys: Keys,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Resolves to the command's JSON result, or to null when cancelled. Rejects with the CLI's message. */
  async run<Result>(request: JobRequest): Promise<Result | null> {
    const output = await this.output(request);
    return output === null ? null : JSON.parse(output);
  }

  /** For a job that leaves its result in a run folder: a large report is not parsed here. False when cancelled. */
  async finish(request: JobRequest): Promise<boolean> {
    return (await this.output(request)) !== null;
  }

  /** This window's job on a run. */
  on(folder: string): RunningJob | undefined {
    return [...this.running].find((job) => job.folder === folder);
  }

  cancelAll(): void {
    for (const job of this.running) job.cancel();
  }

  dispose(): void {
    this.cancelAll();
  }

  private async output(request: JobRequest): Promise<string | null> {
    requireTrust();
    const operands = request.operands?.length ? ["--", ...request.operands] : [];
    const child = startScript(this.cli, [...request.args, "--json", "--progress=json", ...operands], {
      cwd: request.cwd ?? workspacePaths()[0],
      env: { ...(await this.keys.environment(request.args)), ...request.env },
    });
    this.log.info(`${request.title}: caption-review ${request.args[0]}`);
    const options = { location: vscode.ProgressLocation.Notification, title: request.title, cancellable: true };
    return vscode.window.withProgress(options, (progress, token) => this.follow(child, request, progress, token));
  }

  private async follow(
    child: ChildProcess,
    request: JobRequest,
    progress: vscode.Progress<{ message: string }>,
    token: vscode.CancellationToken,
  ): Promise<string | null> {
    let cancelled = false;
    let failure: string | undefined;
    let strayLine: string | undefined;
    const showStep = (step: string): void => {
      job.step = step;
      progress.report({ message: `${withoutLinks(step)} ([log](command:captionReview.showLog))` });
    };
    const cancel = (): void => {
      cancelled = true;
      if (child.connected) child.disconnect();
      showStep("Stopping");
    };
    const job: RunningJob = { folder: null, step: "Starting", cancel };
    token.onCancellationRequested(cancel);
    this.running.add(job);

    const lines = createInterface(child.stderr as Readable).on("line", (line) => {
      const event = readEvent(line);
      if (!event) {
        strayLine ??= line;
        return this.log.info(line);
      }
      if (event.type === "error") failure = inEditorTerms(event.message);
      if (event.type === "warning") this.log.warn(event.message);
      if (event.type === "run") job.folder = event.folder;
      if (event.type === "step") this.log.info(describeStep(event));
      if (!cancelled) showStep(event.type === "step" ? describeStep(event) : job.step);
      request.onEvent?.(event);
    });
    try {
      const ending = [text(child.stdout as Readable), once(child, "exit"), once(lines, "close")] as const;
      const [output, [exitCode]] = await Promise.all(ending);
      if (cancelled) return null;
      // A check that fails still prints its result.
      if (exitCode === 0 || (output && !failure)) return output;
      throw new Error(failure ?? `${request.title} stopped. ${strayLine ?? "The log may say why."}`);
    } finally {
      this.running.delete(job);
    }
  }
}
