import { bestPairs } from "../../captions/matching.ts";
import { parseCaption } from "../../captions/parse.ts";
import type { Span } from "../../captions/types.ts";
import type { Word } from "../../language/meaning.ts";
import type { CandidateJudgement, Item, Judge, Matching } from "../judgement.ts";
import { type Claims, MOST_MATCHED_ITEMS } from "./claims.ts";
import { entityFit, eventFit, timeFit, wordFit } from "./fit.ts";
import { proseClaims } from "./prose-claims.ts";
import { structuredClaims } from "./structured-claims.ts";

function readClaims(text: string, window: Span | null): Claims {
  const caption = parseCaption(text, window);
  return caption.form === "structured" ? structuredClaims(caption) : proseClaims(caption.text);
}

function match<T extends { item: Item }>(truth: T[], candidate: T[], fit: (a: T, b: T) => number): Matching {
  return {
    truth: truth.map((claim) => claim.item),
    candidate: candidate.map((claim) => claim.item),
    pairs: bestPairs(truth.slice(0, MOST_MATCHED_ITEMS), candidate.slice(0, MOST_MATCHED_ITEMS), fit),
  };
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function f1({ truth, candidate, pairs }: Matching): number {
  return truth.length + candidate.length === 0 ? 1 : (2 * pairs.length) / (truth.length + candidate.length);
}

function wordAgreement(truth: Word[], candidate: Word[]): number {
  const covered = (words: Word[], by: Word[]): number[] =>
    words.map((a) => by.slice(0, MOST_MATCHED_ITEMS).reduce((best, b) => Math.max(best, wordFit(a, b)), 0));
  return truth.length + candidate.length === 0 ? 1 : mean([...covered(truth, candidate), ...covered(candidate, truth)]);
}

function judgeCandidate(truth: Claims, candidate: Claims): CandidateJudgement {
  const entities = match(truth.entities, candidate.entities, entityFit);
  const events = match(truth.events, candidate.events, eventFit);
  const timings = events.pairs.map(([a, b]) => {
    const [when, otherWhen] = [events.truth[a]?.time, events.candidate[b]?.time];
    return when && otherWhen ? timeFit(when, otherWhen) : 1;
  });
  const timing = f1(events) * (timings.length > 0 ? mean(timings) : 1);
  const composite = mean([wordAgreement(truth.words, candidate.words), f1(entities), f1(entities), f1(events), timing]);
  const found = (name: string, { truth, candidate, pairs }: Matching): string =>
    `${pairs.length} of ${truth.length} ${name} found, ${candidate.length - pairs.length} unsupported`;
  return { composite, entities, events, reason: `${found("entities", entities)}; ${found("events", events)}.` };
}

/** Compares captions by their words' meanings. Deterministic, with no network and no model. */
export function createOfflineJudge(): Judge {
  return {
    name: "offline",
    version: "1",
    async judge(task, signal) {
      signal.throwIfAborted();
      const truth = readClaims(task.gt, task.window);
      const ref = judgeCandidate(truth, readClaims(task.ref, task.window));
      const hyp = task.hyp === task.ref ? ref : judgeCandidate(truth, readClaims(task.hyp, task.window));
      return { judgement: { ref, hyp } };
    },
    usage: () => null,
  };
}
