import { UserError } from "../platform/errors.ts";
import { requireIntact } from "../platform/files.ts";
import { literal } from "./interpolate.ts";
import type { Source } from "./types.ts";

/** `NAME=value`, with its quotes taken off and its variables not yet filled in. */
export interface Assignment {
  name: string;
  template: string;
  /** Null for `--set`. */
  source: Source | null;
  /** From the env file of a Compose `include`: it counts only where no outer layer has the name. */
  isDefault?: boolean;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", $: "$$", '"': '"', "\\": "\\" };

function unquote(quote: string, body: string): string {
  if (quote === "'") return literal(body.replaceAll("\\'", "'"));
  return body.replace(/\\(.)/gs, (whole, letter: string) => ESCAPES[letter] ?? whole);
}

function closingQuote(text: string, opening: number): number {
  for (let index = opening + 1; index < text.length; index++) {
    if (text[index] === "\\") index++;
    else if (text[index] === text[opening]) return index;
  }
  return -1;
}

/** Reads an env file as Compose does. Nothing in it is run, and messages never quote it, as it may hold secrets. */
export function parseEnvFile(content: string, file: string): Assignment[] {
  const text = `${content.replace(/\r\n?/g, "\n")}\n`;
  const head = /(?:export[ \t]+)?([\p{L}\p{N}_.[\]-]+)[ \t]*(?:([=:])[ \t]*|(?=\n))/uy;
  const assignments: Assignment[] = [];
  let [position, line] = [0, 1];
  const refuse = (cause: string): UserError =>
    new UserError(`Line ${line} of ${file} ${cause}.`, "Correct it and try again.");
  const advance = (to: number): void => {
    for (; position < to; position++) if (text[position] === "\n") line++;
  };

  while (position < text.length) {
    const letter = text.charAt(position);
    if (/\s/.test(letter)) {
      advance(position + 1);
      continue;
    }
    let end = text.indexOf("\n", position);
    if (letter !== "#") {
      head.lastIndex = position;
      const [, name, sign] = head.exec(text) ?? [];
      if (!name) throw refuse("is not of the form NAME=value");
      const [start, source] = [head.lastIndex, { file, line }];
      const quote = text.charAt(start);
      if (quote === '"' || quote === "'") {
        end = closingQuote(text, start) + 1;
        if (end === 0) throw refuse("opens a quote that is never closed");
        assignments.push({ name, source, template: unquote(quote, text.slice(start + 1, end - 1)) });
      } else if (sign) {
        const [value = ""] = text.slice(start, end).split(" #", 1);
        assignments.push({ name, source, template: value.trimEnd() });
      }
    }
    advance(end);
  }
  for (const { template, source } of assignments) requireIntact(template, `Line ${source?.line} of ${file}`);
  return assignments;
}
