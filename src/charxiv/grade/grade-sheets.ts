import { unwrap } from "../../captions/reply/unwrap.ts";
import type { JobContext } from "../../core/job.ts";
import { everyCallFailed } from "../../models/queue.ts";
import type { Model } from "../../models/types.ts";
import type { AnswerSheet, ChartQuestion, Grade } from "../types.ts";
import { BATCH_SIZE, gradeBatch, type Submission } from "./model-grader.ts";
import { gradeByRules } from "./rules.ts";

/** A response is graded once, whichever arms gave it. */
interface Pending extends Submission {
  sheets: AnswerSheet[];
}

function record({ question, sheets }: Pending, grade: Grade): void {
  for (const sheet of sheets) sheet.grades.set(question.key, grade);
}

/** Sorted by content, so that nothing tells the judge which arm is the change. */
function distinctResponses(question: ChartQuestion, sheets: AnswerSheet[]): Pending[] {
  const given = sheets.map(({ responses }) => responses.get(question.key));
  const answers = given.map((response) => (response === undefined ? undefined : unwrap(response).text));
  return [...new Set(answers.filter((answer) => answer !== undefined))]
    .sort()
    .map((response) => ({ question, response, sheets: sheets.filter((_, index) => answers[index] === response) }));
}

function inBatches(pending: Pending[]): Pending[][] {
  const batches: Pending[][] = [];
  const filling = new Map<string, Pending[]>();
  for (const item of pending) {
    const batch = filling.get(item.question.rubric) ?? [];
    if (batch.push(item) === 1) batches.push(batch);
    filling.set(item.question.rubric, batch.length < BATCH_SIZE ? batch : []);
  }
  return batches;
}

async function askJudge(model: Model, pending: Pending[], job: JobContext): Promise<void> {
  const failures: string[] = [];
  let done = 0;
  const gradeOne = async (batch: Pending[]): Promise<void> => {
    const grades = await gradeBatch(model, batch, job.signal);
    for (const [index, item] of batch.entries()) {
      if (typeof grades === "string") failures.push(grades);
      record(item, (typeof grades !== "string" && grades[index]) || { outcome: "failed", extracted: "" });
    }
    done += batch.length;
    job.emit({ type: "step", stage: "charxiv", message: "Grading", done, total: pending.length });
  };
  await Promise.all(inBatches(pending).map(gradeOne));
  if (failures[0] && failures.length === pending.length) throw everyCallFailed(failures[0]);
  if (failures.length > 0) {
    job.emit({
      type: "warning",
      message: `The judge failed on ${failures.length} of ${pending.length} answers. ${failures[0]}`,
    });
  }
}

/** Gives every question a grade in each sheet: by the rules where they are sure, and else by the model, if any. */
export async function gradeSheets(
  questions: ChartQuestion[],
  sheets: AnswerSheet[],
  model: Model | null,
  job: JobContext,
): Promise<void> {
  const undecided: Pending[] = [];
  for (const question of questions) {
    for (const { grades } of sheets) grades.set(question.key, { outcome: "failed", extracted: "" });
    for (const item of distinctResponses(question, sheets)) {
      const grade = gradeByRules(question, item.response);
      record(item, grade ?? { outcome: "ungraded", extracted: "" });
      if (!grade) undecided.push(item);
    }
  }
  if (model) await askJudge(model, undecided, job);
}
