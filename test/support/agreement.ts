import { readFileSync } from "node:fs";
import type { Matching } from "../../src/judge/judgement.ts";
import { judgeOffline } from "../../src/judge/offline/judge-task.ts";
import { stemOf } from "../../src/language/lemmas.ts";
import { FUNCTION_WORDS } from "../../src/language/word-classes.ts";
import { contentKey } from "../../src/platform/hash.ts";
import { sharedData } from "./harness.ts";

export type Half = "tuning" | "held out";

export function readLines(...path: string[]) {
  const lines = readFileSync(sharedData(...path), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Groups are split by a hash of their name. Only the tuning half may guide a change. */
function halfOf(group: string): Half {
  return Number.parseInt(contentKey(group).charAt(0), 16) % 2 === 0 ? "tuning" : "held out";
}

export function contentStems(text: string) {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).filter((form) => !FUNCTION_WORDS.has(form)).map(stemOf);
}

export function mean(values: number[]) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function pearson(xs: number[], ys: number[]) {
  const [xMean, yMean] = [mean(xs), mean(ys)];
  const [dx, dy] = [xs.map((x) => x - xMean), ys.map((y) => y - yMean)];
  const dot = (a: number[], b: number[]) => mean(a.map((value, index) => value * b[index]!));
  return dot(dx, dy) / Math.sqrt(dot(dx, dx) * dot(dy, dy));
}

function f1({ truth, candidate, pairs }: Matching) {
  return truth.length + candidate.length === 0 ? 1 : (2 * pairs.length) / (truth.length + candidate.length);
}

/** The offline judge's view of one caption, with the figures that follow from it. */
export async function judged(gt: string, caption: string) {
  const task = { chunkId: 0, window: null, gt, ref: caption, hyp: caption, context: "", repeat: 1 };
  const outcome = judgeOffline(task);
  if (!("judgement" in outcome)) throw new Error(outcome.failure);
  const { composite, entities, events } = outcome.judgement.hyp;
  const claimed = entities.candidate.length + events.candidate.length;
  return {
    ...outcome.judgement.hyp,
    entityF1: f1(entities),
    eventF1: f1(events),
    precision: claimed === 0 ? 0 : (entities.pairs.length + events.pairs.length) / claimed,
    combined: mean([composite, f1(entities), f1(events)]),
  };
}

/** The baseline: the share of content stems that two texts have in common. */
export function stemOverlap(gt: string, caption: string) {
  const [told, claimed] = [gt, caption].map((text) => new Set(contentStems(text))) as [Set<string>, Set<string>];
  const common = [...claimed].filter((stem) => told.has(stem)).length;
  return { precision: common / (claimed.size || 1), combined: (2 * common) / (told.size + claimed.size) };
}

type Figures = Record<"precision" | "combined", number>;

/** Pearson's correlation between people's ratings and one of the judge's figures. */
export async function agreement(
  set: string,
  figure: keyof Figures,
  half: Half,
  score: (gt: string, caption: string) => Figures | Promise<Figures> = judged,
) {
  const rows = readLines("agreement", set, "scores.jsonl").filter((row) => halfOf(row.group) === half);
  const results = await Promise.all(rows.map((row) => score(row.gt, row.caption)));
  return pearson(
    rows.map((row) => row.score),
    results.map((result) => result[figure]),
  );
}
