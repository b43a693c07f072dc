// How sure a difference in time is.
import type { ArmName } from "../captions/types.ts";
import { mean, sum } from "../platform/arithmetic.ts";
import { type Estimate, estimateMean, halfWidth } from "./interval.ts";
import type { Interval } from "./types.ts";

export type Timing = Record<ArmName, number>;
type Spread = Omit<Estimate, "mean">;

/** How far transport and a busy host may shift each timing, always the same way. */
const OVERHEAD_SECONDS = 0.025;
/** With so many, the sittings show the spread by themselves. */
const ENOUGH_SITTINGS = 5;
const FEWEST_LATENCIES = 8;

/** Each timing's departure from the ratio of the totals, as a share of HYP's mean. */
function departures(timings: Timing[]): number[] {
  const [ref, hyp] = [mean(timings.map(({ ref }) => ref)), mean(timings.map(({ hyp }) => hyp))];
  return ref > 0 && hyp > 0 ? timings.map((timing) => timing.hyp / hyp - timing.ref / ref) : [];
}

function betweenSittings(sittings: Timing[]): Spread[] {
  const values = departures(sittings);
  const degreesOfFreedom = values.length - 1;
  const variance = sum(values.map((value) => value ** 2)) / degreesOfFreedom;
  return degreesOfFreedom > 0 ? [{ standardError: Math.sqrt(variance / values.length), degreesOfFreedom }] : [];
}

/** With Welch and Satterthwaite's degrees of freedom. */
function together(spreads: Spread[]): Spread {
  const variance = sum(spreads.map(({ standardError }) => standardError ** 2));
  const freedom = variance ** 2 / sum(spreads.map((part) => part.standardError ** 4 / part.degreesOfFreedom));
  return { standardError: Math.sqrt(variance), degreesOfFreedom: Math.max(1, Math.round(freedom) || 1) };
}

/**
 * The 95% interval of `saved`, the share of REF's time that HYP saves. `sittings` are the seconds of each capture, and
 * `latencies` those of each chunk. Chunks run side by side, so their latencies give a spread and never the time itself.
 */
export function savedInterval(saved: number, sittings: Timing[], latencies: Timing[]): Interval | null {
  const usesChunks = sittings.length < ENOUGH_SITTINGS && latencies.length >= FEWEST_LATENCIES;
  const spreads = [
    ...betweenSittings(sittings),
    ...[usesChunks && estimateMean(departures(latencies))].flatMap((one) => one || []),
  ];
  const shorter = Math.min(mean(sittings.map(({ ref }) => ref)), mean(sittings.map(({ hyp }) => hyp)));
  if (spreads.length === 0 || !(shorter > 0)) return null;
  const factor = Math.exp(halfWidth(together(spreads))) * (1 + OVERHEAD_SECONDS / shorter);
  return [1 - (1 - saved) * factor, 1 - (1 - saved) / factor];
}
