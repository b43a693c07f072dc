import { isMap, isNode, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import { describeError, UserError } from "../platform/errors.ts";
import { requireIntact } from "../platform/files.ts";
import type { Source } from "./types.ts";

export type YamlPath = (string | number)[];

export interface YamlFile {
  value: unknown;
  /** Where the deepest part of `path` that exists is written. */
  source(path: YamlPath): Source;
  tag(path: YamlPath): string | undefined;
}

const MAX_ALIASES = 10_000;

/** The fields of a mapping; none for anything else. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : {};
}

export function fieldsAt({ value }: YamlFile, path: string[]): Record<string, unknown> {
  return fieldsOf(path.reduce((inner, key) => fieldsOf(inner)[key], value));
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

/** The last of two equal keys wins, since RT-VLM's own Compose file has such a pair. */
export function parseYaml(text: string, file: string, options: { uniqueKeys?: boolean } = {}): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "silent",
    ...options,
  });
  const refuse = (reason: string): UserError =>
    new UserError(`${file} is not valid YAML (${reason}).`, "Correct it and try again.");
  const [error] = document.errors;
  if (error) throw refuse(`line ${lineCounter.linePos(error.pos[0]).line}: ${error.message}`);
  let value: unknown;
  let values: string;
  try {
    value = document.toJS({ maxAliasCount: MAX_ALIASES });
    // An alias inside its own anchor makes a cycle, which this finds.
    values = JSON.stringify(value);
  } catch (cause) {
    throw refuse(describeError(cause).slice(0, 80));
  }
  requireIntact(values, file);

  const locate = (path: YamlPath): { node: unknown; offset: number } => {
    let [node, offset]: [unknown, number] = [document.contents, 0];
    for (const step of path) {
      const pair = isMap(node) ? node.items.findLast(({ key }) => String(key) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      offset = ((pair?.key ?? node) as Node | undefined)?.range?.[0] ?? offset;
    }
    return { node, offset };
  };
  return {
    value,
    source: (path) => ({ file, line: lineCounter.linePos(locate(path).offset).line }),
    tag(path) {
      const { node } = locate(path);
      return isNode(node) ? node.tag : undefined;
    },
  };
}
