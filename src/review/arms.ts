import { isDeepStrictEqual } from "node:util";
import type { ArmName } from "../captions/types.ts";
import { launch, type ReadyServer } from "../capture/launch.ts";
import { maskedBy } from "../capture/setting-status.ts";
import { armRequest, armServer } from "../capture/settings.ts";
import type { Site } from "../capture/target.ts";
import { serverIdentity } from "../capture/targets/running-servers.ts";
import { MODEL_VARIABLE } from "../change/names.ts";
import { noChangeError, readChange } from "../change/read-change.ts";
import type { Change, ChangedSetting } from "../change/types.ts";
import { UserError } from "../platform/errors.ts";
import { redactValue } from "../platform/secrets.ts";
import { checkConsent, recoverAbandoned, withSite } from "./borrow.ts";
import type { ArmOptions } from "./options.ts";
import type { JobContext, Stage } from "./progress.ts";
import { chooseSite, usesUrls } from "./site.ts";
import { watchFor } from "./watch.ts";

function oneServerForBoth({ refUrl, hypUrl }: ArmOptions): boolean {
  return Boolean(refUrl && hypUrl && serverIdentity(refUrl) === serverIdentity(hypUrl));
}

/** Refuses a review whose arms cannot differ. Two running servers may differ in ways that no file shows. */
export function checkArmsDiffer(change: Change, options: ArmOptions): void {
  if (usesUrls(options) && !(options.refUrl && options.hypUrl)) {
    const nextStep = "Give both --ref-url and --hyp-url; for a change to request fields alone they can be the same.";
    throw new UserError("Only one arm's server is named.", nextStep);
  }
  const differs = change.summary.settings.length > 0 || change.serverFiles.length > 0;
  if (!differs && (!usesUrls(options) || oneServerForBoth(options))) throw noChangeError(change);
}

/** Whether one server can serve both arms. */
export function onlyRequestsDiffer({ arms, serverFiles, summary }: Change): boolean {
  const serviceChanged = summary.settings.some(({ kind }) => kind === "service");
  return isDeepStrictEqual(arms.ref.env, arms.hyp.env) && serverFiles.length === 0 && !serviceChanged;
}

/** Marks the settings that are known, before any server starts, never to take effect on this site. */
function settingsOnSite(change: Change, site: Site, options: ArmOptions): ChangedSetting[] {
  const requests = { ref: armRequest(change.arms, "ref", 1), hyp: armRequest(change.arms, "hyp", 1) };
  return change.summary.settings.map((read) => {
    // Where REF leaves a number to us, the plan and the report show the one that is sent.
    const sent = read.kind === "request" && read.serverName && requests.ref[read.serverName];
    const setting = read.ref === null && typeof sent === "number" ? { ...read, ref: String(sent) } : read;
    const notApplied = (evidence: string): ChangedSetting => ({ ...setting, status: "not applied", evidence });
    if (setting.status === "not applied") return setting;
    if (setting.kind !== "request" && oneServerForBoth(options))
      return notApplied("Both arms use the same running server.");
    if (setting.kind !== "service") return { ...setting, ...maskedBy(setting, requests) };
    if (site.kind === "compose")
      return { ...setting, status: "applied", evidence: "Each arm runs its own Compose service." };
    return site.kind === "urls" ? setting : notApplied("Only --target compose can apply it.");
  });
}

/** Where the base revision names no model, or nothing that `--set` could replace, REF is the container as it stands. */
function withOwnValues(change: Change, { env: own = {} }: Site): Change {
  const env = { ...change.arms.ref.env };
  const settings = change.summary.settings.map((setting) => {
    const { kind, serverName: name, ref, source } = setting;
    if (kind !== "env" || !name || ref !== null || !own[name]) return setting;
    if (source && !MODEL_VARIABLE.test(name)) return setting;
    env[name] = own[name];
    return { ...setting, ref: redactValue(name, own[name]) };
  });
  const arms = { ...change.arms, ref: { ...change.arms.ref, env } };
  return { ...change, arms, summary: { ...change.summary, settings } };
}

export function changeOnSite(read: Change, site: Site, options: ArmOptions): Change {
  const change = withOwnValues(read, site);
  return { ...change, summary: { ...change.summary, settings: settingsOnSite(change, site, options) } };
}

/** The two arms and their site, for work other than captioning scenes. */
export interface Arms {
  options: ArmOptions;
  change: Change;
  site: Site;
  /** All that needs consent. */
  unsafe: string[];
}

/** Starts nothing and needs no videos. Call `checkArmsDiffer` where the job needs a change. */
export async function planArms(options: ArmOptions): Promise<Arms> {
  const read = await readChange(options);
  const site = await chooseSite(options, read);
  const change = changeOnSite(read, site, options);
  return { options, change, site, unsafe: [...change.unsafe, ...site.unsafe] };
}

/** Lends `work` a way to start each arm's server, one at a time, and puts everything back afterwards. */
export async function withArmServers<T>(
  { options, change, site, unsafe }: Arms,
  job: JobContext,
  stage: Stage,
  work: (startArm: (arm: ArmName) => Promise<ReadyServer>) => Promise<T>,
): Promise<T> {
  checkConsent(unsafe, options);
  await recoverAbandoned(job, site);
  const watch = watchFor(job, stage, options);
  let shared: ReadyServer | null = null;
  return withSite(site, job, () =>
    work(async (arm) => {
      if (shared) return shared;
      await site.target.stop();
      watch.say(`${site.kind === "urls" ? "Connecting to" : "Starting"} the ${arm.toUpperCase()} server`);
      const server = await launch(site.target, armServer(change.arms, arm), watch);
      if (site.kind !== "urls" && onlyRequestsDiffer(change)) shared = server;
      return server;
    }),
  );
}
