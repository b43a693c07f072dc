import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { compareArgs } from "../judge/sample-captions.ts";
import { cli, cliPath, findProgram, scratchFolder, sharedData } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { startModelMock } from "../support/model-mock.ts";
import { measureNode, type Row } from "./measure.ts";

const WORKERS = 32;

async function* throughput(chunks: number, latencyMs: number): AsyncGenerator<Row> {
  const mock = await startModelMock({ latencyMs });
  const args = [cliPath, "compare", ...compareArgs(chunks), ...mock.judgeArgs];
  const options = { env: { CAPTION_REVIEW_HOME: scratchFolder() } };
  const { ms, peakMb } = await measureNode(args, options, 1);
  const calls = mock.requests.length;
  const bound = (calls * latencyMs) / WORKERS;
  const baseline = { name: "calls × latency ÷ workers", value: bound / 1000 };
  yield {
    name: `compare, ${chunks} chunks, model judge at ${latencyMs} ms a call`,
    value: ms / 1000,
    unit: "s",
    baseline,
    peakMb,
    target: chunks === 360 ? { text: "within 15%", met: ms <= bound * 1.15 } : undefined,
  };
  const judging = mock.requests.at(-1)!.at + latencyMs - mock.requests[0]!.at;
  yield { name: "of that, first call to last reply", value: judging / 1000, unit: "s", baseline };
  const again = await measureNode(args, options, 1);
  yield {
    name: `the same again (${mock.requests.length - calls} calls)`,
    value: again.ms / 1000,
    unit: "s",
    baseline: { name: "first time", value: ms / 1000 },
    peakMb: again.peakMb,
  };
  await mock.close();
}

async function* requestSize(): AsyncGenerator<Row> {
  const captions = sharedData("conformance/results/candidate/captions");
  if (!findProgram("claude") || !existsSync(captions)) return;
  const mock = await startModelMock();
  for (const scene of readdirSync(captions)) {
    const files = Object.entries({ gt: "gt.txt", ref: "ref.txt", hyp: "hyp_candidate_v1.txt" });
    const args = files.flatMap(([arm, file]) => [`--${arm}`, join(captions, scene, file)]);
    await cli(["compare", ...args, "--max-workers", "4"], { env: mock.claudeEnv(), extendEnv: false, reject: true });
  }
  await mock.close();
  const mean = (values: number[]) => values.reduce((total, value) => total + value) / values.length;
  const kilobytes = mean(mock.requests.map(({ bytes }) => bytes / 1000));
  const characters = mean(mock.requests.map(({ user }) => judgeReply(user).length));
  yield {
    name: `request through the claude CLI, mean of ${mock.requests.length}`,
    value: kilobytes,
    unit: "KB",
    baseline: { name: "reference scripts", value: 61 },
    target: { text: "at most 10 KB", met: kilobytes <= 10 },
  };
  yield {
    name: "valid reply, with 15-word reasons",
    value: characters,
    unit: "characters",
    baseline: { name: "reference scripts", value: 1100 },
    target: { text: "at most 550", met: characters <= 550 },
  };
}

export default async function* (): AsyncGenerator<Row> {
  yield* throughput(360, 1000);
  yield* throughput(3600, 100);
  yield* throughput(10_000, 50);
  yield* requestSize();
}
