// Gives some settings their lines of the base revision back, and leaves the rest of the change as it is.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../platform/errors.ts";
import { parseJson, readText } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { type ConfigEdit, type ConfigEntry, entriesIn, lineEnd, linesOf } from "./config-entries.ts";
import { git, readTextAtCommit } from "./git.ts";
import { relativePath } from "./revision.ts";
import type { Source } from "./types.ts";

/** A removed setting has the line that it had at the base. */
export type NamedLine = Source & { name: string };

const range = (start: number, end: number): number[] => Array.from({ length: end - start }, (_, at) => start + at);

function sideOf(
  text: string,
  file: string,
): { lines: string[]; entries: ConfigEntry[]; byPath: Map<string, ConfigEntry> } {
  const lines = linesOf(text);
  const entries = entriesIn(lines, file);
  return { lines, entries, byPath: new Map(entries.map((entry) => [entry.path, entry])) };
}

/** Null where one of the lines is not an edit. */
export function revertIn(file: string, before: string, now: string, wanted: Omit<NamedLine, "file">[]): string | null {
  const [base, own] = [sideOf(before, file), sideOf(now, file)];
  const textOf = ({ lines }: typeof base, entry: ConfigEntry | undefined): string | undefined =>
    entry &&
    lines
      .slice(entry.start, entry.end)
      .map((line) => line.trimEnd())
      .join("\n");
  const dropped = new Set<number>();
  /** By the working tree's line that they go before, the base's lines. */
  const restored = new Map<number, Set<number>>();
  const restore = (at: number, lines: number[]): unknown =>
    restored.set(at, new Set([...(restored.get(at) ?? []), ...lines]));

  function undo(entry: ConfigEntry): void {
    const earlier = base.byPath.get(entry.path);
    for (const line of range(entry.start, earlier ? entry.end : entry.blockEnd)) dropped.add(line);
    if (earlier) restore(entry.start, range(earlier.start, earlier.end));
    const { parent } = entry;
    const isEmptied = parent && own.entries.every((other) => other.parent !== parent || dropped.has(other.start));
    if (!earlier && isEmptied && !base.byPath.has(parent.path)) undo(parent);
  }

  function bringBack(entry: ConfigEntry, lines: number[]): void {
    const { parent } = entry;
    if (parent && !own.byPath.has(parent.path)) {
      bringBack(parent, [parent.start, ...lines]);
      return;
    }
    const sibling = base.entries.findLast(
      (other) => other.parent === parent && other.start < entry.start && own.byPath.has(other.path),
    );
    restore(
      sibling ? Number(own.byPath.get(sibling.path)?.blockEnd) : (own.byPath.get(parent?.path ?? "")?.start ?? -1) + 1,
      lines,
    );
  }

  for (const { line, name } of wanted) {
    const edited = own.entries.find(
      (entry) => entry.start === line - 1 && textOf(own, entry) !== textOf(base, base.byPath.get(entry.path)),
    );
    const removed = base.entries.find((entry) => entry.start === line - 1 && !own.byPath.has(entry.path));
    const isNamed = (entry: ConfigEntry | undefined): boolean => entry?.path.split(/[/#\s"']/).includes(name) ?? false;
    if (removed && (!edited || (isNamed(removed) && !isNamed(edited))))
      bringBack(removed, range(removed.start, removed.blockEnd));
    else if (edited) undo(edited);
    else return null;
  }
  const end = lineEnd(now || before);
  const lines = range(0, own.lines.length + 1).flatMap((at) => [
    ...[...(restored.get(at) ?? [])].sort((a, b) => a - b).map((line) => base.lines[line] ?? ""),
    ...(dropped.has(at) ? [] : own.lines.slice(at, at + 1)),
  ]);
  const text = lines
    .map((line) => (restored.size + dropped.size > 0 && !line.endsWith(end) ? line.replace(/\r?\n?$/, end) : line))
    .join("");
  return now === "" || now.endsWith("\n") ? text : text.slice(0, -end.length);
}

/** The working tree's file, or nothing where it has none. The path comes from a stored run, which may be anyone's. */
export function readConfigFile(repository: string, file: string): string {
  if (relativePath(repository, file).startsWith("../"))
    throw new UserError(`${file} is not in the repository.`, "Edit it by hand.");
  return existsSync(resolve(repository, file)) ? readText(resolve(repository, file), LIMITS.configBytes) : "";
}

export async function revertLines(repository: string, baseCommit: string, lines: NamedLine[]): Promise<ConfigEdit[]> {
  // Its files would otherwise look empty, and the lines would be deleted.
  if ((await git(repository, "rev-parse", "--verify", "--end-of-options", `${baseCommit}^{commit}`)) === null)
    throw new UserError("The base commit of this run is no longer in the repository.", "Review the change again.");
  return [...new Set(lines.map(({ file }) => file))].map((file) => {
    const wanted = lines.filter((line) => line.file === file);
    const now = readConfigFile(repository, file);
    const text = revertIn(file, readTextAtCommit(repository, baseCommit, file) ?? "", now, wanted);
    if (text === null)
      throw new UserError(
        `The edit to ${wanted.map(({ name }) => name).join(", ")} is not where it was in ${file}.`,
        "Revert it by hand.",
      );
    if (file.endsWith(".json") && text) parseJson(text, `${file} without those lines`);
    return { file, text };
  });
}
