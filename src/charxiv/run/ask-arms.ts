import type { ArmName } from "../../captions/types.ts";
import type { JobContext } from "../../core/job.ts";
import { sum } from "../../platform/arithmetic.ts";
import { UserError } from "../../platform/errors.ts";
import { redact } from "../../platform/secrets.ts";
import type { Sighting } from "../../results/records.ts";
import { nameOption } from "../../spec/naming.ts";
import { refuseUnlike } from "../../workers/likeness.ts";
import type { ChartQuestion, ChartSet } from "../types.ts";
import { askQuestions, type ChartServer, tokensOf } from "./ask.ts";
import type { ChartRun } from "./chart-run.ts";
import type { Share, Subjects } from "./subjects.ts";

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
    throw new UserError(cause, `To start afresh, delete that check, or give a new ${nameOption("desc")}.`);
  }
  check.update({ models: { ...models, [arm]: server.model }, simulated: simulated || server.simulated });
}

/** A chart's questions stay together, for the server's prefix cache. */
function partOf(questions: ChartQuestion[], { index, count }: Share): ChartQuestion[] {
  const charts = [...new Set(questions.map(({ chart }) => chart.id))];
  const own = new Set(charts.filter((_, at) => at % count === index));
  return questions.filter(({ chart }) => own.has(chart.id));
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
  // A kept answer may be from another member than the one that the other arm would now get.
  for (const { key } of subjects.members?.length ? all : [])
    if (!kept.ref.has(key) || !kept.hyp.has(key)) for (const arm of subjects.arms) kept[arm].delete(key);
  const run = check.parent.name;
  const keptCount = sum(subjects.arms.map((arm) => kept[arm].size));
  if (keptCount > 0) job.emit({ type: "step", stage: "charxiv", message: `Keeping ${keptCount} answers of ${run}` });
  const open = subjects.arms.filter((arm) => kept[arm].size < all.length);
  if (open.length === 0) return;
  check.update({ gaps: { ...check.read().gaps, ...Object.fromEntries(open.map((arm) => [arm, []])) } });
  const seen = { ref: new Map<string, Sighting>(), hyp: new Map<string, Sighting>() };
  async function admit(arm: ArmName, server: ChartServer, { signal }: JobContext): Promise<void> {
    const { member, model } = server;
    if (!member || seen[arm].has(member) || !all[0]) return;
    const own = { member, model, version: null, inputTokens: await tokensOf(all[0], server, images, signal) };
    for (const other of seen[arm].values()) refuseUnlike(arm.toUpperCase(), other, own);
    seen[arm].set(member, own);
  }
  async function ask(arm: ArmName, server: ChartServer, armJob: JobContext, share?: Share): Promise<void> {
    const left = all.filter(({ key }) => !kept[arm].has(key));
    const [answered, questions] = share ? [0, partOf(left, share)] : [kept[arm].size, left];
    recordServer(check, arm, server, kept[arm].size > 0);
    await admit(arm, server, armJob);
    const name = subjects.arms.length > 1 ? arm.toUpperCase() : server.model;
    const keep = (question: ChartQuestion, response: string): void => check.keepResponse(arm, question, response);
    const noteGap = (cause: string): void => {
      const { gaps } = check.read();
      check.update({ gaps: { ...gaps, [arm]: [...(gaps[arm] ?? []), redact(cause)] } });
    };
    await askQuestions(server, { answered, questions, name, run, images, keep, noteGap }, armJob);
  }
  await subjects.withServers(open, ask, job, all.length - kept.hyp.size);
}
