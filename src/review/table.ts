import { dirname } from "node:path";
import { allSceneNames } from "../report/assess-run.ts";
import { noteLook } from "../report/footage.ts";
import { summaryMarkdown } from "../report/markdown/documents.ts";
import { type Assessments, assessGroups, type OpenOptions } from "../report/open-run.ts";
import { isJudged, withStanding } from "../report/run-state.ts";
import type { Report } from "../report/types.ts";
import { exportTables, scoreTables, type Table } from "../results/exporter.ts";
import type { RunFolder } from "../results/layout.ts";
import { type Manifest, readManifest, updateManifest } from "../results/manifest.ts";
import { noiseFloorAmong } from "../results/noise-floor.ts";
import { storedVerdict } from "../results/records.ts";
import { groupsOf, scoredRuns } from "../results/run-folder.ts";
import { judgedOnly } from "../score/totals.ts";

function csvFiles(run: RunFolder, assessments: Assessments): Table[] {
  // A scene without captions is scored from its CSV files, so they stay.
  const captioned = assessments[0].scenes.filter(({ fromTables }) => !fromTables);
  return captioned.flatMap(({ name, results }) =>
    results.flatMap(({ repeat }) => {
      const judges = assessments.map(({ report, scenes }) => {
        const result = scenes.find((scene) => scene.name === name)?.results.find((other) => other.repeat === repeat);
        return { name: report.judge.name, chunks: judgedOnly(result?.chunks ?? []) };
      });
      // Where the judgements are gone, empty files would replace the only scores that are left.
      return judges.some(({ chunks }) => chunks.length > 0) ? scoreTables(run.scene(name, repeat), judges) : [];
    }),
  );
}

/** Copies in what the latest noise floor found, so that the report reads no other run. */
function linkNoiseFloor(run: RunFolder): void {
  if (!["review", "noise-floor"].includes(readManifest(run)?.kind ?? "")) return;
  const noiseRuns = scoredRuns({ resultsRoot: dirname(run.path) }, "noise-floor").filter(
    ({ name }) => name !== run.name,
  );
  for (const group of groupsOf(run)) {
    const manifest = readManifest(group);
    const noise = manifest && noiseFloorAmong(noiseRuns, manifest);
    if (noise) updateManifest(group, { noise });
  }
}

function storeVerdict(run: RunFolder, { verdict, headline, total, group }: Report, groups: Assessments[]): void {
  const estimate = groups[group - 1]?.[0].decision.estimates.score;
  const chunkDeviation = estimate ? estimate.standardError * Math.sqrt(total.chunks) : null;
  storedVerdict.write(run, {
    verdict,
    headline,
    chunks: total.chunks,
    delta: total.delta.score,
    interval: total.interval.score,
    chunkDeviation,
  });
}

/** A job that gets here has done all that it can. An earlier one's run is finished once its stages have all been done. */
function settleStatus(run: RunFolder, groups: Assessments[], isWhole: boolean): Manifest["status"] {
  const status = readManifest(run)?.status ?? "finished";
  const isCaptured = groups.every(([{ scenes }]) =>
    scenes.every(({ failures }) => !failures.some(({ pending }) => pending)),
  );
  const isDone = groups.every(
    ([{ report, decision }]) => isJudged(report) && (decision.isSettled || !report.footage?.isSample),
  );
  if (isWhole && isCaptured && readManifest(run))
    for (const [index, [{ scenes }]] of groups.entries()) noteLook(run.group(index + 1), scenes);
  // Whoever does the stages one by one may also do them scene by scene.
  return status === "running" || (isCaptured && isDone && (isWhole || status === "captured")) ? "finished" : status;
}

/**
 * Scores the run afresh and writes its CSV files and `summary.md`. The tables that an imported folder came with are
 * replaced only with `rewrite`. The caller holds the lock.
 */
export async function writeTables(run: RunFolder, options: OpenOptions & { rewrite?: boolean } = {}): Promise<Report> {
  linkNoiseFloor(run);
  const { report: scored, groups } = await assessGroups(run, options);
  // A second judge's view is no verdict of the run's, and goes into its summary only on request.
  const own = scored.ownJudge ? await assessGroups(run, { ...options, judge: undefined }) : { report: scored, groups };
  const named = options.scenes ?? [];
  const isWhole = named.length === 0 || allSceneNames(run, readManifest(run)).every((name) => named.includes(name));
  const status = settleStatus(run, groups, isWhole);
  const report = await withStanding(run, scored, { status });
  const summarised = options.rewrite || !scored.ownJudge ? report : await withStanding(run, own.report, { status });
  const tables = groups.flatMap((assessments, index) => csvFiles(run.group(index + 1), assessments));
  if (
    !exportTables(
      run,
      [...tables, { path: run.file("summary.md"), content: summaryMarkdown(summarised) }],
      options.rewrite ?? false,
    )
  ) {
    const message =
      'The summary.md and CSV files that came with this folder do not show this result. To rewrite them, run "caption-review table".';
    report.problems.unshift({ message });
  }
  if (options.baseline && readManifest(run)) updateManifest(run, { baseline: options.baseline });
  if (!isWhole || status !== "finished") return report;
  storeVerdict(run, own.report, own.groups);
  if (readManifest(run)) updateManifest(run, { status, ...(scored.pendingScenes.length === 0 && { failure: null }) });
  return report;
}
