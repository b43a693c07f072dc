import type { Tuning } from "../../results/tuning.ts";
import { FRONTIER_NOTE, tuningLines, tuningRows } from "../tuning-wording.ts";
import { blocks, bullets, table, text } from "./syntax.ts";

/** `stale` says what has changed in the repository since. */
export function tuningComment(tuning: Tuning, stale: string[]): string {
  const [headline = "", ...notes] = tuningLines(tuning);
  const keys = Object.keys(tuning.candidates[0]?.settings ?? {}).length;
  const [header = [], ...rows] = tuningRows(tuning).map((cells) =>
    cells.map((cell, at) => (at < keys ? text(cell) : cell)),
  );
  return `${blocks(
    `## Caption Review: tuning${stale.length > 0 ? ", stale" : ""}`,
    stale.length > 0 && `> ${text(stale.join(" "))}`,
    text(headline),
    bullets(notes),
    `<details><summary>Every candidate</summary>\n\n${table(header, rows)}\n\n${text(FRONTIER_NOTE)}\n\n</details>`,
  )}\n`;
}
