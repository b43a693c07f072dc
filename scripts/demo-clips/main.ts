import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { buildTimeline, type Recipe } from "../../src/simulator/timeline.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import { drawFrame } from "./frame.ts";

// Draws media/demo again: `npx tsx scripts/demo-clips/main.ts`. Needs an ffmpeg with libx264 and librsvg.

const FRAME_RATE = 10;
const CLIPS: Recipe[] = [
  { place: "warehouse", seconds: 240, seed: "warehouse", incidents: [{ type: "fall", start: 42, end: 44 }] },
  { place: "dock", seconds: 220, seed: "dock", incidents: [{ type: "fire_or_smoke", start: 121, end: 129 }] },
  { place: "street", seconds: 200, seed: "street", incidents: [{ type: "fall", start: 103, end: 107 }] },
];

for (const recipe of CLIPS) {
  const timeline = buildTimeline(recipe);
  const frames = mkdtempSync(join(tmpdir(), "demo-frames-"));
  for (let frame = 0; frame < recipe.seconds * FRAME_RATE; frame++) {
    writeFileSync(join(frames, `${frame}.svg`), drawFrame(timeline, frame / FRAME_RATE));
  }
  await execa("ffmpeg", [
    ...["-v", "error", "-y", "-framerate", String(FRAME_RATE), "-i", join(frames, "%d.svg")],
    ...[
      "-c:v",
      "libx264",
      "-tune",
      "animation",
      "-crf",
      "28",
      "-pix_fmt",
      "yuv420p",
      "-g",
      "100",
      "-sc_threshold",
      "0",
    ],
    // The simulator rebuilds the timeline from this comment.
    ...["-metadata", `comment=${scriptedVideo(recipe)}`, "-movflags", "+faststart", `media/demo/${recipe.place}.mp4`],
  ]);
  rmSync(frames, { recursive: true });
}
