import { ARMS } from "../../captions/types.ts";
import { capitalised } from "../../score/wording.ts";
import { AGES } from "../arm-names.ts";
import { type ChecklistItem, stateOf } from "../checklist.ts";
import { openingOf, TITLES } from "../opening.ts";
import { placeOfExample } from "../sentences.ts";
import type { Example, Report } from "../types.ts";
import { blocks, bullets, text } from "./syntax.ts";

// Not a task list, which anyone who may edit the comment could tick.
const MARKS = { met: "✅", "not met": "❌", "not checked": "➖" };

function checklistLine(item: ChecklistItem, most: number): string {
  const state = stateOf(item);
  const below = bullets(item.missing, most).replace(/^-/gm, "  -");
  const line = `- ${MARKS[state]} ${item.title}${item.met ? "" : `: **${state}**`}. ${text(item.note)}`;
  return `${line.trim()}${below && `\n${below}`}`;
}

function exampleLines(example: Example, index: number, repeats: number): string {
  const captions = ARMS.map((arm) => `   - ${capitalised(AGES[arm])}: ${text(example[arm])}`);
  return [`${index + 1}. **${text(placeOfExample(example, repeats))}.** ${text(example.fault)}`, ...captions].join(
    "\n",
  );
}

/** `most` limits each list. */
export function firstScreen(report: Report, title: string, most: number): string {
  const { outcome, nextStep, notes, checklist, examples, settings, frames, basis } = openingOf(report);
  const titled = (name: string, lines: string[]): string | false =>
    lines.length > 0 && `**${name}**\n\n${lines.join("\n")}`;
  return blocks(
    `## ${title}: ${report.heading.replace(/^./, (letter) => letter.toLowerCase())}`,
    report.caveat && `> ${text(report.caveat)}`,
    `${text(outcome)} ${nextStep && `**${text(nextStep)}**`}`.trim(),
    bullets(notes, most),
    titled(
      TITLES.checklist,
      checklist.map((item) => checklistLine(item, most)),
    ),
    titled(
      TITLES.examples,
      examples.map((example, index) => exampleLines(example, index, report.repeats)),
    ),
    text([settings, frames, basis].join(" ").trim()),
  );
}
