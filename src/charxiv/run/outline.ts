import { redact } from "../../platform/secrets.ts";
import { counted } from "../../score/wording.ts";
import { buildQuestions } from "../questions.ts";
import type { ChartSet } from "../types.ts";
import type { Subjects } from "./subjects.ts";

/** What a check is about to do, for the user to confirm. */
export interface CheckOutline {
  lines: string[];
  /** Each reason why it needs explicit consent. Also among the lines. */
  unsafe: string[];
  download: boolean;
}

interface Intent {
  subjects: Subjects;
  /** The charts, or the URL that they would come from. */
  data: ChartSet | string;
  limit: number | null;
  judge: { model: { name: string }; host: string } | null;
}

function describeData({ data, limit }: Intent): string {
  if (typeof data === "string") return `Charts: to be downloaded from ${data}. The annotations are CC BY-SA 4.0.`;
  return `Charts: ${counted(buildQuestions(data.charts, limit).length, "question")} from ${data.path}.`;
}

export function outlineCheck(intent: Intent): CheckOutline {
  const { subjects, data, judge } = intent;
  const settings = subjects.change?.settings ?? [];
  const lines = [
    `Asks: ${subjects.description}.`,
    ...settings.map(({ name, ref, hyp }) => `Change: ${name}: ${ref ?? "unset"} → ${hyp ?? "unset"}`),
    describeData(intent),
    judge
      ? `Grading: rules first; the other responses go to ${judge.model.name} at ${judge.host}.`
      : "Grading: rules alone, with no model judge.",
    ...subjects.unsafe.map((reason) => `Needs consent: ${reason}`),
  ];
  return { lines: lines.map(redact), unsafe: subjects.unsafe, download: typeof data === "string" };
}
