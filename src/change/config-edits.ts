import { isDeepStrictEqual } from "node:util";
import type { ArmName } from "../captions/types.ts";
import { CONFIG_FILE, parseConfig, type ReviewConfig, readConfig } from "./config.ts";
import type { Override } from "./overrides.ts";
import type { Comparison } from "./revision.ts";

function configOf(comparison: Comparison, arm: ArmName): ReviewConfig {
  const name = arm === "ref" ? `${CONFIG_FILE} of ${comparison.base.name}` : CONFIG_FILE;
  return parseConfig(comparison[arm].read(CONFIG_FILE) ?? "", name, comparison.repository);
}

/** The file that the reviewer names, or else the base revision's. */
export function trustedConfig(comparison: Comparison, path?: string): ReviewConfig {
  return path ? readConfig(path) : configOf(comparison, "ref");
}

function requestOf({ request, prompt }: ReviewConfig): Record<string, unknown> {
  return prompt ? { ...request, prompt } : request;
}

/** The request that both arms send. */
export function configuredRequest(config: ReviewConfig): Override[] {
  return Object.entries(requestOf(config)).map(([name, value]) => ({
    name,
    kind: "request",
    ref: value,
    hyp: value,
    by: CONFIG_FILE,
  }));
}

/** A change to caption-review.yaml may alter the request, and nothing about its own review. */
export function readConfigEdits(
  comparison: Comparison,
  trusted: ReviewConfig,
  isNamed: boolean,
): { overrides: Override[]; notes: string[] } {
  const unedited = { overrides: configuredRequest(trusted), notes: [] };
  if (!comparison.changed.has(CONFIG_FILE)) return unedited;
  const edited = configOf(comparison, "hyp");
  const isNew = comparison.ref.read(CONFIG_FILE) === null;
  if (isNew && isNamed && isDeepStrictEqual(edited, trusted)) return unedited;

  const [before, after] = [requestOf(configOf(comparison, "ref")), requestOf(edited)];
  const edits = Object.keys({ ...before, ...after })
    .filter((name) => !isDeepStrictEqual(before[name], after[name]))
    .map((name): Override => {
      const file = comparison[name in after ? "hyp" : "ref"].yaml(CONFIG_FILE);
      const source = file?.source(name === "prompt" && !(name in edited.request) ? [name] : ["request", name]);
      return { name, kind: "request", ref: before[name], hyp: after[name], by: CONFIG_FILE, source };
    });
  const overrides = [...unedited.overrides.filter(({ name }) => !edits.some((edit) => edit.name === name)), ...edits];

  const ignored = (["margin", "videos", "scenes", "context", "queries", "compose"] as const).filter(
    (key) => !isDeepStrictEqual(edited[key], trusted[key]),
  );
  if (ignored.length === 0) return { overrides, notes: [] };
  const origin = isNamed ? "the file given with --config" : comparison.base.name;
  const note = `The change ${isNew ? "adds" : "edits"} ${CONFIG_FILE}, but cannot steer its own review: ${origin} decides ${ignored.join(", ")}.`;
  return { overrides, notes: [isNamed ? note : `${note} If you trust the edit, add --config ${CONFIG_FILE}.`] };
}
