import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { parseJson, readText, validate } from "../platform/files.ts";

export const identifier = z.union([z.string(), z.number().transform(String)]);

export const milliseconds = z.preprocess(
  (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
  z.number().nonnegative(),
);

/** The records of a JSON Lines file, or of a JSON list. `what` names them where there are none. */
export function readRecords<T>(path: string, schema: z.ZodType<T>, what: string): T[] {
  const text = readText(path);
  const records = text.trimStart().startsWith("[")
    ? (parseJson(text, path) as unknown[]).map((value, at) => validate(schema, value, `Entry ${at + 1} of ${path}`))
    : text.split(/\r\n?|\n/).flatMap((line, at) => {
        const source = `Line ${at + 1} of ${path}`;
        return line.trim() === "" ? [] : [validate(schema, parseJson(line, source), source)];
      });
  if (records.length === 0) throw new UserError(`${path} has no ${what}.`, "Give one JSON object a line.");
  return records;
}
