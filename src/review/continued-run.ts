// Decides whether a review adds to a run that exists, or starts a new one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { serverIdentity } from "../capture/client.ts";
import type { Schedule } from "../capture/schedule.ts";
import type { Group } from "../change/types.ts";
import { unfinishedRuns } from "../core/resume.ts";
import { UserError } from "../platform/errors.ts";
import { readLossyText } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { withoutCredentials } from "../platform/secrets.ts";
import { hasGroundTruth, hasPair } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { groupsOf, runsStartedAs } from "../results/run-folder.ts";
import { nameOption } from "../spec/naming.ts";
import type { Spec } from "../spec/options.ts";
import { containerName } from "../workers/container/name.ts";
import { urlPairs } from "../workers/urls/pairs.ts";
import type { VideoScene } from "./scenes.ts";

/** What a run's captures and ground truth are made with. `identity` is null while only ground truth is made. */
export interface Making {
  identity: string | null;
  /** For each group. */
  truthKeys: string[];
  scenes: VideoScene[];
}

function groupIdentity({ arms, summary, serverFiles }: Group, schedule: Schedule, spec: Spec): string {
  const urls = urlPairs(spec).flatMap(({ ref, hyp }) => [ref, hyp].map((url) => url && serverIdentity(url)));
  const place = urls.some(Boolean) ? urls.concat(spec.visionModel ?? []) : (spec.target ?? containerName(spec));
  const services = summary.settings.filter(({ kind }) => kind === "service").map(({ name, hyp }) => [name, hyp]);
  const paths = serverFiles.map((file) => join(summary.repository ?? "", file));
  const code = paths.map((path) => existsSync(path) && readLossyText(path));
  // A hidden value of the service shows only in its file's hash.
  const edits = services.length > 0 ? [services, code, summary.files] : [services, code];
  const settings = JSON.stringify([arms.ref, spec.noiseFloor ? arms.ref : arms.hyp], withoutCredentials);
  return contentKey(settings, place, schedule, spec.noiseFloor ? null : edits);
}

export function refServersKey({ arms }: Group, spec: Spec): string {
  const urls = [spec.refUrl ?? []].flat().map(serverIdentity);
  const place = urls.length > 0 ? [urls.sort(), spec.visionModel] : (spec.target ?? containerName(spec));
  return contentKey(place, JSON.stringify(arms.ref.env, withoutCredentials));
}

/** A hash of all that decides the captures. A rotated key changes no caption, so credentials stay out of it. */
export function identityOf(groups: { group: Group; schedule: Schedule }[], spec: Spec): string {
  const [first, ...others] = groups.map(({ group, schedule }) => groupIdentity(group, schedule, spec));
  return first && others.length === 0 ? first : contentKey(first, others);
}

function holdsPairs(run: RunFolder): boolean {
  return groupsOf(run).some((group) => group.scenes().some(hasPair));
}

/** Why what is made this way cannot join the run. Null if it can. */
function conflictWith(run: RunFolder, { identity, truthKeys, scenes }: Making): string | null {
  const manifest = readManifest(run);
  if (identity && manifest?.identity !== identity && holdsPairs(run)) {
    return `Run ${run.name} holds captions made with other settings or servers.`;
  }
  const holdsOtherTruth = (group: RunFolder, index: number): boolean =>
    (readManifest(group)?.truthKey ?? truthKeys[index]) !== truthKeys[index] && group.scenes().some(hasGroundTruth);
  if (groupsOf(run).some(holdsOtherTruth))
    return `Run ${run.name} holds ground truth for another prompt or chunk length.`;
  const replaced = scenes.find(({ name, videoHash }) => {
    const before = manifest?.scenes.find((scene) => scene.name === name)?.videoHash ?? videoHash;
    const folders = groupsOf(run).map((group) => group.scene(name));
    return before !== videoHash && folders.some((folder) => hasPair(folder) || hasGroundTruth(folder));
  });
  return replaced ? `The video of scene ${replaced.name} has changed since run ${run.name} was captured.` : null;
}

/**
 * The run of this name is continued where that adds to it. Otherwise a job that `mayStartAnew` gets null, for a new
 * run beside it, and any other is refused.
 */
export function runToContinue(spec: Spec, making: Making, mayStartAnew: boolean, warnings: string[]): RunFolder | null {
  const started = spec.desc ? runsStartedAs({ ...spec, desc: spec.desc }) : [];
  const kind = spec.noiseFloor ? "noise-floor" : "review";
  const run = (!spec.resume && started.find((other) => readManifest(other)?.kind === kind)) || started.at(-1);
  if (!run || !existsSync(run.path)) {
    const unfinished = making.identity && unfinishedRuns(spec, kind, making.identity).find(holdsPairs);
    if (unfinished)
      warnings.push(
        `Run ${unfinished.name} has part of this already; keep it with ${nameOption("resume", unfinished.name)}.`,
      );
    return null;
  }
  const conflict = conflictWith(run, making);
  if (conflict && !mayStartAnew) {
    const same = "Check out the same change and give the same options, or review this one as a new run.";
    throw new UserError(conflict, spec.resume ? same : `Start a new run under another ${nameOption("desc")}.`);
  }
  const captured = groupsOf(run).every((group) =>
    making.scenes.every(({ name }) => hasPair(group.scene(name, spec.repeats ?? 1))),
  );
  const finished = mayStartAnew && captured && readManifest(run)?.status === "finished";
  if (!conflict && !finished) return run;
  warnings.push(
    `${conflict ?? `Run ${run.name} is finished; ${nameOption("resume")} would keep its captions.`} This is a new run beside it.`,
  );
  return null;
}
