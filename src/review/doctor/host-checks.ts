import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import type { Change } from "../../change/types.ts";
import { chooseJudge, type JudgeChoice } from "../../judge/choose.ts";
import { judgeEndpoint } from "../../models/open-model.ts";
import { type Finding, fail, pass, warn } from "../../platform/findings.ts";
import { storePath } from "../../platform/locations.ts";
import { resultsRoot } from "../../results/run-folder.ts";
import { FEWEST_CHUNKS_FOR_UNCHANGED } from "../../score/verdict.ts";
import { counted } from "../../score/wording.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { hasFfmpeg } from "../../video/ffmpeg.ts";
import { estimateChunks, type VideoScene } from "../scenes.ts";
import { checkShutdown } from "./model-checks.ts";

const GB = 1024 ** 3;
const DISK_BYTES = { least: 0.1 * GB, comfortable: GB };
const CHUNK_SECONDS = 10;

export function checkGit({ summary }: Change): Finding {
  const { baseCommit, settings } = summary;
  if (!baseCommit)
    return warn(
      "This folder is not in a git repository.",
      `Run reviews in the checkout of the config PR, or use ${nameOption("set")}.`,
    );
  const stopped = settings.find(({ status }) => status === "not applied");
  if (stopped)
    return warn(
      `${stopped.name} would not reach the server: ${stopped.evidence}.`,
      "Correct the change; until then no review can pass.",
    );
  return pass(`${counted(settings.length, "changed setting")} since the merge base ${baseCommit.slice(0, 8)}.`);
}

export async function checkVideos({
  scenes,
  warnings,
}: {
  scenes: VideoScene[];
  warnings: string[];
}): Promise<Finding> {
  if (warnings.length > 0)
    return warn(warnings.join(" "), "Add the videos, or take those scenes out of caption-review.yaml.");
  const unreadable: string[] = [];
  let chunks = 0;
  for (const { name, video } of scenes) {
    const count = await estimateChunks(video, CHUNK_SECONDS);
    if (count === null) unreadable.push(name);
    chunks += count ?? 0;
  }
  if (unreadable.length > 0) {
    return warn(
      `The length of ${unreadable.join(", ")} cannot be read.`,
      "Check that these are complete videos. Formats other than MP4 need ffmpeg for this.",
    );
  }
  const found = `${counted(scenes.length, "scene")}, ${counted(chunks, "chunk")}.`;
  return chunks >= FEWEST_CHUNKS_FOR_UNCHANGED
    ? pass(found)
    : warn(found, `Add footage: "unchanged" needs ${FEWEST_CHUNKS_FOR_UNCHANGED} chunks, which is ten minutes.`);
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

export function checkDisk(options: Spec): Finding {
  const places = [resultsRoot(options), storePath()].map((path) => {
    const folder = nearestExisting(path);
    accessSync(folder, constants.W_OK);
    const { bavail, bsize } = statfsSync(folder);
    return { path, free: bavail * bsize };
  });
  const { path, free } = places.reduce((a, b) => (b.free < a.free ? b : a));
  const detail = `${(free / GB).toFixed(1)} GB free for ${path}.`;
  if (free >= DISK_BYTES.comfortable) return pass(detail);
  return (free < DISK_BYTES.least ? fail : warn)(
    detail,
    `Free some space, or set ${nameOption("resultsRoot")} and CAPTION_REVIEW_HOME to another disk.`,
  );
}

export function checkFfmpeg(): Finding {
  if (hasFfmpeg()) return pass("ffmpeg and ffprobe are on the PATH.");
  return warn(
    "ffmpeg or ffprobe is not on the PATH.",
    "Install ffmpeg to make ground truth, and to see clips and frames beside the captions.",
  );
}

export async function checkJudge(choice: JudgeChoice): Promise<Finding> {
  const { judge, fallback, host } = await chooseJudge(choice);
  if (fallback) {
    return warn(
      "The claude CLI is not installed, so the offline judge would stand in.",
      `Install Claude Code, or choose a judge with ${nameOption("judge")}.`,
    );
  }
  const isOpenAi = choice.judge === "openai" || (!choice.judge && choice.judgeUrl);
  const shutdown =
    isOpenAi && (await checkShutdown(judgeEndpoint("openai", choice.judgeUrl), judge.name, nameOption("judgeModel")));
  if (shutdown) return shutdown;
  return pass(
    host
      ? `${judge.name}, at ${host}. Its login is tried only with ${nameOption("live")}.`
      : "The offline judge, which sends nothing.",
  );
}
