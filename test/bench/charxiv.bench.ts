import { copyFileSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { readChartSet } from "../../src/charxiv/data/chart-set.ts";
import { OFFICIAL, RUNS, replay, runFile } from "../charxiv/recorded-runs.ts";
import { cliPath, projectRoot, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";
import { measureNode, type Row } from "./measure.ts";

const [WORKERS, LATENCY_MS] = [32, 100];

async function* rules(): AsyncGenerator<Row> {
  for (const run of Object.values(RUNS)) {
    const { accepted, agreement, calls } = await replay(run);
    const name = run.replace("-descriptive_val", "");
    const least = run === RUNS.gemma ? 97 : 95;
    const target = { text: `at least ${least}%`, met: 100 * agreement >= least };
    yield { name: `${name}: rules agree with the recorded judge`, value: 100 * agreement, unit: "%", target };
    if (run !== RUNS.gemma) continue;
    const most = { text: "at least 80%", met: accepted >= 0.8 };
    yield { name: `${name}: its accepted answers that rules accept`, value: 100 * accepted, unit: "%", target: most };
    const baseline = { name: "official scripts", value: 807 };
    yield { name: `${name}: judge calls`, value: calls, baseline, target: { text: "at most 400", met: calls <= 400 } };
  }
}

/** The official questions, with a demo chart standing in for every image. */
async function wholeRun(): Promise<Row> {
  const data = scratchFolder();
  cpSync(OFFICIAL, data, { recursive: true });
  for (const { id } of (await readChartSet(data, "val")).charts) {
    copyFileSync(join(projectRoot, "media/charts/images/4.png"), join(data, `${id}.png`));
  }
  const mock = await startModelMock({ latencyMs: LATENCY_MS, reply: () => "Answer: 1" });
  const model = ["--model", "m", "--api-url", mock.url, "--judge", "offline"];
  const { ms, peakMb } = await measureNode([cliPath, "charxiv", "run", "--data", data, ...model], {}, 1);
  await mock.close();
  const baseline = { name: "calls × latency ÷ workers", value: (mock.requests.length * LATENCY_MS) / WORKERS / 1000 };
  return {
    name: `charxiv run, 5,000 questions at ${LATENCY_MS} ms each`,
    value: ms / 1000,
    unit: "s",
    baseline,
    peakMb,
  };
}

export default async function* (): AsyncGenerator<Row> {
  const baseline = { name: "bare Node", value: (await measureNode(["-e", ""])).ms };
  const timed = async (name: string, args: string[]): Promise<Row> => {
    const { ms, peakMb } = await measureNode([cliPath, "charxiv", ...args], {}, 3);
    return { name, value: ms, unit: "ms", baseline, peakMb };
  };
  yield timed("charxiv run --demo", ["run", "--demo"]);
  if (!existsSync(OFFICIAL)) return;
  const pair = ["--scores", runFile("scores", RUNS.gemma), "--hyp-scores", runFile("scores", RUNS.gemmaParse)];
  yield timed("charxiv report, a pair of 4,000 questions", ["report", "--data", OFFICIAL, ...pair]);
  yield wholeRun();
  yield* rules();
}
