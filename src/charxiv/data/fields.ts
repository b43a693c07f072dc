import * as z from "zod";
import { TEMPLATES } from "../templates.ts";
import type { SubplotLocation } from "../types.ts";

/** Parquet holds whole numbers as 64-bit integers, floats or text, depending on what wrote it. */
export function wholeNumber(lowest: number, highest = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  return z.union([z.number(), z.bigint(), z.string()]).transform(Number).pipe(z.int().min(lowest).max(highest));
}

export const qid = wholeNumber(1, TEMPLATES.length);
export const answerType = wholeNumber(1, 4);
export const source = wholeNumber(1, 3);
export const answer = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => (value === null || value === undefined ? null : String(value)));
export const year = wholeNumber(0).transform((value) => String(value % 100).padStart(2, "0"));

export function gridLocation(row: number, column: number): SubplotLocation {
  return row === 0 ? null : { row, column };
}

export const subplotLocation = z.union([
  z.string(),
  z.tuple([wholeNumber(0), wholeNumber(0)]).transform(([row, column]) => gridLocation(row, column)),
]);
