import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { mediaFolder } from "../../src/video/cache.ts";
import { makeClip, makeStill } from "../../src/video/clips.ts";
import { detectCuts } from "../../src/video/cuts.ts";
import { probeVideo } from "../../src/video/probe.ts";
import { toMs } from "../../src/video/time-base.ts";
import { cli, describeTier, describeWithData, scratchFolder, sharedData } from "../support/harness.ts";
import { count, frameNumbers, numberedVideo, withoutFfmpeg } from "./numbered-video.ts";

const silence = (seconds: number) => ["-f", "lavfi", "-i", `anullsrc=r=8000:cl=mono:d=${seconds}`];

/** A copy, so that nothing known about the original is reused. */
function probeHeader(video: string) {
  const copy = join(scratchFolder(), "copy.mp4");
  copyFileSync(video, copy);
  return withoutFfmpeg(() => probeVideo(copy));
}

describeTier("video", ["ffmpeg", "ffprobe"], () => {
  it("takes the length from the video stream, with or without ffmpeg", async () => {
    const video = await numberedVideo({ rate: "25", frames: 3650, options: silence(146.048) });
    const container = await execa("ffprobe", ["-show_entries", "format=duration", "-of", "csv=p=0", video]);
    assert.ok(Number(container.stdout) > 146.04);
    for (const { rate, frameCount, durationMs, playable } of [await probeVideo(video), await probeHeader(video)]) {
      assert.deepEqual([rate, frameCount, durationMs, playable], [{ num: 25, den: 1 }, 3650, 146_000, true]);
    }
  });

  const containers: [name: string, options: string[]][] = [
    ["-i a:b %03d 'видео' [1];$(x).mp4", []],
    ["fragmented.mp4", ["-movflags", "frag_keyframe+empty_moov"]],
    ["late-picture.mkv", [...silence(5), "-vf", "setpts=PTS+15", "-fps_mode", "passthrough", "-c:a", "pcm_s16le"]],
    ["broadcast.ts", [...silence(5), "-c:v", "libx264", "-g", "50"]],
    [
      "late-picture.ts",
      [...silence(5), "-c:v", "libx264", "-g", "10", "-vf", "setpts=PTS+15", "-fps_mode", "passthrough"],
    ],
    ["old.avi", ["-q:v", "2"]],
    ["reordered.avi", ["-c:v", "libx264", "-g", "25"]],
    ["divx.avi", ["-q:v", "2", "-bf", "2"]],
    ["bare.h264", []],
  ];
  for (const [name, options] of containers) {
    it(`finds the same frames in ${name}`, async () => {
      const video = await numberedVideo({ rate: "30000/1001", frames: 120, cuts: [80], name, options });
      const info = await probeVideo(video);
      assert.deepEqual([info.rate, info.frameCount, info.variableRate], [{ num: 30000, den: 1001 }, 120, false]);
      assert.equal(info.playable, name.endsWith(".mp4"));
      const [middle, opening, cuts] = await Promise.all([
        makeClip(video, toMs({ startFrame: 61, endFrame: 70 }, info.rate)).then((clip) => frameNumbers(clip.path)),
        makeClip(video, { startMs: 0, endMs: 100 }).then((clip) => frameNumbers(clip.path)),
        detectCuts(info, { startFrame: 70, endFrame: 100 }),
      ]);
      assert.deepEqual({ middle, opening, cuts }, { middle: count(61, 70), opening: [0, 1, 2], cuts: [80] });
      if (info.playable) assert.deepEqual({ ...(await probeHeader(video)), path: video }, info);
    });
  }

  it("leaves out frames that an edit list hides", async () => {
    const trimmed = join(scratchFolder(), "trimmed.mp4");
    await execa("ffmpeg", ["-ss", "1", "-i", await numberedVideo({ rate: "25", frames: 100 }), "-c", "copy", trimmed]);
    assert.deepEqual([(await probeVideo(trimmed)).frameCount, (await probeHeader(trimmed)).frameCount], [75, 75]);
    assert.deepEqual(await frameNumbers(await makeStill(trimmed, 400)), [35]);
  });

  it("goes by the clock where the frame rate varies", async () => {
    const options = ["-vf", "select='lt(n,50)+gte(n,150)+not(mod(n,10))'", "-fps_mode", "vfr"];
    const video = await numberedVideo({ rate: "25", frames: 200, options });
    const { variableRate, durationMs } = await probeVideo(video);
    assert.deepEqual([variableRate, durationMs], [true, 8000]);
    assert.deepEqual(await frameNumbers(await makeStill(video, 4200)), [100]);
  });

  it("reuses a clip until the video changes, and leaves nothing behind when cancelled", async () => {
    const video = await numberedVideo({ rate: "25", frames: 50 });
    const range = { startMs: 1000, endMs: 9000 };
    const clip = await makeClip(video, range);
    assert.deepEqual([clip.startFrame, clip.endFrame], [25, 50]);
    const made = statSync(clip.path).mtimeMs;
    assert.equal(statSync((await makeClip(video, range)).path).mtimeMs, made);

    copyFileSync(await numberedVideo({ rate: "25", frames: 30 }), video);
    assert.deepEqual(await frameNumbers((await makeClip(video, range)).path), count(25, 30));

    const before = readdirSync(mediaFolder());
    await assert.rejects(makeClip(video, { startMs: 0, endMs: 500 }, AbortSignal.abort()), { name: "AbortError" });
    assert.deepEqual(readdirSync(mediaFolder()), before);
    await assert.rejects(makeStill(video, 5000), /ends at 1.2 s, before 5 s/);
  });

  it("keeps one of two cuts that are under six frames apart", async () => {
    const video = await probeVideo(await numberedVideo({ rate: "25", frames: 80, cuts: [20, 23, 50, 56] }));
    const cuts = await detectCuts(video);
    assert.deepEqual([cuts.length, ...cuts.slice(1)], [3, 50, 56]);
  });

  it("says what is wrong with a file that is no video", async () => {
    const real = await numberedVideo({ rate: "25", frames: 10 });
    const files = {
      "empty.mp4": "",
      "cut short.mp4": readFileSync(real).subarray(0, 600),
      "playlist.mp4": "ffconcat version 1.0\nfile numbered.mp4\n",
    };
    for (const [name, content] of Object.entries(files)) {
      const path = join(real, "..", name);
      writeFileSync(path, content);
      await assert.rejects(probeVideo(path), /UserError: .* Check that the file is a complete video/);
      await assert.rejects(probeHeader(path), /is not an MP4 or QuickTime video. Install ffmpeg/);
    }
    await assert.rejects(
      withoutFfmpeg(() => makeStill(real, 0)),
      /ffmpeg is not installed/,
    );
  });

  describeWithData("real footage", () => {
    const cutsIn = async (name: string) => {
      const { stdout } = await cli(["cuts", sharedData("videos", name), "--json"]);
      return JSON.parse(stdout).cuts.map((cut: { frame: number }) => cut.frame);
    };

    it("has five cuts in bikes.mp4", async () => {
      assert.deepEqual(await cutsIn("bikes.mp4"), [30, 76, 137, 187, 242]);
    });

    it("has none in car-detection.mp4, although the picture darkens", async () => {
      assert.deepEqual(await cutsIn("car-detection.mp4"), []);
    });
  });
});
