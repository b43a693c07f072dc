import { once } from "node:events";
import * as vscode from "vscode";
import type { ResultOf } from "../commands/actions.ts";
import { describeStep, type ProgressEvent } from "../core/job.ts";
import { UserError } from "../platform/errors.ts";
import type { CommandName } from "../spec/commands.ts";
import type { Spec } from "../spec/options.ts";
import { connectTo, startScript } from "./child.ts";
import { askToStart } from "./consent.ts";
import type { JobCalls, JobHost } from "./job-process.ts";
import type { Keys } from "./keys.ts";
import { withoutLinks } from "./plain-text.ts";
import { withSettings, workspacePaths } from "./settings.ts";

export interface JobRequest<Name extends CommandName = CommandName> {
  /** Shown while it runs: "Judging". */
  title: string;
  command: Name;
  /** Settings fill in what it leaves open. The job runs in its `cwd`, or else in the first workspace folder. */
  spec?: Spec;
  /** Asking for the same job again while it goes on, as a double click does, starts nothing. */
  once?: boolean;
  onEvent?(event: ProgressEvent): void;
  /** Asks about the plan in place of the usual dialog. */
  agree?: JobHost["agree"];
}

interface RunningJob {
  /** What was asked for. Null once it is cancelled. */
  key: string | null;
  /** The run folder, once the job has one. */
  folder: string | null;
  step: string;
  cancel(): void;
}

/** Names a stored run to a command. */
export function runSpec(folder: string): Spec {
  return { folder };
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new UserError(
    "Nothing runs in Restricted Mode.",
    "Trust this workspace first; saved results open without that.",
  );
}

/** Runs each command in a process of its own, with progress, consent, cancel and a log. */
export class Jobs {
  private readonly running = new Set<RunningJob>();

  constructor(
    private readonly script: string,
    private readonly keys: Keys,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Resolves to the command's result, or to nothing when it is cancelled or its plan is declined. */
  run<Name extends CommandName>(request: JobRequest<Name>): Promise<ResultOf<Name> | undefined> {
    return this.start(request, true) as Promise<ResultOf<Name> | undefined>;
  }

  /** For a job that leaves its result in a run folder: a large report is not sent here. False when cancelled. */
  async finish(request: JobRequest): Promise<boolean> {
    return (await this.start(request, false)) !== undefined;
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

  private async start(request: JobRequest, wantsResult: boolean): Promise<unknown> {
    requireTrust();
    const key = JSON.stringify([request.command, request.spec]);
    if (request.once && [...this.running].some((job) => job.key === key)) return;
    this.log.info(`${request.title}: caption-review ${request.command}`);
    const options = { location: vscode.ProgressLocation.Notification, title: request.title, cancellable: true };
    const job: RunningJob = { key, folder: null, step: "Preparing", cancel() {} };
    this.running.add(job);
    try {
      return await vscode.window.withProgress(options, (progress, token) =>
        this.follow(job, request, wantsResult, progress, token),
      );
    } finally {
      this.running.delete(job);
    }
  }

  private async follow(
    job: RunningJob,
    { title, command, spec: given = {}, onEvent, agree }: JobRequest,
    wantsResult: boolean,
    progress: vscode.Progress<{ message: string }>,
    token: vscode.CancellationToken,
  ): Promise<unknown> {
    const spec = withSettings(command, given);
    const child = startScript(this.script, spec.cwd ?? workspacePaths()[0]);
    const exited = once(child, "exit").catch(() => {});
    child.stderr?.on("data", (data) => this.log.error(String(data)));
    let cancelled = false;
    const showStep = (step: string): void => {
      job.step = step;
      progress.report({ message: `${withoutLinks(step)} ([log](command:captionReview.showLog))` });
    };
    const cancel = (): void => {
      cancelled = true;
      job.key = null;
      if (child.connected) child.disconnect();
      showStep("Stopping");
    };
    job.cancel = cancel;
    const host: JobHost = {
      keysFor: (whole) => this.keys.environment(whole),
      emit: (event) => {
        if (event.type === "plan") this.log.info([...event.plan.lines, ...event.plan.warnings].join("\n"));
        if (event.type === "warning") this.log.warn(event.message);
        if (event.type === "run") job.folder = event.folder;
        if (event.type === "step") this.log.info(describeStep(event));
        if (!cancelled) showStep(event.type === "step" ? describeStep(event) : job.step);
        onEvent?.(event);
      },
      async agree(plan, needsConsent) {
        const agreed = agree ? await agree(plan, needsConsent) : Boolean(await askToStart(plan, needsConsent));
        if (agreed) showStep("Starting");
        else cancel();
        return agreed;
      },
    };
    token.onCancellationRequested(cancel);
    try {
      const remote = connectTo<JobCalls>(child, host, `${title} stopped. The log may say why.`);
      return await remote.$call("run", command, spec, wantsResult);
    } catch (error) {
      if (!cancelled) throw error;
    } finally {
      if (child.connected) child.disconnect();
      await exited;
    }
  }
}
