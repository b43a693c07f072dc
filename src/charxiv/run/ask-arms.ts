import type { ArmName } from "../../captions/types.ts";
import type { JobContext } from "../../core/job.ts";
import { sum } from "../../platform/arithmetic.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { ChartQuestion, ChartSet } from "../types.ts";
import { askQuestions, type ChartServer } from "./ask.ts";
import type { ChartRun } from "./chart-run.ts";
import type { Subjects } from "./subjects.ts";

export async function findImages(set: ChartSet, questions: ChartQuestion[]): Promise<Map<number, string>> {
  const images = await set.images();
  const missing = [...new Set(questions.map(({ chart }) => chart.id))].filter((id) => !images.has(id));
  if (missing.length === 0) return images;
  throw new UserError(
    `${set.path} lacks the images of ${missing.length} charts, such as images/${missing[0]}.jpg.`,
    `Unpack CharXiv's images.zip into images/, or leave out ${nameOption("data")} to download the charts.`,
  );
}

function recordServer(check: ChartRun, arm: ArmName, server: ChartServer, hasAnswers: boolean): void {
  const { models, simulated } = check.read();
  if (hasAnswers && models[arm] !== server.model) {
    const cause = `The answers kept in ${check.parent.name} are from ${models[arm]}, but the server now runs ${server.model}.`;
    throw new UserError(cause, `Give a new ${nameOption("desc")} to start afresh.`);
  }
  check.update({ models: { ...models, [arm]: server.model }, simulated: simulated || server.simulated });
}

/** Asks each arm what it has not answered yet. */
export async function askWhatIsLeft(
  check: ChartRun,
  subjects: Subjects,
  all: ChartQuestion[],
  images: Map<number, string>,
  job: JobContext,
): Promise<void> {
  const kept = { ref: check.responses("ref", all), hyp: check.responses("hyp", all) };
  const run = check.parent.name;
  const keptCount = sum(subjects.arms.map((arm) => kept[arm].size));
  if (keptCount > 0) job.emit({ type: "step", stage: "charxiv", message: `Keeping ${keptCount} answers of ${run}` });
  const open = subjects.arms.filter((arm) => kept[arm].size < all.length);
  if (open.length === 0) return;
  async function ask(arm: ArmName, server: ChartServer, armJob: JobContext): Promise<void> {
    const [answered, questions] = [kept[arm].size, all.filter(({ key }) => !kept[arm].has(key))];
    recordServer(check, arm, server, answered > 0);
    const name = subjects.arms.length > 1 ? arm.toUpperCase() : server.model;
    const keep = (question: ChartQuestion, response: string): void => check.keepResponse(arm, question, response);
    await askQuestions(server, { answered, questions, name, run, images, keep }, armJob);
  }
  await subjects.withServers(open, ask, job);
}
