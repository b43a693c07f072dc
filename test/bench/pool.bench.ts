import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { startSimulator } from "../../src/simulator/simulator.ts";
import { scoresOf } from "../pool/support.ts";
import { FRAMES, folderWithVideos, GT_SERVER } from "../review/support.ts";
import { STAGE } from "../rounds/simulation.ts";
import { cliPath, scratchFolder } from "../support/harness.ts";
import { measureNode, type Row } from "./measure.ts";

const CHUNKS = 60;
/** A fifth of the assumed time. Our own work is not scaled, so it weighs fivefold. */
const CHUNK_MS = 200 * STAGE.chunk;
/** It leaves the frames alone, so both arms have the same pace. */
const CHANGE = "temperature=0.2";

async function serve(count: number, env: Record<string, string>) {
  const servers = await Promise.all(Array.from({ length: count }, () => startSimulator(env, { onLog() {} })));
  await Promise.all(servers.map(({ ready }) => ready));
  return servers;
}

/** Scenes whose ground truth is in the store. */
async function footage(scenes: number, paddingMb = 0) {
  const cwd = folderWithVideos(Object.fromEntries(Array.from({ length: scenes }, (_, at) => [`scene-${at}`, CHUNKS])));
  appendFileSync(join(cwd, "videos/scene-0.mp4"), Buffer.alloc(paddingMb * 1e6, " "));
  const [truth] = await serve(1, GT_SERVER);
  await measureNode([cliPath, "gt", "--gt-url", truth!.url], { cwd, stderr: "ignore" }, 1);
  await truth!.stop();
  return cwd;
}

/** The whole command in a process of its own, on simulators in this one. */
async function onPool(cwd: string, command: string[], workers: number, chunkMs: number) {
  const env = { SIM_CHUNK_MS: `${chunkMs}`, [FRAMES]: "20", VLLM_ENABLE_PREFIX_CACHING: "false" };
  const [ref, hyp, file] = [await serve(workers, env), await serve(workers, env), join(scratchFolder(), "out")];
  const urls = [...ref.flatMap(({ url }) => ["--ref-url", url]), ...hyp.flatMap(({ url }) => ["--hyp-url", url])];
  const args = [cliPath, ...command, "--all-footage", "--set", CHANGE, "--json", "--progress", "none", ...urls];
  const measured = await measureNode(args, { cwd, stdout: { file } }, 1);
  await Promise.all([...ref, ...hyp].map(({ stop }) => stop()));
  const uploads = new Set([...ref, ...hyp].flatMap(({ requests }) => requests.map(({ id }) => id))).size;
  return { ...measured, uploads, result: JSON.parse(readFileSync(file, "utf8")) };
}

const REVIEW = ["run", "--judge", "offline"];

async function* speedUps(): AsyncGenerator<Row> {
  const cwd = await footage(8);
  // It mostly waits, so the pools run meanwhile.
  const alone = onPool(cwd, [...REVIEW, "--desc", "one"], 1, CHUNK_MS);
  const pools = [];
  for (const [workers, least] of [
    [4, 3.4],
    [16, 12],
  ] as const)
    pools.push({ workers, least, ...(await onPool(cwd, [...REVIEW, "--desc", `pool-${workers}`], workers, CHUNK_MS)) });
  const one = await alone;
  for (const { workers, least, ms, result } of pools) {
    const [times, isSame] = [one.ms / ms, isDeepStrictEqual(scoresOf(result), scoresOf(one.result))];
    yield {
      name: `8 scenes of ${CHUNKS} chunks on one worker`,
      value: one.ms / 1000,
      unit: "s",
      baseline: { name: `${workers} workers`, value: ms / 1000 },
      target: { text: `at least ${least}, with identical scores`, met: times >= least && isSame },
    };
  }
}

async function* coordinator(): AsyncGenerator<Row> {
  const scenes = 200;
  const cwd = await footage(scenes);
  for (const [name, command] of Object.entries({ "Capture alone": ["capture"], "With the offline judge": REVIEW })) {
    const { cpuMs, peakMb } = await onPool(cwd, command, 16, 0);
    const perChunk = cpuMs / (2 * scenes * CHUNKS);
    yield {
      name: `${name}, ${scenes} scenes on 16 workers: CPU for one arm's chunk`,
      value: perChunk,
      unit: "ms",
      peakMb,
      target: { text: "under 500 MB", met: peakMb < 500 },
    };
    yield {
      name: `${name}: GPUs that one core feeds, at ${STAGE.chunk} s a chunk`,
      value: (1000 * STAGE.chunk) / perChunk,
    };
  }
}

/** Scripted videos are tiny, so what their bytes cost is measured on one that is padded. */
async function* uploading(): AsyncGenerator<Row> {
  const megabytes = 100;
  const small = await onPool(await footage(1), ["capture"], 4, 0);
  const { cpuMs, uploads, peakMb } = await onPool(await footage(1, megabytes), ["capture"], 4, 0);
  yield {
    name: `One video of ${megabytes} MB on 4 workers, uploaded ${uploads} times: CPU for each MB sent`,
    value: (cpuMs - small.cpuMs) / (uploads * megabytes),
    unit: "ms",
    peakMb,
  };
}

export default async function* (): AsyncGenerator<Row> {
  yield* speedUps();
  yield* coordinator();
  yield* uploading();
}
