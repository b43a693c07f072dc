import { existsSync } from "node:fs";
import * as z from "zod";
import { readJson, writeJson } from "../platform/files.ts";
import { storePath } from "../platform/locations.ts";
import { derivedName } from "./cache.ts";
import { decodeFrames } from "./decode.ts";
import type { VideoInfo } from "./probe.ts";
import type { FrameRange } from "./time-base.ts";

/** ffmpeg's scene score. 0.3 misses a cut between two similar street shots. */
const THRESHOLD = 0.2;
const SHORTEST_SHOT_FRAMES = 6;
/** A score depends on the two frames before it, and a cut on its rivals. */
const CONTEXT_FRAMES = SHORTEST_SHOT_FRAMES + 2;

function cacheFile(video: VideoInfo, { startFrame, endFrame }: FrameRange): string {
  return storePath("video", "cuts", `${derivedName(video.path, video.rate, THRESHOLD, startFrame, endFrame)}.json`);
}

async function scan(video: VideoInfo, range: FrameRange, signal?: AbortSignal): Promise<number[]> {
  const startFrame = Math.max(0, range.startFrame - CONTEXT_FRAMES);
  const filters = ["scale=320:-2:flags=fast_bilinear", `select='gt(scene,${THRESHOLD})'`, "metadata=print:file=-"];
  const job = { filters, output: ["-f", "null", "-"], signal };
  const log = await decodeFrames(video, { startFrame, endFrame: range.endFrame + CONTEXT_FRAMES }, job);
  const jumps = [...log.toString().matchAll(/pts:(\d+) .*\s+lavfi\.scene_score=([\d.]+)/g)].map((match) => ({
    frame: startFrame + Number(match[1]),
    score: Number(match[2]),
  }));
  return jumps
    .filter((jump, index) =>
      jumps.slice(Math.max(0, index - SHORTEST_SHOT_FRAMES), index + SHORTEST_SHOT_FRAMES).every((rival) => {
        const apart = Math.abs(rival.frame - jump.frame) >= SHORTEST_SHOT_FRAMES;
        return apart || (rival.frame < jump.frame ? rival.score < jump.score : rival.score <= jump.score);
      }),
    )
    .map((jump) => jump.frame);
}

/** The first frame of each new shot, in order. Only `range` is decoded, so its cost ignores the video's length. */
export async function detectCuts(video: VideoInfo, range?: FrameRange, signal?: AbortSignal): Promise<number[]> {
  const wanted = range ?? { startFrame: 0, endFrame: video.frameCount };
  const file = cacheFile(video, wanted);
  if (existsSync(file)) return readJson(file, z.array(z.int()));
  const cuts = (await scan(video, wanted, signal)).filter((cut) => cut >= wanted.startFrame && cut < wanted.endFrame);
  writeJson(file, cuts, { fsync: false });
  return cuts;
}
