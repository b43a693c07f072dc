import { capitalised, formatInterval, signed } from "../score/wording.ts";
import type { Report } from "./types.ts";

export function describeTime(timeSaved: number | null): string {
  if (timeSaved === null) return "time unknown";
  return `${Math.abs(timeSaved * 100).toFixed(1)}% ${timeSaved < 0 ? "more" : "less"} time`;
}

export function headline({
  verdict,
  total,
  judge,
  simulated,
}: Pick<Report, "verdict" | "total" | "judge" | "simulated">): string {
  const interval = total.interval.combined ? ` (95% interval ${formatInterval(total.interval.combined)})` : "";
  const delta = total.delta.combined === null ? "no scores" : `combined ${signed(total.delta.combined, 3)}${interval}`;
  const judged = judge.name === "offline" ? "the offline judge" : judge.name;
  const source = simulated ? ", on captions from the simulator" : "";
  return `${capitalised(verdict)}: ${delta}, ${describeTime(total.timeSaved)}, judged by ${judged}${source}.`;
}

export function headlineWithoutCaptures(verdict: Report["verdict"]): string {
  return verdict === "unchanged"
    ? "Nothing to review: no changed line was found to reach RT-VLM."
    : "Inconclusive: the change may affect RT-VLM, and none of it could be tested.";
}
