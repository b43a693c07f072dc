import { AXES } from "../../score/types.ts";
import { fixed, formatInterval, MEASURE_NAMES, signed } from "../../score/wording.ts";
import { answerRows, answerSceneRows } from "../answer-tables.ts";
import { legendFor } from "../arm-names.ts";
import { savingsRows } from "../savings-wording.ts";
import { figuresOf, MEANINGS, SCORE_COLUMNS, sceneRows, scoreCells } from "../score-tables.ts";
import { findingLists, ONE_ARM_TITLE } from "../sentences.ts";
import type { Report, Scene, Summary } from "../types.ts";
import { FEW_SCENES, scenesToShow, worstFirst } from "../worst-scenes.ts";
import { firstScreen } from "./first-screen.ts";
import { accuracyTable, baselineTable, f1Table } from "./reference-tables.ts";
import { blocks, bullets, section, table, text } from "./syntax.ts";

function axisRows({ ref, hyp, delta, interval, samples }: Summary): (string | number)[][] {
  const scores = (["score", "combined", ...AXES] as const).map((measure) => [
    MEASURE_NAMES[measure],
    samples[measure],
    fixed(ref[measure], 4),
    fixed(hyp[measure], 4),
    signed(delta[measure], 4),
    formatInterval(interval[measure], 4),
  ]);
  const faults = (
    [
      ["false alarms", "falseAlarms"],
      ["collapsed captions", "collapsed"],
    ] as const
  ).map(([name, key]) => {
    const [before, after] = [ref[key], hyp[key]];
    if (before === null || after === null) return [name, "", "unknown", "unknown", "", ""];
    const places = Number.isInteger(before) && Number.isInteger(after) ? 0 : 1;
    return [name, "", fixed(before, places), fixed(after, places), signed(after - before, places), ""];
  });
  return [...scores, ...faults];
}

const AXIS_HEADER = ["Measure", "samples", "REF", "HYP", "Δ", "95% interval"];

/** Only the first column holds text from outside. */
function textTable([header = [], ...rows]: string[][]): string {
  return rows.length === 0
    ? ""
    : table(
        header,
        rows.map(([name = "", ...figures]) => [text(name), ...figures]),
      );
}

function costTable({ savings }: Report): string {
  return textTable([["Cost", "Old", "New"], ...savingsRows(savings)]);
}

/** With these scenes' rows alone. The totals stay those of all. */
function narrowed(report: Report, scenes: Scene[]): Report {
  if (scenes.length === report.scenes.length) return report;
  const { baseline } = report;
  const rows = baseline?.rows.filter(({ scene }) => scenes.some(({ name }) => name === scene)) ?? [];
  return { ...report, scenes, baseline: baseline && { ...baseline, rows } };
}

function withLegend(body: string): string {
  return blocks(legendFor([body]), body);
}

const SUMMARY_LIMITS = { opening: 10, items: 30, scenes: 25 };

/** `summary.md`: the first screen, the statistics, every axis, the reference's tables, then the findings. */
export function summaryMarkdown(report: Report): string {
  const { answers } = report.total;
  const { scenes, note } = scenesToShow(report, SUMMARY_LIMITS.scenes);
  const shown = narrowed(report, scenes);
  const axesByScene = scenes.flatMap((scene) =>
    axisRows(scene).map(([measure, ...cells]) => [`${measure} (${text(scene.name)})`, ...cells]),
  );
  const lists = findingLists(report);
  const isCut = note || lists.some(({ items }) => items.length > SUMMARY_LIMITS.items);
  const figures = blocks(
    isCut && `${note} \`caption-review table --json\` gives every scene and finding.`.trim(),
    section("Statistics", bullets(report.grounds.statistics, SUMMARY_LIMITS.opening)),
    costTable(report),
    answers &&
      blocks(
        section("Alerts", textTable(answerRows(answers))),
        section("Alerts by scene", textTable(answerSceneRows(scenes))),
      ),
    report.groups.length > 0 &&
      !answers &&
      blocks(
        section("All axes", table(AXIS_HEADER, axisRows(report.total))),
        accuracyTable(shown),
        f1Table(shown),
        baselineTable(shown),
        scenes.length > 1 && section("All axes by scene", table(AXIS_HEADER, axesByScene)),
      ),
    ...lists.map(({ title, items }) => section(title, bullets(items, SUMMARY_LIMITS.items))),
  );
  return `${blocks(firstScreen(report, "Verdict", SUMMARY_LIMITS.opening), figures && "## Figures and findings", withLegend(figures))}\n`;
}

/** GitHub takes 65,536 characters in a comment. */
const COMMENT_LIMITS = { opening: 3, items: 10, incidents: 30, itemLength: 300 };

function measureTable(report: Report): string {
  // `combined` would be a second overall figure beside the score, and has no part in the verdict.
  const figures = figuresOf(report).filter((figure, _, all) => figure !== "combined" || !all.includes("score"));
  const rows = figures.map((figure) => [MEASURE_NAMES[figure], MEANINGS[figure], ...scoreCells(report.total, figure)]);
  return textTable([["Measure", "From 0 to 1, against the ground truth", ...SCORE_COLUMNS], ...rows]);
}

export function pullRequestComment(report: Report): string {
  const shorten = (item: string): string =>
    item.length > COMMENT_LIMITS.itemLength ? `${item.slice(0, COMMENT_LIMITS.itemLength)}…` : item;
  const lists = findingLists(report).map(({ title, items }) => {
    const most = title === ONE_ARM_TITLE || title === "Incidents" ? "incidents" : "items";
    return section(title, bullets(items.map(shorten), COMMENT_LIMITS[most]));
  });
  const { scenes, note } = scenesToShow(report, FEW_SCENES);
  const { answers } = report.total;
  const details = blocks(
    answers ? textTable(answerRows(answers)) : measureTable(report),
    costTable(report),
    scenes.length > 1 &&
      textTable(answers ? answerSceneRows(worstFirst(scenes)) : sceneRows(report, worstFirst(scenes))),
    note,
    baselineTable(narrowed(report, scenes)),
    ...lists,
  );
  return `${blocks(
    firstScreen(report, "Caption Review", COMMENT_LIMITS.opening),
    details && `<details><summary>Figures and findings</summary>\n\n${withLegend(details)}\n\n</details>`,
  )}\n`;
}
