// Whole runs of `explain` and `tune` on simulators whose true losses and costs are known.
import { rmSync } from "node:fs";
import { sum } from "../../src/platform/arithmetic.ts";
import { allTries } from "../../src/score/incidents.ts";
import { seededRandom } from "../../src/simulator/random.ts";
import { FRAMES } from "../review/support.ts";
import { explain, NOISY, pullRequest, reviewed, simulators, tune } from "../trials/support.ts";
import type { Row } from "./measure.ts";

const [FIRST = 0, COUNT = 50] = process.env.BENCH_SEEDS?.split("+").map(Number) ?? [];
const SEEDS = Array.from({ length: COUNT }, (_, at) => FIRST + at);
const [SCENES, CHUNKS] = [6, 60];
/** Default reviews of each setting are run for so many seeds, to set the chunks against. */
const REVIEWED_SEEDS = Math.ceil(COUNT / 12);

const footage = (seed, scenes = SCENES, chunks = CHUNKS) =>
  Object.fromEntries(Array.from({ length: scenes }, (_, scene) => [`s${seed}-${scene}`, chunks]));
const captured = ({ total, incidents }) =>
  2 * (total.chunks + sum(incidents.map((one) => allTries(one).tries - one.tries)));
const share = (flags) => (100 * flags.filter(Boolean).length) / flags.length;
const average = (values) => sum(values) / values.length;

async function trueLoss(target, edits = {}) {
  const cwd = pullRequest(BASE, { VLM_BATCH_SIZE: 4, ...edits }, footage("truth", 10, 150));
  const { total, scenes } = await reviewed(cwd, target, { allFootage: true });
  const deltas = scenes.flatMap(({ perChunk }) => perChunk.map(({ ref, hyp }) => hyp.score! - ref.score!));
  return {
    loss: -total.delta.score!,
    deviation: Math.sqrt(average(deltas.map((delta) => (delta - total.delta.score!) ** 2))),
  };
}

const BASE = {
  [FRAMES]: 20,
  VLM_INPUT_WIDTH: 608,
  VLM_INPUT_HEIGHT: 320,
  VLM_VIDEO_PRUNING_RATE: 0,
  VLM_BATCH_SIZE: 8,
  VLM_MAX_MODEL_LEN: 32768,
};
const size = (width, height) => ({ VLM_INPUT_WIDTH: width, VLM_INPUT_HEIGHT: height });
/** For each setting: a harmless edit, one that loses about 0.1 and, for two of them, one that loses about 0.05. */
const EDITS = [
  [{ [FRAMES]: 24 }, { [FRAMES]: 6 }],
  [size(532, 280), size(262, 138), size(346, 182)],
  [{ VLM_VIDEO_PRUNING_RATE: 0.1 }, { VLM_VIDEO_PRUNING_RATE: 0.84 }, { VLM_VIDEO_PRUNING_RATE: 0.69 }],
  [{ VLM_BATCH_SIZE: 4 }],
  [{ VLM_MAX_MODEL_LEN: 24576 }],
];

async function* explaining(): AsyncGenerator<Row> {
  yield {
    name: "Deviation of a chunk's change between equal arms",
    value: (await trueLoss(simulators(NOISY))).deviation,
  };
  const losses = new Map<object, number>();
  for (const edit of EDITS.flatMap((levels) => levels.slice(1))) {
    losses.set(edit, (await trueLoss(simulators(NOISY), edit)).loss);
    yield {
      name: `True loss of ${Object.entries(edit)
        .map((pair) => pair.join("="))
        .join(" ")}`,
      value: losses.get(edit)!,
    };
  }
  const runs = [];
  const byReviews = [];
  for (const seed of SEEDS) {
    const guilty = seed % 2 ? [1, 2] : [seededRandom("explain", seed).pick([0, 1, 2])];
    const edits = EDITS.map((levels, at) => levels[guilty.includes(at) ? guilty.length : 0]!);
    const cwd = pullRequest(BASE, Object.assign({}, ...edits), footage(seed));
    await reviewed(cwd, simulators(NOISY));
    const target = simulators(NOISY);
    const { causes, chunks } = await explain({ cwd, target });
    const causeOf = (at) => causes.find(({ settings }) => settings.join() === Object.keys(edits[at]!).join());
    const named = guilty.flatMap((at) => (causeOf(at) ? { ...causeOf(at)!, truth: -losses.get(edits[at]!)! } : []));
    runs.push({
      isExact: named.length === guilty.length && causes.length === guilty.length,
      named,
      chunks,
      starts: target.starts.length,
    });
    rmSync(cwd, { recursive: true });
    if (byReviews.length >= REVIEWED_SEEDS) continue;
    const each = [];
    for (const edit of edits)
      each.push(captured(await reviewed(pullRequest(BASE, edit, footage(seed)), simulators(NOISY))));
    byReviews.push(sum(each));
  }
  const [exact, chunks] = [share(runs.map(({ isExact }) => isExact)), average(runs.map((run) => run.chunks))];
  const named = runs.flatMap((run) => run.named);
  yield {
    name: `explain names exactly the guilty ones, ${COUNT} PRs`,
    value: exact,
    unit: "%",
    target: { text: "90%", met: exact >= 90 },
  };
  for (const [name, value] of [
    ["5 reviews of all footage", 2 * 5 * SCENES * CHUNKS],
    ["5 default reviews", average(byReviews)],
  ] as const)
    yield {
      name: "explain's chunks",
      value: chunks,
      baseline: { name, value },
      target: { text: "a third", met: chunks <= value / 3 },
    };
  yield { name: "explain's server starts", value: average(runs.map(({ starts }) => starts)) };
  yield { name: "A cause's delta less its true one", value: average(named.map(({ delta, truth }) => delta - truth)) };
  yield {
    name: "Intervals that hold the true delta",
    value: share(named.map(({ interval, truth }) => interval![0] <= truth && truth <= interval![1])),
    unit: "%",
  };
}

const LOSSES = [0.03, 0.03, 0.04, 0.06, 0.1, 0.15];
const REF_CHUNK_MS = 16;

/** Twelve candidates. The cheapest few lose the margin or more, as may one of the others. */
function sweepOf(seed) {
  const random = seededRandom("tune", seed);
  const steps = (count) =>
    Array.from({ length: count }, (_, at) => 0.45 + (0.55 * (at + random.between(0, 1))) / count);
  const [a, b] = [steps(4), steps(3)];
  const all = a
    .flatMap((x, i) => b.map((y, j) => ({ key: `${i + 1} ${j + 1}0000`, cost: x * y })))
    .sort((p, q) => p.cost - q.cost);
  const [harmful, odd] = [random.pick([2, 3, 4, 5, 6, 7, 8]), random.pick([...all.keys()])];
  const losses = Array.from({ length: harmful }, () => random.pick(LOSSES)).sort((p, q) => q - p);
  return all.map((candidate, at) => ({ ...candidate, loss: losses[at] ?? (at === odd ? random.pick(LOSSES) : 0) }));
}

async function* tuning(): AsyncGenerator<Row> {
  const noise = Number(NOISY.SIM_NOISE);
  const probe = await trueLoss(
    simulators(NOISY, (env) => (env.VLM_BATCH_SIZE === "4" ? { SIM_NOISE: String(noise + 0.1) } : {})),
  );
  const runs = [];
  const byReviews = [];
  for (const seed of SEEDS) {
    const sweep = sweepOf(seed);
    const candidateOf = (env) => sweep.find(({ key }) => key === `${env.VLM_BATCH_SIZE} ${env.VLM_MAX_MODEL_LEN}`);
    const servers = (chunkMs) =>
      simulators(NOISY, (env) => {
        const { cost = 1, loss = 0 } = candidateOf(env) ?? {};
        return { SIM_CHUNK_MS: String(cost * chunkMs), SIM_NOISE: String(noise + (0.1 * loss) / probe.loss) };
      });
    const cwd = pullRequest(BASE, {}, footage(seed));
    const target = servers(REF_CHUNK_MS);
    const { best, chunks } = await tune({
      cwd,
      target,
      try: ["VLM_BATCH_SIZE=1,2,3,4", "VLM_MAX_MODEL_LEN=10000,20000,30000"],
    });
    const [picked, cheapest] = [best && candidateOf(best.settings), sweep.find(({ loss }) => loss === 0)!];
    runs.push({
      isGood: picked?.loss === 0 && picked.cost <= 1.1 * cheapest.cost,
      isHarmful: Boolean(picked?.loss),
      chunks,
      starts: target.starts.length,
    });
    const each = [];
    for (const [a, b] of byReviews.length < REVIEWED_SEEDS ? sweep.map(({ key }) => key.split(" ")) : [])
      each.push(captured(await reviewed(cwd, servers(0), { set: [`VLM_BATCH_SIZE=${a}`, `VLM_MAX_MODEL_LEN=${b}`] })));
    if (each.length > 0) byReviews.push(sum(each));
    rmSync(cwd, { recursive: true });
  }
  const [good, harmful] = [share(runs.map(({ isGood }) => isGood)), share(runs.map(({ isHarmful }) => isHarmful))];
  const chunks = average(runs.map((run) => run.chunks));
  yield {
    name: `tune picks a harmless one within 10% of the cheapest, ${COUNT} sweeps`,
    value: good,
    unit: "%",
    target: { text: "85%", met: good >= 85 },
  };
  yield {
    name: "tune picks one that loses the margin",
    value: harmful,
    unit: "%",
    target: { text: "at most 5%", met: harmful <= 5 },
  };
  for (const [name, value] of [
    ["12 reviews of all footage", 2 * 12 * SCENES * CHUNKS],
    ["12 default reviews", average(byReviews)],
  ] as const)
    yield {
      name: "tune's chunks",
      value: chunks,
      baseline: { name, value },
      target: { text: "a quarter", met: chunks <= value / 4 },
    };
  yield { name: "tune's server starts", value: average(runs.map(({ starts }) => starts)) };
}

async function cpuSeconds(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** The product's own cost, with the simulator in the same process and answering at once. */
async function* speed(): AsyncGenerator<Row> {
  for (const scenes of [SCENES, 10 * SCENES]) {
    const cwd = pullRequest(
      BASE,
      Object.assign({}, ...EDITS.map(([harmless]) => harmless), { [FRAMES]: 4 }),
      footage("speed", scenes),
    );
    const baseline = { name: "the review", value: await cpuSeconds(() => reviewed(cwd, simulators())) };
    const tries = [`${FRAMES}=2,4,18,20`, "VLM_BATCH_SIZE=1,2,3"];
    const size = `${scenes} × ${CHUNKS} chunks`;
    yield {
      name: `explain, 5 settings, ${size}`,
      value: await cpuSeconds(() => explain({ cwd, target: simulators() })),
      unit: "s",
      baseline,
    };
    yield {
      name: `tune, 12 candidates, ${size}`,
      value: await cpuSeconds(() => tune({ cwd, target: simulators(), try: tries })),
      unit: "s",
      baseline,
    };
  }
}

export default async function* (): AsyncGenerator<Row> {
  const parts = { speed, explain: explaining, tune: tuning };
  for (const [name, part] of Object.entries(parts)) if ((process.env.BENCH_ONLY ?? name) === name) yield* part();
}
