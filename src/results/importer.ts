// Reads the judge files and tables that NVIDIA's scripts leave in a run's folder. Writes nothing.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import * as z from "zod";
import { entityLabel } from "../captions/labels.ts";
import type { Pair } from "../captions/matching.ts";
import type { Source } from "../captions/pairing.ts";
import { ARMS, type ArmName, type Caption } from "../captions/types.ts";
import type { CandidateJudgement, Item, Judgement, Matching } from "../judge/judgement.ts";
import { describeError, UserError } from "../platform/errors.ts";
import { parseJson, readSmallText, readText, validate } from "../platform/files.ts";
import { type CsvRow, readCsv } from "../platform/table.ts";
import { type ArmScore, combine, NO_COUNTS, type ScoredChunk } from "../score/chunk.ts";
import { perMeasure } from "../score/totals.ts";
import { AXES, type Axes, type Measure } from "../score/types.ts";
import type { RunFolder, SceneFolder } from "./layout.ts";
import { CHUNK_COLUMNS, SCENE_COLUMNS } from "./reference-format.ts";

/** What a run holds on one chunk by one judge. */
export type Lookup =
  /** `method` is null where only the judge's labels are known, and not which items of the captions they stand for. */
  { judgement: Judgement; method: string | null; remarks: string[] } | { judgement: null; why: string | null };

/** Whether any scene came from the scripts, which keep no record of a capture. */
export function isImported(run: RunFolder): boolean {
  const scenes = run.sceneNames().map((name) => run.scene(name));
  return scenes.some(
    (scene) => (existsSync(scene.ref) || hasScoreTables(scene)) && !existsSync(scene.captureRecord(scene.ref)),
  );
}

const labels = z.array(z.unknown()).nullish();
const matches = z.object({ tp: labels, fp: labels, fn: labels });
const candidate = z.object({
  composite: z.number().min(0).max(1),
  entity_matches: matches,
  event_matches: matches,
  rationale: z.unknown().optional(),
});
const judgeFile = z.object({ ref_vs_gt: candidate, hyp_vs_gt: candidate, _captions_hash: z.string().optional() });

function toItem(label: unknown): Item {
  return { label: typeof label === "string" ? label : JSON.stringify(label) };
}

function toMatching({ tp, fp, fn }: z.infer<typeof matches>): Matching {
  const matched = tp?.map(toItem) ?? [];
  return {
    truth: fn?.length ? [...matched, ...fn.map(toItem)] : matched,
    candidate: fp?.length ? [...matched, ...fp.map(toItem)] : matched,
    pairs: matched.map((_, index): Pair => [index, index]),
  };
}

function toCandidate(judged: z.infer<typeof candidate>): CandidateJudgement {
  const { composite, entity_matches, event_matches, rationale } = judged;
  const reason = typeof rationale === "string" ? rationale : "";
  return { composite, entities: toMatching(entity_matches), events: toMatching(event_matches), reason };
}

/** GT entities that a judge file leaves out count as misses. */
function withOmittedEntities(judged: CandidateJudgement, gt: Caption): CandidateJudgement {
  const { truth } = judged.entities;
  const unnamed = gt.entities.filter(({ id }) => !truth.some(({ label }) => label.startsWith(`${id}:`)));
  const omitted = unnamed.slice(truth.length - gt.entities.length).map((entity) => ({ label: entityLabel(entity) }));
  return { ...judged, entities: { ...judged.entities, truth: [...truth, ...omitted] } };
}

/** The scripts' files hold no hash of the captions, so they are checked against what the captions say. */
function checkedAgainst(captions: Record<Source, Caption>, judgement: Judgement, path: string): Lookup {
  const checked = { ...judgement };
  const remarks: string[] = [];
  for (const arm of ARMS) {
    const { entities, form, text, unreadable } = captions[arm];
    const { candidate: listed, truth } = judgement[arm].entities;
    const countable = (form === "structured" && unreadable.length === 0) || text === "";
    if (countable && listed.length > entities.length) {
      const why = `${basename(path)} is stale: it lists ${listed.length} entities for ${arm.toUpperCase()}, whose caption has ${entities.length}.`;
      return { judgement: null, why };
    }
    const omitted = captions.gt.entities.length - truth.length;
    if (omitted <= 0) continue;
    checked[arm] = withOmittedEntities(judgement[arm], captions.gt);
    remarks.push(
      `The judge left out ${omitted} of GT's ${captions.gt.entities.length} entities for ${arm.toUpperCase()}; they count as misses.`,
    );
  }
  return { judgement: checked, method: null, remarks };
}

/** The judgement in a `chunk_NNN.json` file, unless it is damaged or is about other captions than these. */
export function importJudgement(
  path: string,
  captionsHash: () => string,
  captions: () => Record<Source, Caption>,
): Lookup {
  try {
    const file = validate(judgeFile, parseJson(readSmallText(path), path), path);
    if (file._captions_hash && file._captions_hash !== captionsHash()) {
      return { judgement: null, why: `${basename(path)} is stale: the captions changed after it was judged.` };
    }
    return checkedAgainst(captions(), { ref: toCandidate(file.ref_vs_gt), hyp: toCandidate(file.hyp_vs_gt) }, path);
  } catch (error) {
    return { judgement: null, why: error instanceof UserError ? error.reason : describeError(error) };
  }
}

interface ArmRow extends CsvRow {
  path: string;
  arm: ArmName;
  judge: string;
}

function readRows(path: string, columns: string[]): ArmRow[] {
  if (!existsSync(path)) return [];
  return readCsv(readText(path), ["judge", "candidate", ...columns], path).flatMap((row) => {
    const arm = ARMS.find((name) => name === row.cells.candidate?.toLowerCase());
    if (arm) return { ...row, path, arm, judge: row.cells.judge ?? "" };
    // A repeated header, a total or a footnote has no candidate.
    if (/^(?:candidate)?$/i.test(row.cells.candidate ?? "")) return [];
    throw new UserError(`Line ${row.line} of ${path} has the candidate "${row.cells.candidate}".`, "Write REF or HYP.");
  });
}

function readNumber(row: ArmRow, column: string, most: number): number | null {
  const written = row.cells[column] ?? "";
  if (/^(?:#?n\/?a|nan|null|none|[-–—])?$/i.test(written)) return null;
  // No figure here has thousands, so a comma is a decimal mark.
  const value = Number(written.replace(",", ".").replace(/\s*%$/, "e-2"));
  if (value >= 0 && value <= most) return value;
  const expected = most === 1 ? "a score from 0 to 1" : "a count";
  throw new UserError(`Line ${row.line} of ${row.path} has "${written}" in ${column}.`, `Write ${expected}.`);
}

function readAxes(row: ArmRow, columns: Record<Measure, string>): Axes {
  return perMeasure((measure) => readNumber(row, columns[measure], 1));
}

function chunkRows(scene: SceneFolder): ArmRow[] {
  return readRows(scene.scoresCsv, ["chunk_id", ...AXES.map((axis) => CHUNK_COLUMNS[axis])]);
}

function sceneRows(scene: SceneFolder): ArmRow[] {
  return readRows(scene.summaryCsv, Object.values(SCENE_COLUMNS));
}

function byJudge(rows: ArmRow[], judge: string): ArmRow[] {
  return rows.filter((row) => row.judge.toLowerCase() === judge.toLowerCase());
}

export function hasScoreTables(scene: SceneFolder): boolean {
  return existsSync(scene.scoresCsv) || existsSync(scene.summaryCsv);
}

export function judgesInTables(scene: SceneFolder): string[] {
  return [...new Set((existsSync(scene.scoresCsv) ? chunkRows(scene) : sceneRows(scene)).map(({ judge }) => judge))];
}

export function readSummaryTable(scene: SceneFolder, judge: string): Record<ArmName, Axes> | null {
  const rows = byJudge(sceneRows(scene), judge);
  const [ref, hyp] = ARMS.map((name) => rows.find(({ arm }) => arm === name));
  return ref && hyp ? { ref: readAxes(ref, SCENE_COLUMNS), hyp: readAxes(hyp, SCENE_COLUMNS) } : null;
}

function armScore(row: ArmRow | undefined): ArmScore {
  const axes = row ? readAxes(row, CHUNK_COLUMNS) : perMeasure(() => null);
  const unknown = {
    entities: NO_COUNTS,
    events: NO_COUNTS,
    falseAlarms: 0,
    collapse: null,
    inventedInteractions: 0,
    missedInteractions: 0,
    contradictions: 0,
    collapsed: 0,
    unreadable: 0,
  };
  return { ...axes, combined: combine(axes), ...unknown };
}

/** The chunks of `scores.csv` in id order. One whose two rows do not define the same axes counts as not judged. */
export function readScoresTable(scene: SceneFolder, judge: string): ScoredChunk[] {
  const byId = new Map<number, Partial<Record<ArmName, ArmRow>>>();
  for (const row of byJudge(chunkRows(scene), judge)) {
    const id = readNumber(row, "chunk_id", Infinity);
    const earlier = id === null ? undefined : byId.get(id)?.[row.arm];
    if (id === null || (earlier && JSON.stringify(earlier.cells) !== JSON.stringify(row.cells))) {
      throw new UserError(
        `Line ${row.line} of ${row.path} has a missing or repeated chunk_id.`,
        "Keep one REF and one HYP row for each chunk.",
      );
    }
    byId.set(id, { ...byId.get(id), [row.arm]: row });
  }
  const chunks = [...byId].map(([id, rows]): ScoredChunk => {
    const count = (column: string): number => (rows.ref && readNumber(rows.ref, column, Infinity)) ?? 0;
    const gtCritical = count("gt_ce");
    const [ref, hyp] = [armScore(rows.ref), armScore(rows.hyp)];
    const judged = ref.composite !== null && AXES.every((axis) => (ref[axis] === null) === (hyp[axis] === null));
    return { id, window: null, judged, gtCritical, gtInteractions: count("gt_int"), ref, hyp };
  });
  return chunks.sort((a, b) => a.id - b.id);
}
