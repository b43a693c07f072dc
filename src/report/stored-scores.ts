import { ARMS, type ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { readScoresTable, readSummaryTable } from "../results/importer.ts";
import type { SceneFolder } from "../results/layout.ts";
import type { ScoredChunk } from "../score/chunk.ts";
import { sceneAxes } from "../score/totals.ts";
import { AXES, type Axes, type Axis } from "../score/types.ts";
import { fixed, MEASURE_NAMES } from "../score/wording.ts";
import { emptyResult, noteUnjudged, type RepeatResult } from "./repeat-result.ts";
import { readEvidence } from "./scene-evidence.ts";

/** A scene that has its CSV files and no captions. `summary` is set when only `summary.csv` is left. */
export async function scoreFromTables(
  scene: SceneFolder,
  judge: string,
): Promise<{ result: RepeatResult; summary: Record<ArmName, Axes> | null }> {
  const chunks = readScoresTable(scene, judge);
  const stored = { chunks: chunks.map(({ id }) => ({ id, window: null, text: "" })), record: null };
  const evidence = { ref: await readEvidence(scene, "ref", stored), hyp: await readEvidence(scene, "hyp", stored) };
  const result = { ...emptyResult(scene.repeat, evidence), chunks };
  result.unscored = chunks.flatMap(({ id, judged }) => (judged ? [] : id));
  noteUnjudged(result, judge);
  result.obstacles.incidents.push(
    "Only CSV files are left, which cannot show false alarms or collapsed captions. Restore the run's captions/ and judge/ folders.",
  );
  if (chunks.length > 0) {
    result.problems.push({
      message: "The scores come from scores.csv. Without the captions, false alarms and collapses are unknown.",
    });
    return { result, summary: null };
  }
  const summary = readSummaryTable(scene, judge);
  if (!summary)
    throw new UserError(`The CSV files of ${scene.name} have no REF and HYP rows by ${judge}.`, "Restore them.");
  result.problems.push({ message: "The scores come from summary.csv, which has no chunks and so gives no interval." });
  return { result, summary };
}

const CAUSES: Record<Axis, string> = {
  composite: "judge files changed since, or replies out of range are rejected",
  entityF1: "judge files changed since, or GT entities that the judge left out count as misses",
  eventF1: "judge files changed since",
  criticalEventF1: "captions changed since, or the reference misread their styling or times, or matched greedily",
  interactionF1:
    "captions changed since, or the reference misread their styling or times, or compared ids instead of entities",
};
/** One unit of the last digit, and a little for floating point. */
const TOLERANCE = { composite: 0.00101, other: 0.000101 };

function explain(scene: SceneFolder, judge: string, chunks: ScoredChunk[]): string[] {
  const stored = readSummaryTable(scene, judge);
  if (!stored) return [];
  return ARMS.flatMap((arm) => {
    const now = sceneAxes(chunks, arm);
    const differing = AXES.filter(
      (axis) =>
        Math.abs((now[axis] ?? -1) - (stored[arm][axis] ?? -1)) > TOLERANCE[axis === "composite" ? axis : "other"],
    );
    if (differing.length === 0) return [];
    const storedChunks = readScoresTable(scene, judge).length;
    const why =
      storedChunks > 0 && storedChunks !== chunks.length
        ? `it covers ${storedChunks} chunks, and ${chunks.length} can be scored`
        : differing.map((axis) => `${MEASURE_NAMES[axis]} differs because ${CAUSES[axis]}`).join("; ");
    return `summary.csv gave ${arm.toUpperCase()} ${fixed(stored[arm].combined, 4)}, and it is ${fixed(now.combined, 4)} when recomputed: ${why}.`;
  });
}

/** Where our figures differ from those that the reference stored, and why. */
export function differencesFromStored(scene: SceneFolder, judge: string, chunks: ScoredChunk[]): string[] {
  try {
    return explain(scene, judge, chunks);
  } catch (error) {
    if (error instanceof UserError) return [`The stored scores could not be checked. ${error.reason}`];
    throw error;
  }
}
