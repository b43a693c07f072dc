import { AXES } from "../../score/types.ts";
import { fixed, formatInterval, MEASURE_NAMES, signed } from "../../score/wording.ts";
import { answerRows, answerSceneRows, sceneChange } from "../answer-tables.ts";
import { otherReasons } from "../checklist.ts";
import { describeItem, findingLists, oneArmTitle } from "../sentences.ts";
import type { Report, Summary } from "../types.ts";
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

function scoreByScene({ scenes }: Report): string {
  const rows = scenes.map((scene) => [text(scene.name), ...(axisRows(scene)[0] ?? []).slice(1)]);
  return table(["Score by scene", ...AXIS_HEADER.slice(1)], rows);
}

function textTable([header = [], ...rows]: string[][]): string {
  return table(
    header,
    rows.map((row) => row.map(text)),
  );
}

function checklistLines({ checklist }: Report, most: number): string {
  const lines = checklist.map((item) => {
    const [first = "", ...missing] = describeItem(item);
    const below = bullets(missing, most).replace(/^-/gm, "  -");
    return `- [${item.met ? "x" : " "}] ${text(first)}${below && `\n${below}`}`;
  });
  return lines.join("\n");
}

/** `most` limits each list. */
function opening(report: Report, most = Infinity): string {
  const { heading, headline, caveat } = report;
  return blocks(
    `## Verdict: ${heading.replace(/^./, (letter) => letter.toLowerCase())}`,
    text(headline),
    caveat && text(caveat),
    bullets(otherReasons(report), most),
    section("What a pass needs", checklistLines(report, most)),
  );
}

/** `summary.md`: the verdict, the score and every axis, the reference's tables, then every finding. */
export function summaryMarkdown(report: Report): string {
  const { answers } = report.total;
  const sceneRows = report.scenes.flatMap((scene) =>
    axisRows(scene).map(([measure, ...cells]) => [`${measure} (${text(scene.name)})`, ...cells]),
  );
  return `${blocks(
    opening(report),
    answers &&
      blocks(
        section("Alerts", textTable(answerRows(answers))),
        section("Alerts by scene", textTable(answerSceneRows(report.scenes))),
      ),
    report.groups.length > 0 &&
      !answers &&
      blocks(
        section("All axes", table(AXIS_HEADER, axisRows(report.total))),
        accuracyTable(report),
        f1Table(report),
        baselineTable(report),
        report.scenes.length > 1 && section("All axes by scene", table(AXIS_HEADER, sceneRows)),
      ),
    ...findingLists(report).map(({ title, items }) => section(title, bullets(items))),
  )}\n`;
}

/** GitHub takes 65,536 characters in a comment. */
const COMMENT_LIMITS = { items: 10, incidents: 50, itemLength: 300, scenes: 40 };

export function pullRequestComment(report: Report): string {
  const shorten = (item: string): string =>
    item.length > COMMENT_LIMITS.itemLength ? `${item.slice(0, COMMENT_LIMITS.itemLength)}…` : item;
  const lists = findingLists(report).map(({ title, items }) =>
    section(title, bullets(items.map(shorten), COMMENT_LIMITS[title === oneArmTitle(report) ? "incidents" : "items"])),
  );
  const worstFirst = report.scenes.toSorted((a, b) => sceneChange(a) - sceneChange(b));
  const shown = {
    ...report,
    scenes: worstFirst.slice(0, COMMENT_LIMITS.scenes),
  };
  const hidden = report.scenes.length - shown.scenes.length;
  const { answers } = report.total;
  const details = blocks(
    answers ? textTable(answerSceneRows(shown.scenes)) : blocks(scoreByScene(shown), accuracyTable(shown)),
    hidden > 0 && `The ${hidden} best scenes are left out.`,
    baselineTable(report),
  );
  return `${blocks(
    opening(shown, COMMENT_LIMITS.items).replace("## Verdict", "## Caption Review"),
    report.groups.length > 0 && (answers ? textTable(answerRows(answers)) : table(AXIS_HEADER, axisRows(report.total))),
    ...lists,
    report.groups.length > 0 && `<details><summary>Scenes, worst first</summary>\n\n${details}\n\n</details>`,
  )}\n`;
}
