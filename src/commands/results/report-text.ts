import { join } from "node:path";
import { ARMS } from "../../captions/types.ts";
import { answerRows, answerSceneRows } from "../../report/answer-tables.ts";
import { AGES, legendFor } from "../../report/arm-names.ts";
import { type ChecklistItem, stateOf } from "../../report/checklist.ts";
import { openingOf, TITLES } from "../../report/opening.ts";
import { savingsRows } from "../../report/savings-wording.ts";
import { measureRows, sceneRows } from "../../report/score-tables.ts";
import { findingLists, placeOfExample } from "../../report/sentences.ts";
import type { Example, Report } from "../../report/types.ts";
import { FEW_SCENES, scenesToShow, worstFirst } from "../../report/worst-scenes.ts";
import { capitalised, fixed } from "../../score/wording.ts";
import { alignColumns } from "../columns.ts";

const MOST_ITEMS = 5;
const MARKS = { met: "[x]", "not met": "[ ]", "not checked": "[-]" };

function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join("\n");
}

function paragraphs(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function list(items: string[], indent = ""): string {
  const more = items.length > MOST_ITEMS ? `${indent}  and ${items.length - MOST_ITEMS} more` : "";
  return lines(...items.slice(0, MOST_ITEMS).map((item) => `${indent}- ${oneLine(item)}`), more);
}

function checklistLines(item: ChecklistItem): string {
  const state = stateOf(item);
  return lines(
    oneLine(`${MARKS[state]} ${item.title}${item.met ? "" : `: ${state}`}. ${item.note}`),
    list(item.missing, "    "),
  );
}

function exampleLines(example: Example, repeats: number): string {
  const captions = ARMS.map((arm) => `    ${capitalised(AGES[arm])}: ${example[arm]}`);
  return lines(`- ${placeOfExample(example, repeats)}. ${example.fault}`, ...captions);
}

function firstScreen(report: Report): string {
  const { outcome, nextStep, notes, checklist, examples, settings, frames, basis } = openingOf(report);
  return paragraphs(
    lines(`${report.heading}: ${[report.caveat, outcome].filter(Boolean).join(" ")}`, nextStep, list(notes)),
    checklist.length > 0 && lines(TITLES.checklist, ...checklist.map(checklistLines)),
    examples.length > 0 && lines(TITLES.examples, ...examples.map((example) => exampleLines(example, report.repeats))),
    lines(oneLine(settings), frames, basis),
  );
}

function figures(report: Report): string {
  const { baseline, total, savings } = report;
  const { scenes, note } = scenesToShow(report, FEW_SCENES);
  const tables = total.answers
    ? [answerRows(total.answers), answerSceneRows(worstFirst(scenes))]
    : [measureRows(report), sceneRows(report, worstFirst(scenes))];
  const isShown = (scene: string): boolean => !note || scenes.some(({ name }) => name === scene);
  return paragraphs(
    ...[[["Cost", "Old", "New"], ...savingsRows(savings)], ...tables].map(
      (rows) => rows.length > 1 && alignColumns(rows),
    ),
    note,
    baseline &&
      `The new config against that of ${baseline.name}, which was not captured together with it\n${alignColumns([
        ["Scene", "Base", "Now", "Base s", "Now s"],
        ...baseline.rows
          .filter(({ scene }) => isShown(scene))
          .map(({ scene, combined, seconds }) => [
            scene,
            fixed(combined.base, 4),
            fixed(combined.current, 4),
            fixed(seconds.base, 2),
            fixed(seconds.current, 2),
          ]),
      ])}`,
    ...findingLists(report).map(({ title, items }) => lines(title, list(items))),
  );
}

export function reportText(report: Report): string {
  const below = figures(report);
  return paragraphs(
    firstScreen(report),
    below,
    lines(legendFor([below]), `Full report: ${join(report.folder, "summary.md")}`),
  );
}
