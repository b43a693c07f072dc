// A config file as entries with their lines, so that one can be rewritten and every other byte kept.
import { ENV_PATH, YAML_PATH } from "./client-config.ts";

export interface ConfigEntry {
  /** The keys that lead to it. The same in two revisions of a file. */
  path: string;
  parent: ConfigEntry | null;
  /** Lines from 0. `end` is after its value, and `blockEnd` after the other fields of a list item that it opens. */
  start: number;
  end: number;
  blockEnd: number;
}

/** A file's new content. `file` is relative to the repository. */
export interface ConfigEdit {
  file: string;
  text: string;
}

const KEY = /^\s*(- +)?(?:export\s+)?["']?([^\s"'=:]+)["']?\s*[:=]/;
const OPENS_TEXT = /: +([|>]|["'].*[^"',\s]\s*$)/;
const NAMES_ITEM = /^(rule_id|alert_type|id|name)$/;

/** Each with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function isEnvFile(file: string): boolean {
  return ENV_PATH.test(file) || (!YAML_PATH.test(file) && /env/i.test(file));
}

function envEnd(lines: string[], start: number): number {
  const quoted = /^[^=:]*[=:][ \t]*(["'])(?:\\.|(?!\1)[^\\])*\1/s.exec(lines.slice(start).join(""));
  return start + (quoted ? linesOf(quoted[0]).length : 1);
}

/** A list may be written at its key's own depth. */
function depthOf(line: string): number {
  return line.search(/\S/) + (/^\s*- /.test(line) ? 0.5 : 0);
}

function endOfDeeper(lines: string[], start: number, depth: number): number {
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (depthOf(line) > depth) end = at + 1;
    else if (!/^\s*(#|$)/.test(line)) break;
  }
  return end;
}

/** In the order of their lines. A file of another kind, such as a prompt, is one entry. */
export function entriesIn(lines: string[], file: string): ConfigEntry[] {
  const isEnv = isEnvFile(file);
  if (!isEnv && !YAML_PATH.test(file))
    return lines.length > 0
      ? [{ path: "text", parent: null, start: 0, end: lines.length, blockEnd: lines.length }]
      : [];
  const entries: ConfigEntry[] = [];
  const seen = new Map<string, number>();
  for (const [start, line] of lines.entries()) {
    let parent = entries.at(-1) ?? null;
    while (parent && parent.blockEnd <= start) parent = parent.parent;
    const isText = parent && start < parent.end && (isEnv || OPENS_TEXT.test(lines[parent.start] ?? ""));
    if (isText || /^\s*(#|$)/.test(line)) continue;
    const [, dash = "", key] = KEY.exec(line) ?? [];
    const named = `${parent?.path ?? ""}/${key && !(dash && NAMES_ITEM.test(key)) ? key : line.trim()}`;
    seen.set(named, (seen.get(named) ?? 0) + 1);
    const blockEnd = isEnv ? envEnd(lines, start) : endOfDeeper(lines, start, depthOf(line));
    const end = dash ? endOfDeeper(lines, start, line.search(/\S/) + dash.length) : blockEnd;
    entries.push({ path: `${named}#${seen.get(named)}`, parent, start, end, blockEnd });
  }
  return entries;
}
