// Writes the judge files and tables that NVIDIA's scripts would, so that they and their readers work on our runs.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { ARMS } from "../captions/types.ts";
import type { CandidateJudgement, Item, Judgement, Matching } from "../judge/judgement.ts";
import { readSmallText, writeJson, writeText } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { csvCell } from "../platform/table.ts";
import { countsOf, f1, type ScoredChunk } from "../score/chunk.ts";
import { sceneAxes } from "../score/totals.ts";
import { AXES, type Axes, type Measure } from "../score/types.ts";
import { isImported } from "./importer.ts";
import type { RunFolder, SceneFolder } from "./layout.ts";
import { CHUNK_COLUMNS, chunkFileName, SCENE_COLUMNS } from "./reference-format.ts";

const COLUMN_ORDER: Measure[] = [...AXES, "combined"];

function toLists({ truth, candidate, pairs }: Matching): Record<"tp" | "fp" | "fn", string[]> {
  const [matchedTruth, matchedCandidate] = [new Set(pairs.map(([a]) => a)), new Set(pairs.map(([, b]) => b))];
  const pick = (items: Item[], keep: (index: number) => boolean): string[] =>
    items.filter((_, index) => keep(index)).map(({ label }) => label);
  return {
    tp: pick(truth, (index) => matchedTruth.has(index)),
    fp: pick(candidate, (index) => !matchedCandidate.has(index)),
    fn: pick(truth, (index) => !matchedTruth.has(index)),
  };
}

function fromCandidate({ composite, entities, events, reason }: CandidateJudgement): object {
  const { tp, fp, fn } = countsOf(entities);
  return {
    entities_recall: tp + fn === 0 ? 1 : tp / (tp + fn),
    entities_precision_no_hallucination: tp + fp === 0 ? 1 : tp / (tp + fp),
    events_actions: f1(countsOf(events)),
    composite,
    entity_matches: toLists(entities),
    event_matches: toLists(events),
    rationale: reason,
  };
}

/** Writes `chunk_NNN.json`, unless the scripts wrote one: only ours hold a hash of the captions. */
export function exportJudgement(
  folder: string,
  judge: string,
  judged: { chunk: number; captions: string },
  { ref, hyp }: Judgement,
): void {
  const path = join(folder, chunkFileName(judged.chunk));
  if (existsSync(path) && !readSmallText(path).includes('"_captions_hash"')) return;
  const file = {
    chunk_id: judged.chunk,
    ref_vs_gt: fromCandidate(ref),
    hyp_vs_gt: fromCandidate(hyp),
    winner: ["ref", "tie", "hyp"][Math.sign(hyp.composite - ref.composite) + 1],
    _judge_id: judge,
    _chunk_id: judged.chunk,
    _captions_hash: judged.captions,
  };
  writeJson(path, file, { fsync: false });
}

/** As the scripts write a number: its shortest form, but always with a decimal point. */
function scoreCell(value: number | null, scale = 1e4): string {
  if (value === null) return "";
  const rounded = Math.round(value * scale) / scale;
  return Number.isInteger(rounded) ? `${rounded}.0` : `${rounded}`;
}

function scoreCells(axes: Axes, compositeScale: number): string {
  const others = [axes.entityF1, axes.eventF1, axes.criticalEventF1, axes.interactionF1, axes.combined];
  return `${scoreCell(axes.composite, compositeScale)},${others.map((value) => scoreCell(value)).join()}`;
}

export interface Table {
  path: string;
  content: string;
}

/** `scores.csv` and `summary.csv`, with rows for each judge. Only the judge's name can need quoting. */
export function scoreTables(scene: SceneFolder, judges: { name: string; chunks: ScoredChunk[] }[]): Table[] {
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
  return [
    { path: scene.scoresCsv, content: `${chunkLines.join("\r\n")}\r\n` },
    { path: scene.summaryCsv, content: `${sceneLines.join("\r\n")}\r\n` },
  ];
}

function exportedFiles(run: RunFolder): {
  record: string;
  exported: string;
  hashOf(path: string, content: string): string;
} {
  const record = run.extraFile("exported.txt");
  const exported = existsSync(record) ? readSmallText(record) : "";
  return { record, exported, hashOf: (path, content) => `${contentKey(relative(run.path, path), content)}\n` };
}

/** Removes a table, unless someone else wrote or edited it. */
export function removeExported(run: RunFolder, path: string): void {
  const { exported, hashOf } = exportedFiles(run);
  if (existsSync(path) && exported.includes(hashOf(path, readFileSync(path, "utf8")))) rmSync(path);
}

/**
 * Brings the tables up to date, and returns whether all are. A file that we did not write is first copied to
 * `replaced/`. In an imported folder it is left alone, unless `rewrite` is set.
 */
export function exportTables(run: RunFolder, tables: Table[], rewrite: boolean): boolean {
  const { record, exported, hashOf } = exportedFiles(run);
  const outdated = tables.flatMap(({ path, content }) => {
    const old = existsSync(path) ? readFileSync(path) : null;
    const foreign = old && !exported.includes(hashOf(path, String(old))) ? old : null;
    return String(old) === content ? [] : { path, content, foreign };
  });
  const due = rewrite || !isImported(run) ? outdated : outdated.filter(({ foreign }) => !foreign);
  if (due.length > 0)
    writeText(record, exported + due.map(({ path, content }) => hashOf(path, content)).join(""), { fsync: false });
  const copies = join(run.path, "replaced", String(Date.now()));
  for (const { path, content, foreign } of due) {
    if (foreign) writeText(join(copies, relative(run.path, path)), foreign);
    writeText(path, content, { fsync: false });
  }
  return due.length === outdated.length;
}
