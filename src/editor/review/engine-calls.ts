import type { ChunkAddress, NoteAddress, Overview, PackedMark } from "../../../webview/review/messages.ts";
import { chunkMarksOf, outlineOf } from "../../../webview/review/outline.ts";
import { UserError } from "../../platform/errors.ts";
import { writeText } from "../../platform/files.ts";
import { counterpart } from "../../report/baseline.ts";
import type { ChunkDetail } from "../../report/detail-types.ts";
import { shownGroup } from "../../report/open-run.ts";
import { describeFrameComparison } from "../../report/sentences.ts";
import { RunFolder } from "../../results/layout.ts";
import type { ReviewerDecision } from "../../results/records.ts";
import { deleteRun, resultsRoot } from "../../results/run-folder.ts";
import type { LabelEdit } from "../../review/label-edits.ts";
import { capitalised } from "../../score/wording.ts";
import { allInEditorWords } from "../editor-words.ts";
import type { ProfileChoice } from "./engine/choices.ts";
import { trustFolders } from "./engine/freshness.ts";
import { currentRun, type RunChoice, shownRun } from "./engine/opened-runs.ts";
import { entryOf, listChartEntries, listEntries, runsIn, takeOpenRequest, withFreshness } from "./engine/run-list.ts";
import type { PendingChange, RunEntry } from "./run-entry.ts";

interface Whereabouts {
  root?: string;
  folders: string[];
  watched: string[];
  workspaces: string[];
  trusted?: boolean;
}

interface RunSurvey {
  root: string;
  runs: RunEntry[];
  /** Why some folders could not be listed. */
  problems: string[];
  /** A run that the CLI wants opened in this window. */
  requested: string | null;
}

export const reviewCalls = {
  async surveyRuns(input: Whereabouts): Promise<RunSurvey> {
    trustFolders(input.trusted ? input.workspaces : null);
    const root = resultsRoot({ resultsRoot: input.root });
    const { runs, problems } = listEntries([root, ...input.folders], input.watched);
    const fresh: RunEntry[] = [];
    // One at a time, since each may start git.
    for (const run of [...runs, ...(problems.length > 0 ? [] : listChartEntries(root))])
      fresh.push(await withFreshness(run));
    return { root, runs: fresh, problems, requested: takeOpenRequest(input.workspaces) };
  },

  runsInFolder({ folder }: { folder: string }): RunEntry[] {
    return runsIn(folder).map((run) => entryOf(run));
  },

  async overview(choice: RunChoice): Promise<Overview> {
    const run = new RunFolder(choice.folder);
    if (!run.exists()) throw new UserError(`There is no run at ${run.path}.`, "It may have been moved or deleted.");
    const running = entryOf(run).status === "running";
    const opened = await currentRun(choice).catch((error) => (running ? null : Promise.reject(error)));
    return { outline: opened && allInEditorWords(outlineOf(opened.report)), running };
  },

  async chunkMarks(input: RunChoice & { scene: string }): Promise<PackedMark[]> {
    return chunkMarksOf((await shownRun(input)).report, input.scene);
  },

  async chunkDetails(input: RunChoice & { scene: string; ids: number[]; repeat: number }): Promise<ChunkDetail[]> {
    const opened = await shownRun(input);
    return input.ids.flatMap((id) => {
      try {
        return opened.chunkDetail(input.scene, id, input.repeat);
      } catch (error) {
        if (error instanceof UserError) return [];
        throw error;
      }
    });
  },

  async chunkDetail(input: RunChoice & ChunkAddress): Promise<ChunkDetail> {
    return (await shownRun(input)).chunkDetail(input.scene, input.id, input.repeat);
  },

  async recordDecision({ folder, judge, group, decision }: RunChoice & { decision: ReviewerDecision }): Promise<void> {
    const { recordDecision } = await import("../../review/decisions.ts");
    await recordDecision(new RunFolder(folder), decision, { judge, group });
  },

  async withdrawDecision({ folder, judge, group, note }: RunChoice & { note: NoteAddress }): Promise<void> {
    const { withdrawDecisions } = await import("../../review/decisions.ts");
    await withdrawDecisions(new RunFolder(folder), { ...note }, { judge, group });
  },

  /** Gives the path of the labels file. */
  async editLabels({
    folder,
    judge,
    group,
    edit,
    isOwn,
  }: RunChoice & { edit: LabelEdit; isOwn: boolean }): Promise<string> {
    const { editLabels } = await import("../../review/label-edits.ts");
    return editLabels(new RunFolder(folder), edit, { judge, group, isOwn });
  },

  async pullRequestComment(choice: RunChoice): Promise<string> {
    const { pullRequestComment } = await import("../../report/markdown/documents.ts");
    return pullRequestComment((await currentRun(choice, true)).report);
  },

  async exportHtml(input: RunChoice & { path: string }): Promise<void> {
    const { reportHtml } = await import("../../report/html.ts");
    writeText(input.path, await reportHtml(await currentRun(input, true), (group) => currentRun({ ...input, group })));
  },

  /** REF against HYP or, with `against`, the two runs' HYP. */
  async compareFrames({
    against,
    ...choice
  }: RunChoice & { against?: string }): Promise<{ result: string; lines: string[] }> {
    const run = new RunFolder(choice.folder).group(await shownGroup(new RunFolder(choice.folder), choice));
    const { compareArms } = await import("../../report/frame-neutrality.ts");
    const other = {
      run: against ? counterpart(new RunFolder(against), run)[0] : run,
      arm: against ? "hyp" : "ref",
    } as const;
    const { result, scenes } = await compareArms({ run, arm: "hyp" }, other);
    return {
      result:
        result === "different"
          ? "Different frames"
          : capitalised(describeFrameComparison({ result, differingChunks: [] })),
      lines: scenes.map((scene) => `${scene.name}: ${describeFrameComparison(scene)}`),
    };
  },

  async pendingChange(input: { folder: string; base?: string; runs: string[] }): Promise<PendingChange | null> {
    const { pendingChange } = await import("./engine/pending-change.ts");
    return pendingChange(input.folder, input.base, input.runs);
  },

  /** The scenes that a review could have and this run has not. */
  async scenesToAdd({ folder }: { folder: string }): Promise<{ name: string; video: string }[]> {
    return (await import("./engine/choices.ts")).scenesToAdd(folder);
  },

  async profiles(input: { folder: string; base?: string; config?: string }): Promise<ProfileChoice[]> {
    return (await import("./engine/choices.ts")).profilesOf(input.folder, input);
  },

  deleteRun({ folder }: { folder: string }): Promise<void> {
    return deleteRun(new RunFolder(folder));
  },

  /** Empty where the commit has no such file. */
  async fileAtCommit(input: { repository: string; commit: string; file: string }): Promise<string> {
    const { readAtCommit } = await import("../../change/git.ts");
    const { decodeText } = await import("../../platform/files.ts");
    return decodeText((await readAtCommit(input.repository, input.commit, input.file)) ?? Buffer.alloc(0));
  },
};
