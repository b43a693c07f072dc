// Also used by the views.
import type { ArmName } from "../captions/types.ts";
import type { Savings } from "./types.ts";

const percent = (share: number): string => `${Math.round(Math.abs(share) * 100)}%`;
const lessOrMore = (saved: number): string => `${percent(saved)} ${saved < 0 ? "more" : "less"}`;
/** Past this, a bound says only that the timings are too short or too few. */
const WIDEST_BOUND = 9;

export function formatSeconds(seconds: number): string {
  return seconds < 1 ? `${Number((seconds * 1000).toPrecision(3))} ms` : `${Number(seconds.toPrecision(3))} s`;
}

export function formatMemory(mebibytes: number): string {
  return `${(mebibytes / 1024).toFixed(1)} GiB`;
}

/** A phrase such as `38% less time (35% to 41%)`. It claims a difference only where the interval excludes none. */
export function describeTimeSaved({ time, unfair }: Pick<Savings, "time" | "unfair">): string {
  if (!time) return "time unknown";
  const { saved, interval } = time;
  const caveat = unfair.length > 0 ? "; not timed fairly" : "";
  if (!interval) return `${lessOrMore(saved)} time in one timing, which may be chance${caveat}`;
  const [low, high] = interval;
  if (low < -WIDEST_BOUND && high >= 0) return `no clear difference in time (too few timings${caveat})`;
  if (low <= 0 && high >= 0) return `no clear difference in time (${lessOrMore(low)} to ${lessOrMore(high)}${caveat})`;
  return `${lessOrMore(saved)} time (${(saved > 0 ? [low, high] : [high, low]).map(percent).join(" to ")}${caveat})`;
}

/** The figures other than time, each as `[name, without the change, with it]`. Unknown ones are left out. */
export function savingsRows({
  latency,
  inputTokens,
  outputTokens,
  peakMemoryMiB,
}: Savings): [string, string, string][] {
  const row = <T>(
    name: string,
    arms: Record<ArmName, T> | null,
    format: (figure: T) => string,
  ): [string, string, string][] => (arms ? [[name, format(arms.ref), format(arms.hyp)]] : []);
  const count = (tokens: number): string => tokens.toLocaleString("en");
  return [
    ...row("Median latency a chunk", latency, ({ median }) => formatSeconds(median)),
    ...row("95th-percentile latency", latency, ({ p95 }) => formatSeconds(p95)),
    ...row("Input tokens", inputTokens, count),
    ...row("Output tokens", outputTokens, count),
    ...row("Peak GPU memory", peakMemoryMiB, formatMemory),
  ];
}

/** Sentences such as `Peak GPU memory: 61.2 GiB → 40.0 GiB`, and last why the timing may be unfair. */
export function savingsLines(savings: Savings): string[] {
  return [
    ...savingsRows(savings).map(([name, ref, hyp]) => `${name}: ${ref} → ${hyp}`),
    ...savings.unfair.map((cause) => `The timing may be unfair: ${cause}`),
  ];
}
