import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ARMS } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { redact, redactValue, rememberSecrets } from "../platform/secrets.ts";
import { CONFIG_FILE, parseConfig, readConfig } from "./config.ts";
import { configuredRequest } from "./config-edits.ts";
import { reasonsForConsent } from "./consent.ts";
import type { Difference } from "./differences.ts";
import { findBase, findRepository } from "./git.ts";
import { applyOverride, type Override, type OverrideOptions, parseSet, presetOverrides } from "./overrides.ts";
import { type RepositoryChange, readRepositoryChange } from "./repository-change.ts";
import { compareWithBase } from "./revision.ts";
import type { Change, ChangedSetting } from "./types.ts";

export interface ChangeOptions extends OverrideOptions {
  /** Any folder of the repository. */
  cwd?: string;
  base?: string;
  profile?: string;
  /** A caption-review.yaml that the reviewer trusts. */
  config?: string;
}

export function emptyChange(): Change {
  return {
    summary: { repository: null, baseCommit: null, profile: null, settings: [], files: [], notReviewed: [], notes: [] },
    arms: { ref: { env: {}, request: {} }, hyp: { env: {}, request: {} } },
    unsafe: [],
    config: parseConfig("", CONFIG_FILE, "."),
    compose: { problem: "This folder is not in a git repository." },
    serverFiles: [],
  };
}

/** With no history there is no change to distrust, so the folder's own caption-review.yaml is used. */
function withoutHistory(folder: string, sets: Override[], options: ChangeOptions): RepositoryChange {
  if (options.base || options.profile) {
    throw new UserError(
      `${folder} is not in a git repository with commits.`,
      "Run this inside the checkout of the change.",
    );
  }
  const own = resolve(folder, CONFIG_FILE);
  const config =
    options.config || existsSync(own) ? readConfig(options.config ?? own) : parseConfig("", CONFIG_FILE, folder);
  return { ...emptyChange(), config, differences: [], configOverrides: configuredRequest(config), directSets: sets };
}

function toSetting({ name, kind, serverName, ref, hyp, source, obstacle }: Difference): ChangedSetting {
  const show = (value: string | null): string | null =>
    value && redactValue(name, redactValue(serverName ?? name, value));
  const outcome = obstacle
    ? ({ status: "not applied", evidence: redact(obstacle) } as const)
    : ({ status: "unverified", evidence: "not yet seen at the server" } as const);
  return { name, kind, serverName, ref: show(ref), hyp: show(hyp), source, ...outcome };
}

/** Each arm's settings: REF from the merge base, HYP from the working tree and the command line. */
export async function readChange(given: ChangeOptions = {}): Promise<Change> {
  const folder = resolve(given.cwd ?? ".");
  const options = { ...given, config: given.config ? resolve(folder, given.config) : undefined };
  const sets = (options.set ?? []).map(parseSet);
  rememberSecrets({
    MODEL_PATH: options.modelPath,
    ...Object.fromEntries(sets.map(({ name, hyp }) => [name, String(hyp ?? "")])),
  });
  const presets = presetOverrides(options);
  const repository = await findRepository(folder);
  const base = repository && (await findBase(repository, options.base));
  const { summary, arms, config, compose, serverFiles, ...found } =
    repository && base
      ? await readRepositoryChange(await compareWithBase(repository, base), sets, options)
      : withoutHistory(folder, sets, options);

  const differences = [...found.configOverrides, ...presets, ...found.directSets].reduce(
    (earlier, override) => applyOverride(arms, earlier, override),
    found.differences,
  );
  for (const arm of ARMS) rememberSecrets(arms[arm].env);
  const unsafe = reasonsForConsent(differences, serverFiles);
  return { summary: { ...summary, settings: differences.map(toSetting) }, arms, unsafe, config, compose, serverFiles };
}

/** For a review that needs a difference between the arms and has none. */
export function noChangeError({ summary }: Change): UserError {
  const alternative = "give a change with --preset frame-selection or --set KEY=VALUE.";
  if (!summary.baseCommit) {
    return new UserError(
      "There is no config change: this folder is not in a git repository.",
      `Run this in the checkout of a config PR, or ${alternative}`,
    );
  }
  const { notReviewed } = summary;
  const rest = notReviewed.length > 3 ? ", …" : "";
  const others =
    notReviewed.length > 0 ? ` Changed, but not for RT-VLM: ${notReviewed.slice(0, 3).join(", ")}${rest}.` : "";
  return new UserError(
    `There is no config change: RT-VLM gets the same settings as at ${summary.baseCommit.slice(0, 8)}.${others}`,
    `Check out a config PR, compare with another branch with --base, or ${alternative}`,
  );
}
