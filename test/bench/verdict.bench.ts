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

export default async function* (): AsyncGenerator<Row> {
  for (const chunks of [14, 98, 360, 1000]) {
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
