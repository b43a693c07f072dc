import { csvCell } from "../platform/table.ts";
import { COLUMNS, readLabelTable, writtenLabels } from "./formats.ts";
import { labelChecker } from "./read.ts";
import type { Label, LabelledScene } from "./types.ts";

/** A label that a reviewer gave, or one copied from a model's ground truth. */
export type NewLabel = Label & { origin?: "model" };

const HEADER = [...COLUMNS, "origin"];

function rowOf({ scene, start, end, label, origin }: NewLabel, columns: string[], delimiter: string): string {
  const cells: Record<string, string> = label
    ? { scene, start: `${start}`, end: `${end}`, label, origin: origin ?? "" }
    : { scene, label: "none" };
  return columns.map((name) => csvCell(cells[name] ?? "")).join(delimiter);
}

export function labelsAsCsv(labels: NewLabel[]): string {
  return `${[HEADER.join(","), ...labels.map((label) => rowOf(label, HEADER, ","))].join("\n")}\n`;
}

/** Whether `editLabelTable` can add any scene's labels to this table. */
export function hasAllColumns(text: string, source: string): boolean {
  const { columns } = readLabelTable(text, source);
  return COLUMNS.every((name) => columns.includes(name));
}

/** Takes rows out of a table and adds others at its end. Every other line stays as it is. */
export function editLabelTable(
  text: string,
  source: string,
  scenes: LabelledScene[],
  edit: { add: NewLabel[]; removes(label: Label): boolean },
): string {
  const { columns, delimiter } = readLabelTable(text, source);
  const check = labelChecker(source, scenes);
  const removed = writtenLabels(text, source).flatMap((row) =>
    row.lines && edit.removes(check(row)) ? [row.lines] : [],
  );
  const kept = text
    .replace(/[\r\n]+$/, "")
    .split(/\r\n?|\n/)
    .filter((_, index) => !removed.some(([first, last]) => first <= index + 1 && index + 1 <= last));
  const added = edit.add.map((label) => rowOf(label, columns, delimiter));
  return [...kept, ...added, ""].join(/\r\n?|\n/.exec(text)?.[0] ?? "\n");
}
