// What a change saves or costs: time, latency, tokens and GPU memory.
import { ARMS, type ArmName } from "../captions/types.ts";
import { UNFAIR_TIME } from "../capture/stored.ts";
import { sum } from "../platform/arithmetic.ts";
import { sittingSeconds } from "../results/footage.ts";
import type { SceneFolder } from "../results/layout.ts";
import type { SceneCaptions } from "../results/scene-captions.ts";
import { savedInterval, type Timing } from "../score/time-saved.ts";
import type { RepeatResult } from "./repeat-result.ts";
import type { Savings } from "./types.ts";

interface ArmCosts {
  /** In seconds, by chunk. */
  latencies: Map<number, number>;
  /** Null unless every chunk has its count. */
  inputTokens: number | null;
  outputTokens: number | null;
  peakMemoryMiB: number | null;
  unfair: string[];
}

/** What one repeat of one scene cost each arm. */
export interface Costs extends Record<ArmName, ArmCosts> {
  sittings: Timing[];
}

export function readCosts(scene: SceneFolder, captions: SceneCaptions): Costs {
  const of = (arm: ArmName): ArmCosts => {
    const { chunks, record } = captions[arm];
    const tokens = (side: "inputTokens" | "outputTokens"): number | null =>
      chunks.every((chunk) => chunk[side] !== undefined) ? sum(chunks.map((chunk) => chunk[side] ?? 0)) : null;
    return {
      latencies: new Map(chunks.flatMap(({ id, latencyMs }) => (latencyMs ? [[id, latencyMs / 1000]] : []))),
      inputTokens: tokens("inputTokens"),
      outputTokens: tokens("outputTokens"),
      peakMemoryMiB: record?.peakMemoryMiB ?? null,
      unfair: (record?.warnings ?? []).flatMap((warning) =>
        warning.startsWith(UNFAIR_TIME) ? warning.replace(/^[^:]*: /, "") : [],
      ),
    };
  };
  return { ref: of("ref"), hyp: of("hyp"), sittings: sittingSeconds(scene) };
}

/** Null unless both arms have the figure. */
function both<T>(figure: (arm: ArmName) => T | null): Record<ArmName, T> | null {
  const [ref, hyp] = [figure("ref"), figure("hyp")];
  return ref === null || hyp === null ? null : { ref, hyp };
}

function pairedLatencies({ costs, isJoined }: RepeatResult): Timing[] {
  if (!costs || isJoined) return [];
  return [...costs.ref.latencies].flatMap(
    ([id, ref]) => both((arm) => (arm === "ref" ? ref : (costs.hyp.latencies.get(id) ?? null))) ?? [],
  );
}

/** Videos that were in flight together were timed once, so they are one sample. */
function byFlight(sittings: (Timing & { flight?: string })[]): Timing[] {
  const timings = new Map<unknown, Timing>();
  for (const sitting of sittings) {
    const { ref = 0, hyp = 0 } = timings.get(sitting.flight ?? sitting) ?? {};
    timings.set(sitting.flight ?? sitting, { ref: ref + sitting.ref, hyp: hyp + sitting.hyp });
  }
  return [...timings.values()];
}

function timeOf(saved: number | null, timed: RepeatResult[]): Savings["time"] {
  if (saved === null) return null;
  const sittings = timed.flatMap(({ costs, seconds }) =>
    costs?.sittings.length ? costs.sittings : (both((arm) => seconds[arm]) ?? []),
  );
  return { saved, interval: savedInterval(saved, byFlight(sittings), timed.flatMap(pairedLatencies)) };
}

/** `saved` is the share of REF's time that HYP saved in these results. */
export function savingsOf(saved: number | null, results: RepeatResult[]): Savings {
  const costs = results.flatMap((result) => result.costs ?? []);
  const known = (arm: ArmName, figure: "inputTokens" | "outputTokens"): number | null =>
    costs.length > 0 && costs.every((one) => one[arm][figure] !== null)
      ? sum(costs.map((one) => Number(one[arm][figure])))
      : null;
  return {
    time: timeOf(
      saved,
      results.filter(({ seconds }) => seconds.ref !== null && seconds.hyp !== null),
    ),
    latency: both((arm) => {
      const sorted = Float64Array.from(costs.flatMap((one) => [...one[arm].latencies.values()])).sort();
      const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
      return sorted.length > 0 ? { median: at(0.5), p95: at(0.95) } : null;
    }),
    inputTokens: both((arm) => known(arm, "inputTokens")),
    outputTokens: both((arm) => known(arm, "outputTokens")),
    peakMemoryMiB: both((arm) => costs.reduce((peak, one) => Math.max(peak, one[arm].peakMemoryMiB ?? 0), 0) || null),
    overBudget: [],
    unfair: [...new Set(costs.flatMap((one) => ARMS.flatMap((arm) => one[arm].unfair)))],
  };
}
