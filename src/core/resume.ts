import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { staleFiles } from "../change/stale.ts";
import { UserError } from "../platform/errors.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { redact, showValue } from "../platform/secrets.ts";
import { RunFolder } from "../results/layout.ts";
import { type Manifest, readManifest } from "../results/manifest.ts";
import { findRun, namedRun, rememberedFile, runsOfKind, statusOf } from "../results/run-folder.ts";
import { parseSpec, rememberedPart, type Spec } from "../spec/options.ts";

/** Keeps what `--resume` need not be told again. An option that holds a secret has to be given anew, as consent has. */
export function rememberSpec(run: RunFolder, spec: Spec): void {
  const hides = (setting: string): boolean => {
    const [name = "", value = ""] = setting.split(/=(.*)/s);
    return value !== "" && showValue([name.trim()], value) !== value;
  };
  const singly = (id: "set" | "try"): string[] =>
    (spec[id] ?? []).flatMap((setting) => {
      const [name = "", values = ""] = setting.split(/=(.*)/s);
      return id === "set" ? setting : values.split(",").map((value) => `${name}=${value.trim()}`);
    });
  const entries = Object.entries(rememberedPart(spec, spec.cwd ?? process.cwd()));
  const harmless = entries.filter(
    ([id, value]) =>
      redact(String(value)) === String(value) && !((id === "set" || id === "try") && singly(id).some(hides)),
  );
  writeJson(rememberedFile(run), Object.fromEntries(harmless));
}

export function rememberedSpec(run: RunFolder): Spec {
  return existsSync(rememberedFile(run)) ? parseSpec(readJson(rememberedFile(run), z.unknown())) : {};
}

/** Under `--resume`, fills in the options and scenes that the run was started with. */
export function withResumed<Given extends Spec>(
  spec: Given,
  kinds: Manifest["kind"][] = ["review", "noise-floor"],
): Given {
  if (!spec.resume) return spec;
  const named = /[/\\]/.test(spec.resume) ? new RunFolder(spec.resume) : namedRun({ ...spec, desc: spec.resume });
  const run = findRun({ folder: named.path });
  const manifest = readManifest(run);
  if (!manifest || !kinds.includes(manifest.kind)) {
    const nextStep = manifest?.kind === "tune" ? 'Resume it with "caption-review tune".' : "Start a new run.";
    throw new UserError(`Run ${run.name} was not captured by a ${kinds[0]}, so it cannot be resumed as one.`, nextStep);
  }
  const remembered = rememberedSpec(run);
  const otherJudge = spec.judge && spec.judge !== remembered.judge;
  return {
    ...remembered,
    ...(otherJudge && { judgeModel: undefined, judgeUrl: undefined }),
    ...(Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== undefined)) as Given),
    // The reviewer vouched for the lines as they were then.
    attest: [
      ...(manifest.change && staleFiles(manifest.change).length > 0 ? [] : (remembered.attest ?? [])),
      ...(spec.attest ?? []),
    ],
    addVideo: [...(remembered.addVideo ?? []), ...(spec.addVideo ?? []).map((file) => resolve(file))],
    desc: run.name,
    resultsRoot: dirname(run.path),
    scenes: [...manifest.scenes.map(({ name }) => name), ...(spec.scenes ?? [])],
  };
}

/** The runs that were doing this same work and ended before it was done, the latest first. */
export function unfinishedRuns(spec: Spec, kind: Manifest["kind"], identity: string): RunFolder[] {
  return runsOfKind(spec, kind).flatMap(({ run, manifest }) =>
    manifest.identity === identity && ["stopped", "failed", "captured"].includes(statusOf(run, manifest)) ? run : [],
  );
}
