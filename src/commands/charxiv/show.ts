import type { ChartReport, NotableAnswer, SubsetReport } from "../../charxiv/report/types.ts";
import { shownScore } from "../../charxiv/report/wording.ts";
import { UserError } from "../../platform/errors.ts";
import { capitalised, fixed, formatInterval, signed } from "../../score/wording.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { alignColumns } from "../columns.ts";
import type { Outcome } from "../outcome.ts";
import { tripsGate } from "../results/show-report.ts";

const MOST_ANSWERS = 5;

function scoreTable(subsets: SubsetReport[], paired: boolean): string {
  const head = paired
    ? ["REF", "HYP", "Delta", "95% interval", "Fixed", "Broken", "Verdict"]
    : ["Score", "Ungraded", "Failed"];
  const rows = subsets.map(({ name, questions, ref, hyp, comparison: pair }) => {
    const cells = pair
      ? [
          hyp ? shownScore(hyp) : "",
          signed(pair.delta, 2),
          formatInterval(pair.interval, 2),
          pair.fixed,
          pair.broken,
          pair.verdict,
        ]
      : [ref.ungraded, ref.failed];
    return [capitalised(name), questions, shownScore(ref), ...cells].map(String);
  });
  return alignColumns([["Subset", "Questions", ...head], ...rows]);
}

function breakdownTable({ name, tables, hyp }: SubsetReport): string {
  const rows = tables.flatMap(({ title, groups }, index) => [
    [
      index === 0 ? `${capitalised(name)} ${title.toLowerCase()}` : title,
      ...(index > 0 ? [] : ["Questions", ...(hyp ? ["REF", "HYP"] : ["Score"])]),
    ],
    ...groups.map((group) => [
      `  ${group.name}`,
      String(group.questions),
      fixed(group.ref, 2),
      hyp ? fixed(group.hyp, 2) : "",
    ]),
  ]);
  return alignColumns(rows);
}

function brokenAnswers(answers: NotableAnswer[]): string {
  const broken = answers.filter(({ kind }) => kind === "broken");
  const lines = broken.slice(0, MOST_ANSWERS).map(({ figure, question, truth, hyp }) => {
    const said = (hyp?.extracted ?? "").slice(0, 80);
    return `- Figure ${figure}: ${question} True: ${truth}. HYP: ${said}.`.replace(/\s+/g, " ");
  });
  const more =
    broken.length > MOST_ANSWERS ? [`  and ${broken.length - MOST_ANSWERS} more, in the editor or with --json`] : [];
  return broken.length > 0 ? ["Broken answers", ...lines, ...more].join("\n") : "";
}

function reportText({
  verdict,
  heading,
  headline,
  gaps,
  reasons,
  notes,
  subsets,
  answers,
  folder,
}: ChartReport): string {
  const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);
  return [
    ...subsets.map(breakdownTable),
    brokenAnswers(answers),
    // The tables are long, so the result comes last, where the terminal leaves it in view.
    [heading ? `${heading}. ${headline}` : headline, ...bullets([...gaps, ...reasons])].join("\n"),
    subsets.length > 0 && scoreTable(subsets, verdict !== null),
    bullets(notes).join("\n"),
    folder && `Files: ${folder}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** One official file covers one subset, whose figures then stand at the top level too. */
function reportJson(report: ChartReport): object {
  const [only, other] = report.subsets;
  return only && !other
    ? { stats: only.stats, hypStats: only.hypStats ?? undefined, ...only.comparison, ...report }
    : report;
}

function applyGate(report: ChartReport, spec: Spec): void {
  if (!spec.failOn) return;
  if (!report.verdict)
    throw new UserError(`${nameOption("failOn")} needs a verdict, and only a pair has one.`, "Compare REF with HYP.");
  if (tripsGate(spec, report.verdict)) process.exitCode = 1;
  else if (!report.holds) throw new UserError(`${report.heading}.`, "Run the check again.");
  else if (report.subsets.every(({ comparison }) => !comparison?.compared)) {
    throw new UserError("No question has a grade in both arms.", "Mend the problems listed in the report.");
  }
}

export function showChartReport(report: ChartReport, spec: Spec): Outcome<object> {
  return { value: reportJson(report), text: () => reportText(report), afterPrinting: () => applyGate(report, spec) };
}
