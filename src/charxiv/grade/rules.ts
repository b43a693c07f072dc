import { templateFor } from "../templates.ts";
import type { ChartQuestion, Grade } from "../types.ts";
import { COMPARISONS } from "./compare.ts";
import { finalAnswers, unwrapped } from "./final-answer.ts";
import { readNumber, spelling } from "./notation.ts";

const NOT_APPLICABLE = /^(?:not applicable|n\/a)$/i;
const DENIAL = /\b(?:no|not|none)\b|n't/i;
const LONGEST_RESPONSE = 20_000;

function decide(question: ChartQuestion, truth: string, given: string, response: string): boolean | null {
  if (NOT_APPLICABLE.test(given)) return NOT_APPLICABLE.test(truth);
  if (NOT_APPLICABLE.test(truth)) {
    // Any wording that says the thing is absent earns the point, so only a number, a yes or a no is surely wrong.
    if (question.rubric === "bool" && /^(?:yes|no)$/i.test(given)) return false;
    return readNumber(given) !== null && !DENIAL.test(response) ? false : null;
  }
  return spelling(given) === spelling(truth) || COMPARISONS[question.rubric](given, truth, question.text);
}

/** The grade where the official rubric leaves no doubt, and otherwise null. */
export function gradeByRules(question: ChartQuestion, response: string): Grade | null {
  if (question.answer === null || response.length > LONGEST_RESPONSE) return null;
  const truth = unwrapped(question.answer);
  const whole = unwrapped(response);
  if (whole === "") return { outcome: "wrong", extracted: "" };
  if (spelling(whole) === spelling(truth)) return { outcome: "right", extracted: whole };

  const opening = question.rubric === "bool" ? /^(yes|no)[,.]/i.exec(whole)?.[1] : undefined;
  const stated = finalAnswers(response, question.qid === null ? null : templateFor(question.qid).cue);
  const answers = opening && !/\banswer\b/i.test(response) ? [whole] : stated;
  const verdicts = new Set(answers.map((given) => decide(question, truth, given, response)));
  const [verdict = null] = verdicts;
  if (verdict === null || verdicts.size > 1) return null;
  return {
    outcome: verdict ? "right" : "wrong",
    extracted: answers[0] === whole ? (opening ?? whole) : (answers[0] ?? ""),
  };
}
