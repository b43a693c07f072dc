import { existsSync } from "node:fs";
import { readCaptionFile } from "../../src/captions/file.ts";
import { createModelJudge } from "../../src/judge/model-judge.ts";
import { openModel } from "../../src/models/open-model.ts";
import type { Model } from "../../src/models/types.ts";
import { quietJob, sharedData } from "../support/harness.ts";
import { hasRealModel, REAL_MODELS, startRealModel } from "../support/llama.ts";
import type { Row } from "./measure.ts";

const SCENES = ["hospital", "traffic", "warehouse"];
const CHUNKS = 60;
/** A job stops once this many chunks have failed and none has succeeded, so each gets no more. */
const CHUNKS_PER_JOB = 20;

function tasks() {
  const [gt, ref, hyp] = ["gt", "ref", "hyp_candidate_v1"].map((name) =>
    SCENES.flatMap((scene) =>
      readCaptionFile(sharedData(`conformance/results/candidate/captions/${scene}/${name}.txt`)),
    ),
  );
  return gt!.slice(0, CHUNKS).map(({ window, text }, id) => {
    return { chunkId: id, window, gt: text, ref: ref![id]!.text, hyp: hyp![id]!.text, context: "", repeat: 1 };
  });
}

/** Notes each reply's fault, or "valid". */
function watched(model: Model, replies: string[]): Model {
  const noting =
    <T>(parse: (reply: string) => T) =>
    (reply: string) => {
      console.error(`Reply ${replies.length + 1}: ${reply.replace(/\s+/g, " ")}`);
      try {
        const value = parse(reply);
        replies.push("valid");
        return value;
      } catch (error) {
        replies.push((error as Error).message.replace(/^[AB]\b(\.\w+)?:? /, "").replace(/\d+/g, "N"));
        throw error;
      }
    };
  return { ...model, ask: (question, signal) => model.ask({ ...question, parse: noting(question.parse) }, signal) };
}

async function* judgedBy(chosen: string): AsyncGenerator<Row> {
  if (!hasRealModel(chosen) || !existsSync(sharedData())) return;
  const [{ name, url, stop }, waiting, replies] = [await startRealModel(chosen), tasks(), [] as string[]];
  let calls = 0;
  while (waiting.length > 0) {
    const { model } = await openModel({ backend: "openai", url, model: name, workers: 1 });
    const judge = createModelJudge(watched(model, replies));
    await Promise.allSettled(waiting.splice(0, CHUNKS_PER_JOB).map((task) => judge.judge(task, quietJob().signal)));
    calls += model.usage().calls;
  }
  await stop();
  const share = (kind: string) => (100 * replies.filter((reply) => reply === kind).length) / replies.length;
  yield { name: `${name}: calls a chunk, over ${CHUNKS} chunks`, value: calls / CHUNKS };
  for (const kind of new Set(["valid", ...replies])) {
    yield { name: `Of ${replies.length} replies: ${kind}`, value: share(kind), unit: "%" };
  }
}

export default async function* (): AsyncGenerator<Row> {
  yield* judgedBy(REAL_MODELS.judge);
  yield* judgedBy(REAL_MODELS.largerJudge);
}
