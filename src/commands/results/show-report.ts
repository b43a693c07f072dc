import { join } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { answerRows, answerSceneRows } from "../../report/answer-tables.ts";
import { otherReasons } from "../../report/checklist.ts";
import { describeTime } from "../../report/headline.ts";
import { leadOf } from "../../report/lead.ts";
import { describeItem, findingLists } from "../../report/sentences.ts";
import { holds } from "../../report/standing.ts";
import type { Report, Summary } from "../../report/types.ts";
import { AXES, type Figure, type Verdict } from "../../score/types.ts";
import { fixed, formatInterval, MEASURE_NAMES, signed } from "../../score/wording.ts";
import type { Spec } from "../../spec/options.ts";
import type { Outcome } from "../outcome.ts";

const MOST_ITEMS = 5;

/** The first column is text and aligns left; the others are figures. */
export function alignColumns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

function scoreCells({ ref, hyp, delta, interval, samples }: Summary, measure: Figure): string[] {
  return [
    String(samples[measure]),
    fixed(ref[measure], 4),
    fixed(hyp[measure], 4),
    signed(delta[measure], 4),
    formatInterval(interval[measure]),
  ];
}

function list(items: string[], most: number): string {
  const more = items.length > most ? [`  and ${items.length - most} more in summary.md`] : [];
  return [...items.slice(0, most).map((item) => `- ${item.replace(/\s+/g, " ")}`), ...more].join("\n");
}

function checklistText({ checklist }: Report): string | false {
  const lines = checklist.flatMap((item) => {
    const [first, ...missing] = describeItem(item).map((line) => line.replace(/\s+/g, " "));
    return [`[${item.met ? "x" : item.met === null ? "-" : " "}] ${first}`, ...missing.map((line) => `    - ${line}`)];
  });
  return lines.length > 0 && ["What a pass needs", ...lines].join("\n");
}

function reportText(report: Report): string {
  const sceneRow = (name: string, summary: Summary): string[] => [
    name,
    ...scoreCells(summary, leadOf(summary).figure),
    describeTime(summary.timeSaved).replace(/ ?time ?/, ""),
  ];
  const { baseline, total } = report;
  const parts = [
    [report.headline, report.caveat, list(otherReasons(report), Infinity)].filter(Boolean).join("\n"),
    checklistText(report),
    total.answers && [answerRows(total.answers), answerSceneRows(report.scenes)].map(alignColumns).join("\n\n"),
    report.groups.length > 0 &&
      !total.answers &&
      alignColumns([
        ["Score by scene", "Chunks", "REF", "HYP", "Delta", "95% interval", "Time"],
        ...report.scenes.map((scene) => sceneRow(scene.name, scene)),
        sceneRow("Total", total),
        [],
        ...(["combined", ...AXES] as const)
          .filter((axis) => total.ref[axis] !== null)
          .map((axis) => [MEASURE_NAMES[axis], ...scoreCells(total, axis)]),
      ]),
    baseline &&
      `HYP against that of ${baseline.name}, which was not captured together with it\n${alignColumns([
        ["Scene", "Base", "Now", "Base s", "Now s"],
        ...baseline.rows.map(({ scene, combined, seconds }) => [
          scene,
          fixed(combined.base, 4),
          fixed(combined.current, 4),
          fixed(seconds.base, 2),
          fixed(seconds.current, 2),
        ]),
      ])}`,
    ...findingLists(report).map(({ title, items }) => `${title}\n${list(items, MOST_ITEMS)}`),
    `Full report: ${join(report.folder, "summary.md")}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function tripsGate({ failOn }: Spec, verdict: Verdict): boolean {
  return failOn !== undefined && (verdict === "worse" || verdict === failOn);
}

function applyGate(report: Report, spec: Spec): void {
  const unscored = report.groups.find(({ delta, chunks }) => delta === null && chunks === 0);
  if (tripsGate(spec, report.verdict)) process.exitCode = 1;
  // A gate that looks only for `worse` must not go green on a run that does not hold, or that measured nothing.
  else if (spec.failOn && !holds(report))
    throw new UserError(`${report.name}: ${report.heading}.`, report.caveat ?? "");
  else if (spec.failOn && unscored) {
    const what = report.groups.length > 1 ? `group ${unscored.number} of ${report.name}` : report.name;
    throw new UserError(`No chunk of ${what} could be scored.`, "Mend the problems listed in the report.");
  }
}

export function showReport(report: Report, spec: Spec): Outcome<Report> {
  return { value: report, text: () => reportText(report), afterPrinting: () => applyGate(report, spec) };
}
