import { alertChange } from "../../../src/report/answer-tables.ts";
import type { ChunkFlag, ChunkMark } from "../messages.ts";

export type Order = "worst" | "time";
export type Filter = "all" | "worse" | "better" | ChunkFlag;

export const FILTER_NAMES: Record<Filter, string> = {
  all: "All chunks",
  worse: "HYP worse",
  better: "HYP better",
  critical: "Lost critical event",
  lostEvent: "Fewer events",
  falseAlarm: "False alarm",
  collapse: "Collapsed caption",
  blocking: "Blocks a pass",
  decided: "Reviewer's decision",
  frames: "Different frames",
};

export function filterName(filter: Filter, ofAnswers: boolean): string {
  const own: Partial<typeof FILTER_NAMES> = ofAnswers ? { critical: "Lost incident", collapse: "No answer" } : {};
  return own[filter] ?? FILTER_NAMES[filter];
}

export function deltaOf({ ref, hyp, alerts }: ChunkMark): number {
  if (alerts) return alertChange(alerts);
  return ref === null || hyp === null ? 0 : hyp - ref;
}

export function passes(mark: ChunkMark, filter: Filter): boolean {
  if (filter === "all") return true;
  if (filter === "worse") return deltaOf(mark) < 0;
  if (filter === "better") return deltaOf(mark) > 0;
  return mark.flags.includes(filter);
}

/** A lost critical event ranks below any loss of score. */
export function arranged(marks: ChunkMark[], order: Order, filter: Filter): ChunkMark[] {
  const rank = (mark: ChunkMark): number => deltaOf(mark) - (mark.flags.includes("critical") ? 2 : 0);
  const kept = marks.filter((mark) => passes(mark, filter));
  return order === "time" ? kept : kept.sort((a, b) => rank(a) - rank(b));
}
