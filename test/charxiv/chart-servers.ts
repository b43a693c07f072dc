import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startSimulator } from "../../src/simulator/simulator.ts";
import { cli } from "../support/harness.ts";

/** Two simulators, of which HYP sees smaller frames, and the arguments of a paired check on the demo charts. */
export async function startPair() {
  const ref = await startSimulator({ SIM_CHUNK_MS: "20" });
  const hyp = await startSimulator({ SIM_CHUNK_MS: "20", VLM_INPUT_WIDTH: "448", VLM_INPUT_HEIGHT: "224" });
  await Promise.all([ref.ready, hyp.ready]);
  return {
    urls: { ref: ref.url, hyp: hyp.url },
    args: ["charxiv", "run", "--data", "demo", "--ref-url", ref.url, "--hyp-url", hyp.url, "--judge", "offline"],
    stop: () => Promise.all([ref.stop(), hyp.stop()]),
  };
}

export type Pair = Awaited<ReturnType<typeof startPair>>;

/** How many responses the checks under `root` have received. */
export function responsesIn(root: string) {
  return readdirSync(root)
    .flatMap((run) => ["ref", "hyp"].map((arm) => join(root, run, `charxiv/responses-${arm}.jsonl`)))
    .filter((journal) => existsSync(journal))
    .flatMap((journal) => readFileSync(journal, "utf8").match(/\}$/gm) ?? []).length;
}

/** Starts a check and kills it without warning once half of its 400 responses are in. */
export async function killHalfway(pair: Pair, root: string, cwd: string) {
  const running = cli([...pair.args, "--results-root", root, "--eval-batch-size", "2"], { cwd });
  while (responsesIn(root) < 200 && running.exitCode === null) await sleep(10);
  running.kill("SIGKILL");
  await running;
  return responsesIn(root);
}
