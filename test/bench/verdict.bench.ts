import { incidentsAt, reviewRates, type World } from "../rounds/simulation.ts";
import { type Setting, verdictRates } from "../score/simulation.ts";
import type { Row } from "./measure.ts";

const TRIALS = 1000;

function row(name: string, rate: number, limit: { most: number } | { least: number }): Row {
  const value = 100 * rate;
  const target =
    "most" in limit
      ? { text: `at most ${limit.most}%`, met: value <= limit.most }
      : { text: `at least ${limit.least}%`, met: value >= limit.least };
  return { name, value, unit: "%", target };
}

function* wholeReviews(): Generator<Row> {
  const equal = { incidents: incidentsAt(12, 0.7) };
  const { pass, worse } = reviewRates(equal, TRIALS);
  yield row("Review: equal, with 12 incidents at 70% recall, passes", pass, { least: 85 });
  yield row("Review: the same is called worse", worse, { most: 5 });
  const losses: [string, World, most: number][] = [
    ["a loss at the margin", { shift: -0.03 }, 5],
    ["the same, with up to 12 scenes added until there is a verdict,", { shift: -0.03, extendBy: 12 }, 5],
    ["4% of chunks lost outright", { lostOutright: 0.04 }, 5],
    ["one of 12 incidents going from 95% to 5%", { incidents: [[0.95, 0.05], ...incidentsAt(11, 0.7)] }, 5],
    ["all 12 going from 70% to 40%", { incidents: incidentsAt(12, 0.7, 0.4) }, 5],
    ["one scene at -0.10 and five at +0.05", { shift: [-0.1, 0.05, 0.05, 0.05, 0.05, 0.05] }, 10],
  ];
  for (const [name, world, most] of losses)
    yield row(`Review: ${name} passes`, reviewRates(world, TRIALS).pass, { most });
  const grid = [0, 0.6].flatMap((correlation) => [0.05, 0.3].map((deviation) => ({ correlation, deviation })));
  const highest = (world: World, outcome: "worse" | "pass") =>
    Math.max(...grid.map((noise) => reviewRates({ ...world, ...noise }, TRIALS)[outcome]));
  yield row("Review: equal is called worse (highest of 4 settings)", highest(equal, "worse"), { most: 5 });
  yield row("Review: a loss at the margin passes (highest of 4 settings)", highest({ shift: -0.03 }, "pass"), {
    most: 5,
  });
  yield {
    name: "Comparison: equal, with every lost incident accepted, passes",
    value: 100 * reviewRates({ ...equal, compared: true }, TRIALS).pass,
    unit: "%",
    baseline: { name: "without incidents", value: 100 * reviewRates({ compared: true }, TRIALS).pass },
  };
}

export default async function* (): AsyncGenerator<Row> {
  yield* wholeReviews();
  for (const chunks of [14, 98, 360]) {
    const grid = [0, 0.3, 0.6].flatMap((correlation) =>
      [0.05, 0.15, 0.3].map((deviation): Setting => ({ chunks, correlation, deviation })),
    );
    const trials = chunks > 100 ? TRIALS : 4 * TRIALS;
    const worst = (rate: (setting: Setting, seed: number) => number) => Math.max(...grid.map(rate));
    const alarms = worst((setting, seed) => verdictRates(setting, trials, seed).worse);
    yield row(`Equal pair called worse, ${chunks} chunks (highest of 9 settings)`, alarms, { most: 7 });
    const passes = worst(
      (setting, seed) => verdictRates({ ...setting, shift: [-0.03, -0.03, -0.03] }, trials, 100 + seed).pass,
    );
    yield row(`Loss of 0.03 passes, ${chunks} chunks (highest of 9 settings)`, passes, { most: 5 });
  }
  const usual = { correlation: 0.3, deviation: 0.15 };
  const power = (setting: Partial<Setting>, outcome: "worse" | "pass") =>
    Math.min(
      ...[0, 0.5, 1].map((shared) => verdictRates({ chunks: 360, ...usual, shared, ...setting }, TRIALS)[outcome]),
    );
  yield row("Loss of 0.05 called worse, 360 chunks", power({ shift: [-0.05, -0.05, -0.05] }, "worse"), { least: 90 });
  yield row(
    "Entity F1 -0.08 with event F1 +0.08 called worse, 360 chunks",
    power({ shift: [0, -0.08, 0.08] }, "worse"),
    { least: 90 },
  );
  yield row("Equal pair passes, 1,000 chunks", power({ chunks: 1000 }, "pass"), { least: 90 });
}
