// Holds a change to the budget in caption-review.yaml.
import { type Budget, CONFIG_FILE } from "../change/config.ts";
import type { Decision } from "../score/verdict.ts";
import { nameOption } from "../spec/naming.ts";
import { describeTimeSaved, formatMemory, formatSeconds } from "./savings-wording.ts";
import type { Savings } from "./types.ts";

/** `isSure`: it is over the budget, and not only perhaps. */
interface Excess {
  isSure: boolean;
  reason: string;
}

function unknown(what: string, nextStep: string): Excess[] {
  return [{ isSure: false, reason: `${CONFIG_FILE} has a budget for ${what}, which was not measured. ${nextStep}` }];
}

function ofTime(limit: number, savings: Savings): Excess[] {
  const { time, unfair } = savings;
  if (!time) return unknown("time", "Review it on RT-VLM servers.");
  const reason = `The budget allows ${Math.round(limit * 100)}% more time; measured: ${describeTimeSaved(savings)}.`;
  if (unfair.length > 0) return [{ isSure: false, reason: `${reason} Review it on idle servers, one for each arm.` }];
  const [most, least] = time.interval?.map((saved) => -saved) ?? [];
  if (least !== undefined && least > limit) return [{ isSure: true, reason }];
  // A wide interval must not pass a slowdown, nor a narrow one hold up a change that takes the same time.
  const isDoubtful = -time.saved > limit || (most ?? -time.saved) > 2 * limit + 0.1;
  return isDoubtful ? [{ isSure: false, reason: `${reason} Time it further with ${nameOption("repeats")}.` }] : [];
}

function ofLatency(limit: number, { latency, unfair }: Savings): Excess[] {
  if (!latency) return unknown("latency", "This server reports none.");
  const reason = `The budget allows a 95th-percentile latency of ${formatSeconds(limit)}, and with the change it is ${formatSeconds(latency.hyp.p95)}.`;
  return latency.hyp.p95 > limit ? [{ isSure: unfair.length === 0, reason }] : [];
}

function ofMemory(gibibytes: number, { peakMemoryMiB: peak }: Savings): Excess[] {
  if (!peak) return unknown("GPU memory", "Review it in a container that has nvidia-smi.");
  const reason = `The budget allows ${formatMemory(gibibytes * 1024)} of GPU memory, and with the change the peak is ${formatMemory(peak.hyp)}.`;
  return peak.hyp > gibibytes * 1024 ? [{ isSure: true, reason }] : [];
}

/** A change that is surely over the budget is worse, and one that may be does not pass. */
export function withinBudget(
  { verdict, reasons }: Pick<Decision, "verdict" | "reasons">,
  { slowdown, latency, memory }: Budget,
  savings: Savings,
): Pick<Decision, "verdict" | "reasons"> {
  const excesses = [
    ...(slowdown === undefined ? [] : ofTime(slowdown, savings)),
    ...(latency === undefined ? [] : ofLatency(latency, savings)),
    ...(memory === undefined ? [] : ofMemory(memory, savings)),
  ];
  if (excesses.length === 0) return { verdict, reasons };
  savings.overBudget = excesses.flatMap(({ isSure, reason }) => (isSure ? reason : []));
  const own = excesses.map(({ reason }) => reason);
  return {
    verdict: verdict === "worse" || savings.overBudget.length > 0 ? "worse" : "inconclusive",
    reasons: verdict === "worse" ? [...reasons, ...own] : [...own, ...reasons],
  };
}
