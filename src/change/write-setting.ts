// Writes values to the config lines that set them, in the way that those lines are written.
import { parseDocument } from "yaml";
import { UserError } from "../platform/errors.ts";
import { typedValue } from "./client-config.ts";
import { CONFIG_FILE } from "./config.ts";
import { type ConfigEdit, entriesIn, isEnvFile, lineEnd, linesOf } from "./config-entries.ts";
import { literal } from "./interpolate.ts";
import { readConfigFile } from "./revert.ts";
import type { Comparison } from "./revision.ts";
import { linesOfSetting, type Scope, type SettingLine } from "./setting-lines.ts";

const PLAIN = /^[\w.+/@-][\w.+/:@-]*$/;
/** What comes before the value, the value, and a comma or comment after it. */
const ASSIGNMENT = /^(\s*(?:- +)?(?:export\s+)?["']?[^\s"'=:]+["']?\s*[:=][ \t]*)(.*?)(,?(?:\s+#[^"']*?)?\s*)$/s;

function inEnvFile(value: string): string {
  return PLAIN.test(value) ? value : JSON.stringify(literal(value));
}

/** Null where the line does not hold the value as such, as when a client works it out from another. */
function rewritten(lines: string[], file: string, { value: now }: SettingLine, value: string): string | null {
  const [first = ""] = lines;
  const [, head, old = "", tail = ""] = ASSIGNMENT.exec(first) ?? [];
  if (head === undefined) return null;
  const bare = old.replace(/^["']|["']$/g, "");
  if (PLAIN.test(bare) && now !== null && bare.toLowerCase() !== now.toLowerCase() && Number(bare) !== Number(now))
    return null;
  if (lines.length === 1 && PLAIN.test(value) && PLAIN.test(bare)) return head + old.replace(bare, value) + tail;
  // A list item or a flow mapping would need other quoting, and only some readers of YAML fill in a `$`.
  if (!isEnvFile(file) && (head.trimEnd().endsWith("=") || /^[{[]/.test(old) || value.includes("$"))) return null;
  const ending = lines.length === 1 ? tail : (/\r?\n$/.exec(first)?.[0] ?? "");
  return head.replace(/:$/, ": ") + (isEnvFile(file) ? inEnvFile(value) : JSON.stringify(value)) + ending;
}

/** Null where it cannot be written safely. */
export function withValue(text: string, place: SettingLine, value: string): string | null {
  const { file, line, variable } = place;
  if (file === CONFIG_FILE) {
    const document = parseDocument(text);
    document.setIn(
      variable === "prompt" && !document.hasIn(["request", variable]) ? [variable] : ["request", variable],
      typedValue(variable, value),
    );
    return document.toString({ lineWidth: 0 }).replaceAll("\n", lineEnd(text));
  }
  if (line === null)
    return `${text}${/[^\n]$/.test(text) ? lineEnd(text) : ""}${variable}=${inEnvFile(value)}${lineEnd(text)}`;
  const lines = linesOf(text);
  const entry = entriesIn(lines, file).find(({ start }) => start === line - 1);
  if (entry?.path === "text") return value + lineEnd(text);
  const written = entry && rewritten(lines.slice(entry.start, entry.end), file, place, value);
  return entry && written ? lines.toSpliced(entry.start, entry.end - entry.start, written).join("") : null;
}

export function writeSettings(comparison: Comparison, settings: Record<string, string>, scope: Scope): ConfigEdit[] {
  const places = Object.entries(settings).flatMap(([name, value]) => {
    const lines = linesOfSetting(comparison, name, scope);
    if (lines.length === 0)
      throw new UserError(
        `No config file has a place for ${name}.`,
        `Set it to ${value} by hand, where the deployment should pass it on.`,
      );
    return [...new Map(lines.map((place) => [`${place.file}:${place.line}`, { place, name, value }])).values()];
  });
  const texts = new Map<string, string>();
  // From the bottom, so that the lines above keep their numbers.
  for (const { place, name, value } of places.sort(
    (a, b) => (b.place.line ?? Infinity) - (a.place.line ?? Infinity) || 0,
  )) {
    const text = withValue(texts.get(place.file) ?? readConfigFile(comparison.repository, place.file), place, value);
    if (text === null)
      throw new UserError(
        `${name} is not written as a plain value at ${place.file}:${place.line}.`,
        `Edit that line by hand, so that it gives ${value}.`,
      );
    texts.set(place.file, text);
  }
  return [...texts].map(([file, text]) => ({ file, text }));
}
