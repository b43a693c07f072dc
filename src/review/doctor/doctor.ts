import { emptyChange, readChange } from "../../change/read-change.ts";
import type { JobContext } from "../../core/job.ts";
import { type Check, check, skip } from "../../platform/findings.ts";
import type { WorkerSpec } from "../../workers/kinds.ts";
import { findScenes } from "../scenes.ts";
import { checkDisk, checkFfmpeg, checkGit, checkJudge, checkVideos } from "./host-checks.ts";
import { checkKeys } from "./model-checks.ts";
import { tryCaption, tryJudge } from "./trials.ts";
import { checkWorker } from "./worker-checks.ts";

/** Checks what a review with these options would need. Only `deep` starts a server, and only `live` calls the judge. */
export async function runDoctor(options: WorkerSpec, job: JobContext): Promise<Check[]> {
  const { withoutFolder } = options;
  const noFolder = skip("No folder is open.", "Open the repository of your RT-VLM config, and check again.");
  const reading = withoutFolder ? Promise.resolve(emptyChange()) : readChange(options);
  const git = await check("git", async () => (withoutFolder ? noFolder : checkGit(await reading)));
  // The other checks are still of use when the change cannot be read.
  const change = await reading.catch(() => emptyChange());
  const finding = withoutFolder && !options.dedupDir ? null : findScenes(change.lead.config, options);
  const videos = await check("videos", async () => (finding ? checkVideos(await finding) : noFolder));
  const scenes = (await finding?.catch(() => null))?.scenes ?? [];
  const checks = [
    git,
    ...(await checkWorker(change.lead, options, job.signal)),
    videos,
    await check("disk", () => checkDisk(options)),
    await check("ffmpeg", checkFfmpeg),
    await check("judge", () => checkJudge(options)),
    await check("keys", () => checkKeys(change.lead, scenes, options, job.signal)),
  ];
  const [scene] = scenes;
  if (options.deep)
    checks.push(await check("caption", () => (scene ? tryCaption(scene, options, job) : skip("Needs a video."))));
  if (options.live) checks.push(await check("judge call", () => tryJudge(options, job.signal)));
  job.signal.throwIfAborted();
  return checks;
}
