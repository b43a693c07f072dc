import { existsSync } from "node:fs";
import { ARMS, type ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { readText, writeDerived } from "../platform/files.ts";
import { type CsvRow, csvCell, readCsv } from "../platform/table.ts";
import { type ArmScore, combine, NO_COUNTS, type ScoredChunk } from "../score/chunk.ts";
import { perMeasure, sceneAxes } from "../score/totals.ts";
import { AXES, type Axes, type Measure } from "../score/types.ts";
import type { SceneFolder } from "./layout.ts";

const COLUMN_ORDER: Measure[] = [...AXES, "combined"];
const CHUNK_COLUMNS: Record<Measure, string> = {
  composite: "judge_composite",
  entityF1: "entity_f1",
  eventF1: "event_f1",
  criticalEventF1: "critical_event_f1",
  interactionF1: "interaction_f1",
  combined: "combined_score_0_1",
};
const SCENE_COLUMNS: Record<Measure, string> = {
  composite: "judge_composite_mean",
  entityF1: "entity_f1_macro",
  eventF1: "event_f1_macro",
  criticalEventF1: "critical_event_f1_macro",
  interactionF1: "interaction_f1_macro",
  combined: "combined_score_macro_0_1",
};

/** The reference's style: the shortest form, but with a point. */
function scoreCell(value: number | null, scale = 1e4): string {
  if (value === null) return "";
  const rounded = Math.round(value * scale) / scale;
  return Number.isInteger(rounded) ? `${rounded}.0` : `${rounded}`;
}

function scoreCells(axes: Axes, compositeScale: number): string {
  const others = [axes.entityF1, axes.eventF1, axes.criticalEventF1, axes.interactionF1, axes.combined];
  return `${scoreCell(axes.composite, compositeScale)},${others.map((value) => scoreCell(value)).join()}`;
}

/** Writes `scores.csv` and `summary.csv`, with rows for each judge. Only the judge's name can need quoting. */
export function writeScoreTables(scene: SceneFolder, judges: { name: string; chunks: ScoredChunk[] }[]): void {
  const names = (columns: Record<Measure, string>): string => COLUMN_ORDER.map((measure) => columns[measure]).join();
  const chunkLines = [`judge,chunk_id,candidate,${names(CHUNK_COLUMNS)},gt_ce,gt_int`];
  const sceneLines = [`judge,candidate,${names(SCENE_COLUMNS)}`];
  for (const { name, chunks } of judges.filter((judge) => judge.chunks.length > 0)) {
    const judge = csvCell(name);
    for (const { id, ref, hyp, gtCritical, gtInteractions } of chunks) {
      chunkLines.push(
        `${judge},${id},REF,${scoreCells(ref, 1e6)},${gtCritical},${gtInteractions}`,
        `${judge},${id},HYP,${scoreCells(hyp, 1e6)},${gtCritical},${gtInteractions}`,
      );
    }
    for (const arm of ARMS) sceneLines.push(`${judge},${arm.toUpperCase()},${scoreCells(sceneAxes(chunks, arm), 1e3)}`);
  }
  writeDerived(scene.scoresCsv, `${chunkLines.join("\r\n")}\r\n`);
  writeDerived(scene.summaryCsv, `${sceneLines.join("\r\n")}\r\n`);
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

function armScore(row: ArmRow | undefined, gtCritical: number): ArmScore {
  const axes = row ? readAxes(row, CHUNK_COLUMNS) : perMeasure(() => null);
  // The table has only the F1, which is as near as it comes to the share of critical events caught.
  const missedCritical = gtCritical * (1 - (axes.criticalEventF1 ?? 1));
  const unknown = {
    entities: NO_COUNTS,
    events: NO_COUNTS,
    falseAlarms: 0,
    collapse: null,
    collapsed: 0,
    unreadable: 0,
  };
  return { ...axes, combined: combine(axes), missedCritical, ...unknown };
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
    const [ref, hyp] = [armScore(rows.ref, gtCritical), armScore(rows.hyp, gtCritical)];
    const judged = ref.composite !== null && AXES.every((axis) => (ref[axis] === null) === (hyp[axis] === null));
    return { id, window: null, judged, gtCritical, gtInteractions: count("gt_int"), ref, hyp };
  });
  return chunks.sort((a, b) => a.id - b.id);
}
