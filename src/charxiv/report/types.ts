import type { ArmName } from "../../captions/types.ts";
import type { Interval, Verdict } from "../../score/types.ts";
import type { OfficialStats } from "../stats.ts";
import type { Outcome, Subset } from "../types.ts";

// Scores, deltas and intervals are in points. A single model stands in REF's place.

export interface ArmScore {
  /** As officially, an ungraded or failed answer counts as wrong. */
  score: number;
  /** The score if every one of those were right. */
  upperBound: number;
  ungraded: number;
  failed: number;
}

export interface SheetComparison {
  verdict: Verdict;
  reason: string;
  /** HYP minus REF over the `compared` questions, which both arms have a grade for. */
  delta: number;
  compared: number;
  interval: Interval | null;
  fixed: number;
  broken: number;
}

interface GroupScore {
  name: string;
  questions: number;
  ref: number;
  hyp: number | null;
}

export interface SubsetReport {
  name: Subset;
  questions: number;
  ref: ArmScore;
  hyp: ArmScore | null;
  comparison: SheetComparison | null;
  tables: { title: string; groups: GroupScore[] }[];
  stats: OfficialStats;
  hypStats: OfficialStats | null;
}

/** `wrong` is a single model's wrong answer. */
export type AnswerKind = "broken" | "fixed" | "wrong" | "not graded";

export interface ArmAnswer {
  outcome: Outcome;
  extracted: string;
  response: string | null;
}

export interface NotableAnswer extends Partial<Record<ArmName, ArmAnswer>> {
  key: string;
  kind: AnswerKind;
  subset: Subset;
  figure: number;
  question: string;
  truth: string;
}

export interface ChartReport {
  /** Null for a report on loose score files. */
  folder: string | null;
  /** Null for a single model, and for the test split. */
  verdict: Verdict | null;
  /** The verdict, or what stands in its place: "Stopped", "Stale, was unchanged". */
  heading: string | null;
  /** The check is finished, and its change is still the one in the working tree. */
  holds: boolean;
  headline: string;
  /** Why answers are missing or cut off, or why the result does not hold. */
  gaps: string[];
  /** Going on with the check would ask or grade what is missing. */
  canRetry: boolean;
  reasons: string[];
  notes: string[];
  models: Partial<Record<ArmName, string>>;
  subsets: SubsetReport[];
  answers: NotableAnswer[];
}
