import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { cutFrames, evenFrames, type Frame } from "../../src/video/frames.ts";
import { probeVideo } from "../../src/video/probe.ts";
import { describeTier, scratchFolder } from "../support/harness.ts";
import { frameNumbers, numberedVideo } from "./numbered-video.ts";

const BOX = { width: 96, height: 96 };

function saved(frames: Frame[]) {
  const path = join(scratchFolder(), "frames.mjpeg");
  writeFileSync(path, Buffer.concat(frames.map(({ jpeg }) => jpeg)));
  return path;
}

describeTier("cutting frames", ["ffmpeg"], function () {
  this.timeout(60_000);

  for (const name of ["a.mp4", "a.mkv", "a.ts"]) {
    it(`gives the very frames whose times it states, from overlapping ranges of ${name}`, async () => {
      const options = ["-c:v", "h264", "-g", "50"];
      const video = await probeVideo(await numberedVideo({ rate: "30000/1001", frames: 600, name, options }));
      const lists = [7000, 12_000].map((startMs) => evenFrames(video, { startMs, endMs: startMs + 10_000 }, 4));
      const [first, second] = await cutFrames(video, lists, BOX);
      assert.deepEqual(await frameNumbers(saved([...first!, ...second!])), [210, 285, 360, 435, 360, 435, 510, 585]);
      assert.deepEqual(
        first!.map(({ time }) => time),
        [7.007, 9.51, 12.012, 14.515],
      );
    });
  }

  const shapes: [string, string, string][] = [
    ["a wide video", "scale=256:128,setsar=1", "96,48"],
    ["a tall one", "scale=128:256,setsar=1", "48,96"],
    ["one with wide pixels", "setsar=2", "96,48"],
    ["a small one, without enlarging it", "scale=64:32,setsar=1", "64,32"],
  ];
  for (const [shape, filter, size] of shapes) {
    it(`keeps the shape of ${shape}`, async () => {
      const video = await probeVideo(await numberedVideo({ rate: "10", frames: 3, options: ["-vf", filter] }));
      const [frames] = await cutFrames(video, [[1]], BOX);
      const show = ["-v", "error", "-show_entries", "stream=width,height", "-of", "csv=p=0", saved(frames!)];
      assert.equal((await execa("ffprobe", show)).stdout, size);
    });
  }
});
