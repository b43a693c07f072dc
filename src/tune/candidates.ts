// Reads `--try KEY=a,b,c`.
import { parse } from "csv-parse/sync";
import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";

const MOST_CANDIDATES = 64;

/** A value for each key that is tried. */
export type Settings = Record<string, string>;

function valuesOf(name: string, written: string): string[] {
  try {
    const rows: string[][] = parse(written, { trim: true, relax_quotes: true, relax_column_count: true });
    return [...new Set(rows.flat().filter(Boolean))];
  } catch {
    throw new UserError(
      `The values of ${name} open a quote that is never closed.`,
      'Write one that holds a comma as "a, b".',
    );
  }
}

/** Every combination of the values. A key that is given twice has the values of both. */
export function candidatesOf(tries: string[] = []): Settings[] {
  const values = new Map<string, string[]>();
  const example = `For example: ${nameOption("try", "max_tokens=512,1024,2048")}.`;
  for (const written of tries.length > 0 ? tries : [""]) {
    const [, name = "", list = ""] = /^\s*([A-Za-z_]\w*)\s*=(.*)$/s.exec(written) ?? [];
    const own = valuesOf(name, list);
    if (own.length === 0) throw new UserError(`${nameOption("try")} takes a setting and the values to try.`, example);
    values.set(name, [...new Set([...(values.get(name) ?? []), ...own])]);
  }
  const count = [...values.values()].reduce((product, { length }) => product * length, 1);
  if (count > MOST_CANDIDATES)
    throw new UserError(
      `These values make ${count} candidates, and at most ${MOST_CANDIDATES} can be tried.`,
      "Give fewer.",
    );
  return [...values].reduce<Settings[]>(
    (combined, [name, own]) => combined.flatMap((settings) => own.map((value) => ({ ...settings, [name]: value }))),
    [{}],
  );
}

export function asSets(settings: Settings): string[] {
  return Object.entries(settings).map(([name, value]) => `${name}=${value}`);
}
