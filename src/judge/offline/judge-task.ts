import { parseCaption } from "../../captions/parse.ts";
import { readContent } from "../../captions/reply/content.ts";
import type { Caption, Span } from "../../captions/types.ts";
import { isForeign } from "../../language/readings.ts";
import { acrossForms } from "../across-forms.ts";
import type { CandidateJudgement, JudgeOutcome, JudgeTask, Matching } from "../judgement.ts";
import { shareLeftByTimes } from "../timing.ts";
import type { Claims } from "./claims.ts";
import { composite, countWrong, shareLeftByDetails } from "./composite.ts";
import { contradictions } from "./contradictions.ts";
import { matchClaims } from "./match.ts";
import { misstatements } from "./misstatements.ts";
import { proseClaims } from "./prose-claims.ts";
import { structuredClaims } from "./structured-claims.ts";

const UNKNOWN_WORDS_TOLERATED = 3;
const LANGUAGE_SAMPLE = 1000;
const CONTRADICTIONS_NAMED = 3;

function claimsOf(caption: Caption, window: Span | null): Claims {
  if (caption.form === "structured") return structuredClaims(caption);
  return proseClaims(readContent(caption.text, window).sentences);
}

function tally(name: string, { truth, candidate, pairs }: Matching): string {
  return `${pairs.length} of ${truth.length} ${name} found, ${candidate.length - pairs.length} unsupported`;
}

function judgeCandidate(truth: Claims, candidate: Claims, window: Span | null): CandidateJudgement {
  const { entities, events } = matchClaims(truth, candidate);
  const opposed = [...contradictions(truth.details, candidate.details), ...misstatements(truth, candidate)];
  const timed = shareLeftByTimes(events, window);
  const reason = [
    `${tally("entities", entities)}; ${tally("events", events)}.`,
    ...(opposed.length > 0
      ? [
          `Says ${opposed
            .slice(0, CONTRADICTIONS_NAMED)
            .map(({ text }) => text)
            .join("; ")}.`,
        ]
      : []),
    ...(timed < 1 ? ["Does not say when events happen."] : []),
  ].join(" ");
  const wrong = countWrong(truth, candidate, opposed);
  const score = composite(truth, candidate, entities, events) * timed * shareLeftByDetails(truth, candidate, wrong);
  return { composite: Number(score.toFixed(4)), entities, events, reason, contradictions: Number(wrong.toFixed(2)) };
}

/** Compares captions by their words' meanings. Deterministic, with no network and no model. */
export function judgeOffline(task: JudgeTask): JudgeOutcome {
  const gt = parseCaption(task.gt, task.window);
  // Both arms would score near 0, which would read as "unchanged".
  if (gt.form === "prose" && isForeign(gt.text.slice(0, LANGUAGE_SAMPLE), UNKNOWN_WORDS_TOLERATED)) {
    return { failure: "The ground truth is not in English, the only language that the offline judge reads." };
  }
  const truth = claimsOf(gt, task.window);
  const judgeText = (text: string): CandidateJudgement =>
    judgeCandidate(truth, claimsOf(parseCaption(text, task.window), task.window), task.window);
  const ref = judgeText(task.ref);
  const judgement = { ref, hyp: task.hyp === task.ref ? ref : judgeText(task.hyp) };
  return { judgement: task.acrossForms ? acrossForms(judgement, task) : judgement };
}
