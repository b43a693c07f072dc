import { gtRequest } from "../../capture/gt-settings.ts";
import { emptyChange, readChange } from "../../change/read-change.ts";
import type { Change } from "../../change/types.ts";
import type { JudgeChoice } from "../../judge/choose.ts";
import { isPlaceholder } from "../../platform/secrets.ts";
import { counted } from "../../score/wording.ts";
import { isDemoRepository } from "../demo/repository.ts";
import { findTruth } from "../ground-truth.ts";
import type { ReviewOptions } from "../options.ts";
import type { JobContext } from "../progress.ts";
import { findScenes, type VideoScene } from "../scenes.ts";
import { usesUrls } from "../site.ts";
import { type Check, check, type Finding, fail, pass, skip, warn } from "./check.ts";
import { checkDisk, checkFfmpeg, checkGit, checkJudge, checkVideos } from "./host-checks.ts";
import { checkRunningServers } from "./server-checks.ts";
import { checkSite } from "./site-checks.ts";
import { tryCaption, tryJudge } from "./trials.ts";

export interface DoctorOptions extends ReviewOptions {
  maxWorkers: JudgeChoice["maxWorkers"];
  deep?: boolean;
  live?: boolean;
}

/** Whether ground truth exists or can be made. The judge's key belongs to the judge's check. */
async function checkKeys(
  change: Change,
  scenes: VideoScene[],
  serverEnv: Record<string, string>,
  options: DoctorOptions,
  signal: AbortSignal,
): Promise<Finding> {
  if (isDemoRepository(change.summary.repository)) return skip("The simulator needs no key.");
  const request = gtRequest(change.config.prompt, change.arms.ref);
  const found = await findTruth(scenes, { request, run: null, source: null }, options);
  const stored = [...found.values()].filter(({ simulated }) => !simulated);
  if (scenes.length > 0 && stored.length === scenes.length)
    return pass("Ground truth is stored for every scene, so no key is needed.");
  if (options.gtUrl) return checkRunningServers({ GT: options.gtUrl }, signal);
  const lacking =
    scenes.length > 0
      ? `Ground truth is still to be made for ${counted(scenes.length - stored.length, "scene")}`
      : "Ground truth is still to be made";
  if (usesUrls(options))
    return warn(`${lacking}, which these servers cannot do.`, "Give the review --gt-url or --gt-src.");
  const name = options.gtEndpoint ? "CAPTION_REVIEW_GT_KEY" : "OPENAI_API_KEY";
  if (process.env[name]) return pass(`${name} is set, for ground truth.`);
  if (!options.gtEndpoint && serverEnv[name] && !isPlaceholder(serverEnv[name]))
    return pass(`The server has ${name}, for ground truth.`);
  // An endpoint of one's own may need no key.
  return (options.gtEndpoint ? warn : fail)(
    `${lacking}, and ${name} is not set.`,
    `Set ${name}, or give the review --gt-url or --gt-src.`,
  );
}

/** Checks what a review with these options would need. Only `deep` starts a server, and only `live` calls the judge. */
export async function runDoctor(options: DoctorOptions, job: JobContext): Promise<Check[]> {
  const reading = readChange(options);
  const git = await check("git", async () => checkGit(await reading));
  // The other checks are still of use when the change cannot be read.
  const change = await reading.catch(() => emptyChange());
  const finding = findScenes(change.config, options);
  const videos = await check("videos", async () => checkVideos(await finding));
  const scenes = (await finding.catch(() => null))?.scenes ?? [];
  const site = await checkSite(change, options, job.signal);
  const checks = [
    git,
    ...site.checks,
    videos,
    await check("disk", () => checkDisk(options)),
    await check("ffmpeg", checkFfmpeg),
    await check("judge", () => checkJudge(options)),
    await check("keys", () => checkKeys(change, scenes, site.env, options, job.signal)),
  ];
  const [scene] = scenes;
  if (options.deep)
    checks.push(await check("caption", () => (scene ? tryCaption(scene, options, job) : skip("Needs a video."))));
  if (options.live) checks.push(await check("judge call", () => tryJudge(options, job.signal)));
  job.signal.throwIfAborted();
  return checks;
}
