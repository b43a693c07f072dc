import type { Pair } from "../captions/matching.ts";
import { parseCaption } from "../captions/parse.ts";
import { readContent } from "../captions/reply/content.ts";
import type { Caption } from "../captions/types.ts";
import { stemOf } from "../language/lemmas.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { FUNCTION_WORDS } from "../language/word-classes.ts";
import type { CandidateJudgement, Item, Judgement, JudgeTask, Matching } from "./judgement.ts";

// A record files under SCENE, attributes and CRITICAL_EVENTS what prose tells as things and events, and prose tells
// once what a record lists again. Neither is a fault, so when the arms differ in form neither counts.

function stems(text: string): string[] {
  return splitWords(text).flatMap((form) => (isMark(form) || FUNCTION_WORDS.has(form) ? [] : stemOf(form)));
}

/** Keeps the paired items, and those others that `counts`. */
function narrowed(
  { truth, candidate, pairs }: Matching,
  counts: Record<"truth" | "candidate", (item: Item) => boolean>,
): Matching {
  const kept = (items: Item[], side: 0 | 1, test: (item: Item) => boolean): number[] =>
    items.flatMap((item, at) => (pairs.some((pair) => pair[side] === at) || test(item) ? at : []));
  const [rows, columns] = [kept(truth, 0, counts.truth), kept(candidate, 1, counts.candidate)];
  return {
    truth: truth.filter((_, at) => rows.includes(at)),
    candidate: candidate.filter((_, at) => columns.includes(at)),
    pairs: pairs.map(([row, column]): Pair => [rows.indexOf(row), columns.indexOf(column)]),
  };
}

function f1({ truth, candidate, pairs }: Matching): number {
  return truth.length + candidate.length === 0 ? 1 : (2 * pairs.length) / (truth.length + candidate.length);
}

/** A record's timeline line and its critical event tell the same thing, so prose may use the words of either. */
function withIncidentsPaired(events: Matching, gt: Caption): Matching {
  const pairs = [...events.pairs];
  for (const { description, participants, time } of gt.criticalEvents) {
    const isFree = (side: 0 | 1, at: number): boolean => !pairs.some((pair) => pair[side] === at);
    const row = events.truth.findIndex(
      (item, at) =>
        isFree(0, at) && participants.includes(item.label.split(" ")[0] ?? "") && item.time?.start === time?.start,
    );
    const column = events.candidate.findIndex(({ label }, at) => isFree(1, at) && isSaidIn(label, description));
    if (row >= 0 && column >= 0) pairs.push([row, column]);
  }
  return { ...events, pairs };
}

function isSaidIn(label: string, text: string): boolean {
  const known = new Set(stems(text));
  return stems(label).every((stem) => known.has(stem));
}

function onSharedMeasures(judged: CandidateJudgement, gt: Caption): CandidateJudgement {
  const statements =
    gt.form === "prose"
      ? readContent(gt.text).sentences.map(({ text }) => text)
      : [...Object.values(gt.scene), ...gt.criticalEvents.map(({ description }) => description)];
  const entities = narrowed(judged.entities, {
    truth: () => true,
    candidate: ({ label }) => !isSaidIn(label, gt.text),
  });
  const all = withIncidentsPaired(judged.events, gt);
  const found = (side: 0 | 1, items: Item[]): string[] => all.pairs.flatMap((pair) => items[pair[side]]?.label ?? []);
  const events = narrowed(all, {
    truth: ({ label }) => !found(0, all.truth).includes(label),
    candidate: ({ label }) =>
      !found(1, all.candidate).includes(label) && !statements.some((text) => isSaidIn(label, text)),
  });
  return { ...judged, entities, events, composite: Number(((f1(entities) + f1(events)) / 2).toFixed(4)) };
}

/** Either judge's answer, narrowed to what a record and prose can both say. Scene fields and timing are left out. */
export function acrossForms(judgement: Judgement, task: JudgeTask): Judgement {
  const gt = parseCaption(task.gt, task.window);
  const [ref, hyp] = [onSharedMeasures(judgement.ref, gt), onSharedMeasures(judgement.hyp, gt)];
  return { ...judgement, ref, hyp, acrossForms: true };
}
