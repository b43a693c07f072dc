import { meaningOf, type Word } from "../../language/meaning.ts";
import { supportFrom } from "../../language/support.ts";
import { mean, sum } from "../../platform/arithmetic.ts";
import type { Matching } from "../judgement.ts";
import type { Claims } from "./claims.ts";
import { type Contradiction, countParticulars } from "./contradictions.ts";
import { keepsSomeTrait, keepsTarget, timeFit } from "./fit.ts";
import { disorder } from "./storyline.ts";

/** What the ground truth mentions again and again is what the footage is about. */
const SALIENCE_POWER = 1.5;
const MOST_MENTIONS = 4;
const ADJECTIVE_WEIGHT = 0.5;
/** Leaning to precision keeps guesses from paying. */
const RECALL_WEIGHT = 0.5;
/** What an entity is worth when none of its attributes is right, and an event without its target. */
const KIND_ALONE = 0.5;
const CONTRADICTION_COST = 0.5;
const PARTICULARS_WEIGHT = 0.4;

/** How much of what the words say is also said by `others`. Rare words count most. */
function coverage(mentions: Map<Word, number>, others: Iterable<Word>, salience: number): number {
  const support = supportFrom(others);
  let [covered, total] = [0, 0];
  for (const [word, count] of mentions) {
    const worth = Math.sqrt(meaningOf(word).rarity) * (word.startsWith("a") ? ADJECTIVE_WEIGHT : 1);
    const weight = worth * Math.min(count, MOST_MENTIONS) ** salience;
    covered += weight * support(word) ** 2;
    total += weight;
  }
  return total === 0 ? 0 : covered / total;
}

function countWords(words: Word[]): Map<Word, number> {
  const counts = new Map<Word, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function wordAgreement(truth: Word[], candidate: Word[]): number {
  if (truth.length + candidate.length === 0) return 1;
  const [told, claimed] = [countWords(truth), countWords(candidate)];
  const [recall, precision] = [coverage(told, claimed.keys(), SALIENCE_POWER), coverage(claimed, told.keys(), 0)];
  return recall === 0 ? 0 : ((1 + RECALL_WEIGHT) * recall * precision) / (recall + RECALL_WEIGHT * precision);
}

/** Unrelated texts share some words, and faithful ones do not share all. This spreads the range between. */
function spread(share: number): number {
  return share ** 2 / (share ** 2 + (1 - share) ** 2);
}

/** F1 with each pair worth what `worth` gives it. */
function f1({ truth, candidate, pairs }: Matching, worth: (a: number, b: number) => number = () => 1): number {
  const items = truth.length + candidate.length;
  return items === 0 ? 1 : (2 * pairs.reduce((sum, [a, b]) => sum + worth(a, b), 0)) / items;
}

/** Structured captions are marked as the rubric says. Prose has no scene fields or times, so its words are compared. */
export function composite(truth: Claims, candidate: Claims, entities: Matching, events: Matching): number {
  const allWords = ({ words, scene }: Claims): Word[] => [...words, ...(scene ?? [])];
  const parts =
    truth.scene && candidate.scene
      ? [
          wordAgreement(truth.scene, candidate.scene),
          wordAgreement(truth.words, candidate.words),
          f1(entities, (a, b) => (keepsSomeTrait(truth.entities[a], candidate.entities[b]) ? 1 : KIND_ALONE)),
          f1(events, (a, b) => (keepsTarget(truth.events[a], candidate.events[b]) ? 1 : KIND_ALONE)),
          f1(events, (a, b) => timeFit(events.truth[a]?.time, events.candidate[b]?.time)),
        ]
      : [spread(wordAgreement(allWords(truth), allWords(candidate)))];
  return mean(parts);
}

/**
 * A wrong word is one among many, yet it misleads more than a missing one, so each takes a share of the whole. Colours
 * and numbers that are right count too, or else it would pay to give none.
 */
export function shareLeftByDetails(truth: Claims, candidate: Claims, wrong: number): number {
  const { told, kept } =
    truth.scene || candidate.scene ? { told: 0, kept: 0 } : countParticulars(truth.details, candidate.details);
  const missing = 1 - Math.sqrt((kept + 1) / (told + 1));
  return (1 - PARTICULARS_WEIGHT * missing) / (1 + CONTRADICTION_COST * wrong);
}

/** A story out of order counts as the number of contradictions that would cost the same share. */
export function countWrong(truth: Claims, candidate: Claims, opposed: Contradiction[]): number {
  const misplaced = truth.isNarrative ? disorder(truth.storyline, candidate.storyline) : 0;
  return sum(opposed.map(({ sureness }) => sureness)) + misplaced / (1 - misplaced) / CONTRADICTION_COST;
}
