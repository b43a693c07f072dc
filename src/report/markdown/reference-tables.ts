import { fixed, signed } from "../../score/wording.ts";
import { BASELINE_CAUTION } from "../sentences.ts";
import { difference } from "../summaries.ts";
import type { Report, Summary } from "../types.ts";
import { blocks, section, table, text } from "./syntax.ts";

// The three tables of the reference's summary.md, with its titles and columns.

function bold(cell: string | number): string {
  return cell === "" ? "" : `**${cell}**`;
}

function accuracyCells({ chunks, ref, hyp, delta, timeSaved }: Summary, frames: string): (string | number)[] {
  return [
    chunks,
    hyp.frames?.imageMode ?? "n/a",
    frames,
    fixed(ref.combined, 4),
    fixed(hyp.combined, 4),
    signed(delta.combined, 4),
    fixed(ref.seconds, 2),
    fixed(hyp.seconds, 2),
    signed(difference(hyp.seconds, ref.seconds), 2),
    timeSaved === null ? "n/a" : `${signed(-100 * timeSaved, 1)}%`,
  ];
}

export function accuracyTable({ name, scenes, total }: Report): string {
  const header = [
    "Scene",
    "chunks",
    "image-mode",
    "frames/chunk REF→HYP",
    "REF acc",
    "HYP acc",
    "Δ acc",
    "REF s",
    "HYP s",
    "Δt",
    "Δt%",
  ];
  const rows = scenes.map((scene) => [
    text(scene.name),
    ...accuracyCells(scene, `${fixed(scene.ref.frames?.mean, 1)}→${fixed(scene.hyp.frames?.mean, 1)}`),
  ]);
  const totalRow = ["TOTAL/wtd", ...accuracyCells(total, "")].map(bold);
  return section(`Accuracy and processing time — ${text(name)}`, table(header, [...rows, totalRow]));
}

export function f1Table({ name, judge, scenes, total }: Report): string {
  const cells = ({ ref, hyp, delta }: Summary, axis: "entityF1" | "eventF1"): string[] => [
    fixed(ref[axis], 4),
    fixed(hyp[axis], 4),
    signed(delta[axis], 4),
  ];
  const header = ["Scene", "entity F1 REF", "entity F1 HYP", "Δ", "event F1 REF", "event F1 HYP", "Δ"];
  const rows = [
    ...scenes.map((scene) => [text(scene.name), ...cells(scene, "entityF1"), ...cells(scene, "eventF1")]),
    ["wtd entity F1", ...cells(total, "entityF1"), "", "", ""].map(bold),
    ["wtd event F1", "", "", "", ...cells(total, "eventF1")].map(bold),
  ];
  return section(`LLM-as-judge F1 detail (${text(judge.name)}) — ${text(name)}`, table(header, rows));
}

export function baselineTable({ name, baseline }: Report): string {
  if (!baseline) return "";
  const header = [
    "Scene",
    "image-mode base→cur",
    "HYP acc base",
    "HYP acc cur",
    "Δ acc",
    "HYP s base",
    "HYP s cur",
    "Δ HYP s",
  ];
  const rows = baseline.rows.map(({ scene, imageMode, combined, seconds }) => [
    text(scene),
    `${fixed(imageMode.base, 0)}→${fixed(imageMode.current, 0)}`,
    fixed(combined.base, 4),
    fixed(combined.current, 4),
    signed(difference(combined.current, combined.base), 4),
    fixed(seconds.base, 2),
    fixed(seconds.current, 2),
    signed(difference(seconds.current, seconds.base), 2),
  ]);
  return section(
    `Incremental effect — ${text(name)} vs ${text(baseline.name)}`,
    blocks(table(header, rows), `Caution: ${BASELINE_CAUTION}`),
  );
}
