import { entityLabel, eventLabel, withNames } from "../captions/labels.ts";
import type { Pair } from "../captions/matching.ts";
import { parseCaption } from "../captions/parse.ts";
import { readContent } from "../captions/reply/content.ts";
import type { ArmName, Caption } from "../captions/types.ts";
import { says } from "../incidents/phrase.ts";
import { stemOf } from "../language/lemmas.ts";
import { readingsOf } from "../language/readings.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { FUNCTION_WORDS, isEmptyWord } from "../language/word-classes.ts";
import type { CandidateJudgement, Item, Judgement, JudgeTask, Matching } from "./judgement.ts";
import { endsBefore, inOrder, type Precedes } from "./timing.ts";

// A record files under SCENE, attributes and CRITICAL_EVENTS what prose tells as things and events, and prose tells
// once what a record lists again. Neither is a fault, so when the arms differ in form neither counts.

const MOST_SENTENCES = 200;

/** "The video shows" says nothing that a record could hold. */
function stems(text: string): string[] {
  return splitWords(text).flatMap((form) =>
    isMark(form) || FUNCTION_WORDS.has(form) || readingsOf(form).some(({ word }) => isEmptyWord(word))
      ? []
      : stemOf(form),
  );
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

/** A record's item in words. A timeline line and its critical event tell the same thing, so either's words will do. */
function wordingsOf({ label, time }: Item, gt: Caption): string[] {
  const [first = ""] = label.split(" ");
  const named = label.replace(/\w+/g, (word) => gt.entities.find(({ id }) => id === word)?.subtype ?? word);
  const incidents = gt.criticalEvents.filter(
    (incident) => time && incident.participants.includes(first) && incident.time?.start === time.start,
  );
  return [named, ...incidents.map(({ description }) => description)];
}

/** What the other form plainly says counts as found, wherever it is filed and however the parser took it. */
function withRestated({ truth, candidate, pairs }: Matching, gt: Caption, sentences: string[]): Matching {
  const all = { truth, candidate: [...candidate], pairs: [...pairs] };
  for (const [row, item] of truth.entries()) {
    if (pairs.some(([paired]) => paired === row)) continue;
    const label = sentences.find((sentence) => wordingsOf(item, gt).some((wording) => says(sentence, wording)));
    if (label) all.pairs.push([row, all.candidate.push({ label }) - 1]);
  }
  return all;
}

/** One actor's deeds keep the order of the record's times, from one sentence to the next. */
function inRecordOrder({ truth, candidate, pairs }: Matching, sentences: string[]): Matching {
  const places = candidate.map(({ label }) => sentences.flatMap((text, at) => (text.includes(label) ? at : [])));
  const inTruth: Precedes = (first, second) => {
    const [a, b] = [truth[first], truth[second]];
    return Boolean(a?.time && b?.time && a.label.split(" ")[0] === b.label.split(" ")[0] && endsBefore(a.time, b.time));
  };
  const inProse: Precedes = (first, second) => (places[first]?.at(-1) ?? Infinity) < (places[second]?.[0] ?? -1);
  return { truth, candidate, pairs: inOrder(pairs, inTruth, inProse) };
}

function isSaidIn(label: string, text: string): boolean {
  const known = new Set(stems(text));
  return stems(label).every((stem) => known.has(stem));
}

/** What a record says outside its timeline. */
function settingOf({ scene, entities, criticalEvents }: Caption): string[] {
  const inView = [...Object.values(scene), ...entities.map(entityLabel)].join(". ");
  return [inView, ...criticalEvents.map(({ description }) => description)];
}

function statementsOf(caption: Caption): string[] {
  const all =
    caption.form === "prose"
      ? readContent(caption.text).sentences.map(({ text }) => text)
      : [...settingOf(caption), ...caption.events.map((event) => withNames(eventLabel(event), caption.entities))];
  return all.slice(0, MOST_SENTENCES);
}

function onSharedMeasures(judged: CandidateJudgement, gt: Caption, caption: Caption): CandidateJudgement {
  const statements = gt.form === "prose" ? statementsOf(gt) : settingOf(gt);
  const sentences = gt.form === caption.form ? [] : statementsOf(caption);
  const entities = narrowed(withRestated(judged.entities, gt, sentences), {
    truth: () => true,
    candidate: ({ label }) => !isSaidIn(label, gt.text),
  });
  const all = inRecordOrder(withRestated(judged.events, gt, sentences), sentences);
  statements.push(...all.candidate.slice(judged.events.candidate.length).map(({ label }) => label));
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
  const narrow = (arm: ArmName): CandidateJudgement =>
    onSharedMeasures(judgement[arm], gt, parseCaption(task[arm], task.window));
  return { ...judgement, ref: narrow("ref"), hyp: narrow("hyp"), acrossForms: true };
}
