import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { ARMS, type ArmName } from "../captions/types.ts";
import { readText, requireIntact, validate } from "../platform/files.ts";
import { redact } from "../platform/secrets.ts";
import { nameOption } from "../spec/naming.ts";
import { CONFIG_FILE, configSchema, parseConfig, type ReviewConfig, readConfig } from "./config.ts";
import type { Override } from "./overrides.ts";
import { type Comparison, relativePath } from "./revision.ts";
import { fieldsOf } from "./yaml-file.ts";

const requestPart = z.object({ request: configSchema.shape.request, prompt: configSchema.shape.prompt });

/** The file that the reviewer names, or else the base revision's. */
export function trustedConfig({ ref, base, repository }: Comparison, path?: string): ReviewConfig {
  return path
    ? readConfig(path)
    : parseConfig(ref.read(CONFIG_FILE) ?? "", `${CONFIG_FILE} of ${base.name}`, repository, (file) => {
        const text = ref.read(relativePath(repository, file));
        return text && requireIntact(text, `${relativePath(repository, file)} of ${base.name}`);
      });
}

function requestOf({ request, prompt }: Partial<z.infer<typeof requestPart>>): Record<string, unknown> {
  return prompt ? { ...request, prompt } : { ...request };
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

function requestEdits(comparison: Comparison): Override[] {
  const requestIn = (arm: ArmName): Record<string, unknown> =>
    requestOf(validate(requestPart, comparison[arm].yaml(CONFIG_FILE)?.value ?? {}, CONFIG_FILE));
  const [before, after] = [requestIn("ref"), requestIn("hyp")];
  return Object.keys({ ...before, ...after })
    .filter((name) => !isDeepStrictEqual(before[name], after[name]))
    .map((name) => {
      const file = comparison[name in after ? "hyp" : "ref"].yaml(CONFIG_FILE);
      const source = file?.source(name === "prompt" && name in fieldsOf(file.value) ? [name] : ["request", name]);
      return { name, kind: "request", ref: before[name], hyp: after[name], by: CONFIG_FILE, source };
    });
}

/** A change to caption-review.yaml may alter the request, and nothing about its own review. `named` is `--config`. */
export function readConfigEdits(
  comparison: Comparison,
  trusted: ReviewConfig,
  named?: string,
): { overrides: Override[]; notes: string[] } {
  const configured = configuredRequest(trusted);
  if (!comparison.changed.has(CONFIG_FILE)) return { overrides: configured, notes: [] };
  const isNew = comparison.ref.read(CONFIG_FILE) === null;
  const isTrusted = named !== undefined && readText(named) === comparison.hyp.read(CONFIG_FILE);
  // The first review of a repository trusts its new file for both arms.
  const edits = isNew && isTrusted ? [] : requestEdits(comparison);
  const overrides = [...configured.filter(({ name }) => !edits.some((edit) => edit.name === name)), ...edits];

  const [before = {}, after = {}] = ARMS.map((arm) => fieldsOf(comparison[arm].yaml(CONFIG_FILE)?.value));
  const ignored = Object.keys({ ...before, ...after }).filter(
    (key) => !(key in requestPart.shape) && !isDeepStrictEqual(before[key], after[key]),
  );
  if (isTrusted || ignored.length === 0) return { overrides, notes: [] };
  const note = `The change ${isNew ? "adds" : "edits"} ${CONFIG_FILE}, but cannot steer its own review, so its ${ignored.join(", ")} had no effect.`;
  return { overrides, notes: [redact(`${note} If you trust it, give ${nameOption("config", CONFIG_FILE)}.`)] };
}
