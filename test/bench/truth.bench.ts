import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { chunksOf } from "../../src/truth/chunks.ts";
import { hasFfmpeg } from "../../src/video/ffmpeg.ts";
import { cutFrames, evenFrames } from "../../src/video/frames.ts";
import { probeVideo } from "../../src/video/probe.ts";
import { secondsToRange } from "../../src/video/time-base.ts";
import { scratchFolder, sharedData } from "../support/harness.ts";
import { medianMs, type Row } from "./measure.ts";

const CHUNKS_PER_PASS = 10;

async function cutting(name: string, path: string): Promise<Row> {
  const video = await probeVideo(path);
  const lists = chunksOf(video, { chunk_duration: 10 }).map(({ window }) =>
    evenFrames(video, secondsToRange(window), 60),
  );
  const value = await medianMs(async () => {
    for (let first = 0; first < lists.length; first += CHUNKS_PER_PASS) {
      await cutFrames(video, lists.slice(first, first + CHUNKS_PER_PASS), { width: 960, height: 960 });
    }
  }, 3);
  const plain = await medianMs(() => execa("ffmpeg", ["-i", path, "-an", "-f", "null", "-"]), 3);
  const target = { text: "at most 1.5 times", met: value <= 1.5 * plain };
  return {
    name: `Cut GT's frames, ${name}`,
    value,
    unit: "ms",
    baseline: { name: "a plain decode", value: plain },
    target,
  };
}

/** Moving noise gives the bit rate of a camera, which a clean test pattern is far below. */
async function cameraLike(size: string, bitRate: string) {
  const [short, long] = [join(scratchFolder(), "short.mp4"), join(scratchFolder(), "long.mp4")];
  const source = `testsrc2=s=${size}:r=30:d=4,noise=alls=6:allf=t`;
  await execa("ffmpeg", ["-f", "lavfi", "-i", source, "-preset", "veryfast", "-g", "60", "-b:v", bitRate, short]);
  await execa("ffmpeg", ["-stream_loop", "29", "-i", short, "-c", "copy", long]);
  return long;
}

export default async function* (): AsyncGenerator<Row> {
  if (!hasFfmpeg()) return;
  yield cutting("2 minutes of 1080p at 30 fps", await cameraLike("1920x1080", "6M"));
  yield cutting("2 minutes of 720p at 30 fps", await cameraLike("1280x720", "3M"));
  const clip = sharedData("videos/one-by-one-person-detection.mp4");
  if (existsSync(clip)) yield cutting("139 s of 432p at 10 fps", clip);
}
