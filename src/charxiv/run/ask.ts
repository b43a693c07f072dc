import type { JobContext } from "../../core/job.ts";
import type { Endpoint } from "../../models/endpoint.ts";
import { chatClient } from "../../models/openai.ts";
import { CallQueue } from "../../models/queue.ts";
import { withoutThinking } from "../../models/reply.ts";
import { CallError } from "../../models/transport.ts";
import { UserError } from "../../platform/errors.ts";
import { redactCaption } from "../../platform/secrets.ts";
import { nameOption } from "../../spec/naming.ts";
import { imageUrl } from "../data/image-url.ts";
import { gradeByRules } from "../grade/rules.ts";
import type { ChartQuestion } from "../types.ts";

const OUT_OF_TOKENS = "The response was empty, because reasoning used up the token limit that this check sets.";
const CUT_OFF = "The response was cut off at the token limit, before its answer.";

export interface ChartServer {
  endpoint: Endpoint;
  model: string;
  /** Request fields that belong to the configuration under test. */
  fields: Record<string, unknown>;
  /** Fields that are left out if the server refuses them. */
  preferred: Record<string, unknown>;
  workers: number;
  simulated: boolean;
  /** Set for a member of a pool whose settings cannot be seen. */
  member?: string;
}

export interface Asking {
  /** "REF", "HYP" or the model's name. */
  name: string;
  run: string;
  questions: ChartQuestion[];
  /** How many were answered before. */
  answered: number;
  images: Map<number, string>;
  keep(question: ChartQuestion, response: string): void;
  /** Is told why responses are missing or cut off. */
  noteGap(cause: string): void;
}

/** A chart's questions go together, for the server's prefix cache, but in an order that hides which is the fourth. */
function askingOrder(a: ChartQuestion, b: ChartQuestion): number {
  return a.chart.id - b.chart.id || (a.qid ?? 0) - (b.qid ?? 0);
}

async function requestFor(
  { chart, prompt }: ChartQuestion,
  server: ChartServer,
  images: Asking["images"],
): Promise<object> {
  const content = [
    { type: "image_url", image_url: { url: await imageUrl(images.get(chart.id) ?? "") } },
    { type: "text", text: prompt },
  ];
  return { ...server.fields, model: server.model, messages: [{ role: "user", content }] };
}

/** The input tokens that a question takes, which show a server's image size. Undefined where it is not answered. */
export async function tokensOf(
  question: ChartQuestion,
  server: ChartServer,
  images: Asking["images"],
  signal: AbortSignal,
): Promise<number | undefined> {
  const chat = chatClient(server.endpoint, server.preferred);
  const answer = await new CallQueue(1).run(
    async (own) => chat(await requestFor(question, server, images), own),
    signal,
  );
  return "failure" in answer ? undefined : answer.value.inputTokens;
}

/** Asks each question in a request of its own, and keeps each response as it arrives. */
export async function askQuestions(server: ChartServer, asking: Asking, job: JobContext): Promise<void> {
  const chat = chatClient(server.endpoint, server.preferred);
  const queue = new CallQueue(server.workers);
  const { name, questions, answered } = asking;
  const failures: string[] = [];
  const cutShort = { empty: 0, partial: 0 };
  let done = answered;
  const ask = async (question: ChartQuestion): Promise<void> => {
    const answer = await queue.run(async (signal) => {
      const { text, cutOff } = await chat(await requestFor(question, server, asking.images), signal);
      const said = withoutThinking(text).trim();
      if (cutOff && gradeByRules(question, said)?.outcome !== "right") {
        // A limit of ours says nothing about the model. One from the settings under test makes a wrong answer.
        if (!("max_tokens" in server.fields)) throw new CallError(said ? CUT_OFF : OUT_OF_TOKENS, "refused");
        cutShort[said ? "partial" : "empty"]++;
      }
      asking.keep(question, redactCaption(text));
    }, job.signal);
    if ("failure" in answer) failures.push(answer.failure);
    job.emit({
      type: "step",
      stage: "charxiv",
      message: `Asking ${name}`,
      done: ++done,
      total: answered + questions.length,
    });
  };
  // Every call has ended before this returns, so nothing is written once the lock is gone.
  const results = await Promise.allSettled(questions.toSorted(askingOrder).map(ask));
  const stopped = results.find((result) => result.status === "rejected");
  if (stopped) throw stopped.reason;
  const warn = (cause: string, nextStep = ""): void => {
    asking.noteGap(cause);
    job.emit({ type: "warning", message: `${cause} ${nextStep}`.trim() });
  };
  const limit = `its token limit of ${server.fields.max_tokens}`;
  if (cutShort.empty > 0)
    warn(`${cutShort.empty} of ${name}'s responses are empty, and count as wrong, because reasoning used up ${limit}.`);
  if (cutShort.partial > 0)
    warn(`${cutShort.partial} of ${name}'s responses were cut off at ${limit}, and are graded as they are.`);
  if (failures.length === 0) return;
  const cause = `${name} left ${failures.length} of ${answered + questions.length} questions unanswered. ${failures[0]}`;
  if (answered === 0 && failures.length === questions.length && failures[0] !== CUT_OFF) {
    const check = failures[0] === OUT_OF_TOKENS ? "can answer with less reasoning" : "takes images";
    throw new UserError(cause, `Check that the model ${check}.`);
  }
  warn(cause, `To ask only those, run the command again with ${nameOption("desc", asking.run)}.`);
}
