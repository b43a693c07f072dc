import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import * as z from "zod";
import { OVERRULABLE, type ReviewCalls, type ReviewTarget, RUN_COMMANDS } from "../../../webview/review/messages.ts";
import type { ChangeSummary, Source } from "../../change/types.ts";
import { UserError } from "../../platform/errors.ts";
import { isInside } from "../../platform/locations.ts";
import type { Manifest } from "../../results/manifest-schema.ts";
import type { ReviewerDecision } from "../../results/records.ts";
import type { LabelEdit } from "../../review/label-edits.ts";
import type { Editor } from "../editor.ts";
import type { Handlers } from "../handlers.ts";
import { requireTrust } from "../jobs.ts";
import { type Panel, Panels } from "../panel.ts";
import { workspacePaths } from "../settings.ts";
import { askToAccept, askToOverrule, noteWasSaved } from "./decisions.ts";
import { showCaptionDiff, showConfigDiff, showLogLine } from "./documents.ts";
import { announceLabels, askToMark } from "./label-edits.ts";
import { pickRun } from "./pick-run.ts";
import type { Runs } from "./runs.ts";

/** What a command gets from the Runs tree, a CodeLens or a report. */
export type RunArgument = Omit<ReviewTarget, "view">;

const [text, whole, nothing] = [z.string(), z.int().nonnegative(), z.object({})];
const chunk = z.object({ scene: text, id: whole, repeat: whole });
const arm = z.enum(["ref", "hyp"]);
const target = z.object({
  view: z.literal("report"),
  folder: text,
  judge: text.optional(),
  baseline: text.optional(),
  group: whole.optional(),
  place: z.object({ scene: text, chunk: whole.optional(), repeat: whole.optional() }).optional(),
});

/** The report panels, one for each run. */
export class Reports {
  private readonly panels: Panels<ReviewTarget, ReviewCalls>;
  /** For each kind of run that has a view of its own, how to open that. */
  readonly otherViews: Partial<Record<Manifest["kind"], (folder: string) => void>> = {};
  private readonly announcedLabels = new Set<string>();

  constructor(
    private readonly editor: Editor,
    private readonly runs: Runs,
  ) {
    this.panels = new Panels<ReviewTarget, ReviewCalls>(editor, {
      view: "report",
      target,
      title: ({ folder }) => `Review: ${basename(folder)}`,
      key: ({ folder }) => folder,
      handlers: (panel) => ({ ...this.readingHandlers(panel), ...this.actingHandlers(panel) }),
    });
    runs.watched = () => [...this.panels.open].map((panel) => panel.target.folder);
    editor.own(runs.onDidChange((folders) => this.refresh((run) => folders.includes(run))));
  }

  refresh(wanted: (folder: string) => boolean = () => true): void {
    for (const panel of this.panels.open) if (wanted(panel.target.folder)) panel.refresh();
  }

  /** Opens a run's report, beside its config diff where there is one. */
  async show(run: RunArgument): Promise<void> {
    const { folder, judge, baseline, group, place } = { ...this.shown(run.folder), place: undefined, ...run };
    const isNew = !this.shown(folder);
    // The run is read while the tab starts. The view asks again, and shows any failure.
    this.editor.engine.call("overview", { folder, judge, baseline, group }).catch(() => {});
    if (!this.runs.find(folder)) await this.runs.refresh();
    const { change, kind } = this.runs.find(folder) ?? {};
    const showOther = kind && this.otherViews[kind];
    if (showOther) return showOther(folder);
    const source = change && [...change.settings, ...change.unread].find((edit) => edit.source)?.source;
    const besideDiff = isNew && change && source && this.hasFile(folder, change, source);
    if (besideDiff) await showConfigDiff(change, source, { viewColumn: vscode.ViewColumn.One });
    this.panels.show(
      { view: "report", folder, judge, baseline, group, place },
      besideDiff ? vscode.ViewColumn.Two : undefined,
    );
  }

  /** The run that a command acts on, as its report shows it: the one given, else the active one, else the user's choice. */
  async choose(title: string, given?: Partial<RunArgument>): Promise<RunArgument | undefined> {
    const folder = given?.folder ?? this.panels.active?.target.folder;
    if (!folder) await this.runs.refresh();
    const chosen = folder ?? (await pickRun(this.runs.all, title))?.folder;
    if (!chosen) return;
    const { judge, baseline, group } = this.shown(chosen) ?? {};
    return { folder: chosen, judge, baseline, group };
  }

  close(folder: string): void {
    for (const panel of this.panels.open) if (panel.target.folder === folder) panel.tab.dispose();
  }

  private shown(folder: string): ReviewTarget | undefined {
    return [...this.panels.open].find((panel) => panel.target.folder === folder)?.target;
  }

  /** git runs only in a repository of this workspace or of the user's own runs: a results folder can name any. */
  private mayUse(folder: string, { repository }: ChangeSummary): boolean {
    if (!repository || !vscode.workspace.isTrusted || !existsSync(repository)) return false;
    return this.runs.isOwn(folder) || workspacePaths().some((path) => isInside(path, repository));
  }

  private hasFile(folder: string, change: ChangeSummary, { file }: Source): boolean {
    return this.mayUse(folder, change) && existsSync(join(change.repository ?? "", file));
  }

  changeOf(folder: string): ChangeSummary {
    requireTrust();
    const change = this.runs.find(folder)?.change;
    if (change && this.mayUse(folder, change)) return change;
    throw new UserError(
      `This run was made in ${change?.repository}, which is not open here.`,
      "Open that folder first.",
    );
  }

  private readingHandlers(panel: Panel<ReviewTarget>): Handlers<Pick<ReviewCalls, Reading>> {
    const { engine, jobs } = this.editor;
    return {
      overview: { input: nothing, handle: () => engine.call("overview", panel.target) },
      jobStep: { input: nothing, handle: () => jobs.on(panel.target.folder)?.step ?? null },
      chunkMarks: {
        input: z.object({ scene: text }),
        handle: (input) => engine.call("chunkMarks", { ...panel.target, ...input }),
      },
      chunkDetails: {
        input: z.object({ scene: text, ids: z.array(whole).max(16), repeat: whole }),
        handle: (input) => engine.call("chunkDetails", { ...panel.target, ...input }),
      },
    };
  }

  private actingHandlers(panel: Panel<ReviewTarget>): Handlers<Omit<ReviewCalls, Reading>> {
    const { engine } = this.editor;
    const { folder } = panel.target;
    /** The view does not wait for an action, so a failure is shown as a notification. */
    const action = <Input>(
      input: z.ZodType<Input>,
      act: (input: Input) => unknown,
    ): { input: z.ZodType<Input>; handle(input: Input): Promise<void> } => ({
      input,
      handle: async (value) => void (await this.editor.guarded(() => act(value))),
    });
    const command = (name: string, argument: unknown): unknown =>
      vscode.commands.executeCommand(`captionReview.${name}`, argument);
    const beside = (): vscode.ViewColumn =>
      panel.tab.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    const record = async (decision: ReviewerDecision | undefined): Promise<void> => {
      if (!decision) return;
      await engine.call("recordDecision", { ...panel.target, decision });
      noteWasSaved();
      await this.runs.refresh();
    };
    const relabel = async (edit: LabelEdit): Promise<void> => {
      requireTrust();
      const file = await engine.call("editLabels", { ...panel.target, edit, isOwn: this.runs.isOwn(folder) });
      await this.runs.refresh();
      if (!this.announcedLabels.has(file)) void announceLabels(file);
      this.announcedLabels.add(file);
    };
    return {
      runCommand: action(z.object({ command: z.enum(RUN_COMMANDS) }), (input) => command(input.command, { folder })),
      reviewAgain: action(z.object({ set: text.optional() }), ({ set }) =>
        command("review", { repository: this.changeOf(folder).repository, set }),
      ),
      attest: action(z.object({ name: text }), ({ name }) => command("attest", { folder, name })),
      showJudge: action(z.object({ judge: text }), ({ judge }) => this.show({ folder, judge })),
      showGroup: action(z.object({ group: whole }), ({ group }) => this.show({ folder, group })),
      openConfigLine: action(z.object({ file: text, line: whole }), (source) =>
        showConfigDiff(this.changeOf(folder), source, { viewColumn: beside() }),
      ),
      openChartCheck: action(nothing, async () =>
        command("openChartCheck", (await engine.call("overview", panel.target)).outline?.charts?.folder),
      ),
      openTextDiff: action(chunk, (input) => showCaptionDiff(panel.target, input, beside())),
      openLogLine: action(chunk.extend({ arm, line: whole }), async (input) => {
        const { logFile } = (await engine.call("chunkDetail", { ...panel.target, ...input }))[input.arm];
        return logFile && showLogLine(logFile, input.line, beside());
      }),
      markIncident: action(z.object({ scene: text, time: z.number().nonnegative() }), async ({ scene, time }) => {
        if (this.runs.find(folder)?.status === "running")
          throw new UserError("Labels cannot change while a job is on this run.", "Wait for it, or cancel it.");
        const mark = await askToMark(scene, time);
        if (mark) await relabel({ mark });
      }),
      dismissIncident: action(z.object({ scene: text, id: whole, index: whole }), (dismiss) => relabel({ dismiss })),
      acceptChunk: action(chunk, async (input) => {
        const blocking = (await engine.call("overview", panel.target)).outline?.blockingChunks ?? [];
        const here = blocking.filter(({ scene, chunk }) => scene === input.scene && chunk === input.id);
        await record(
          await askToAccept(
            input,
            here.map(({ cause }) => cause),
          ),
        );
      }),
      withdraw: action(z.object({ scene: text, chunk: whole, at: text }), async (note) => {
        await engine.call("withdrawDecision", { ...panel.target, note });
        await this.runs.refresh();
      }),
      overrule: action(
        chunk.extend({ arm, section: z.enum(OVERRULABLE), truth: whole.optional(), candidate: whole.optional() }),
        async (input) =>
          record(await askToOverrule(await engine.call("chunkDetail", { ...panel.target, ...input }), input)),
      ),
    };
  }
}

type Reading = "overview" | "jobStep" | "chunkMarks" | "chunkDetails";
