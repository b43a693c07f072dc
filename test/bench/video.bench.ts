import { join } from "node:path";
import { execa } from "execa";
import { exportMoments } from "../../src/search/export/export-moments.ts";
import { placeMoment, placeMoments } from "../../src/search/export/place.ts";
import { makeClip, makeStill } from "../../src/video/clips.ts";
import { hasFfmpeg } from "../../src/video/ffmpeg.ts";
import { scratchFolder } from "../support/harness.ts";
import { medianMs, type Row } from "./measure.ts";

const chunk = (index: number, video: string | null) => ({
  id: `${index}`,
  scene: "dock",
  video,
  text: "A forklift turns.",
  startMs: index * 10_000,
  endMs: (index + 1) * 10_000,
});

async function* onVideo(): AsyncGenerator<Row> {
  const [short, video] = [join(scratchFolder(), "short.mp4"), join(scratchFolder(), "long.mp4")];
  await execa("ffmpeg", [
    "-f",
    "lavfi",
    "-i",
    "testsrc2=s=1280x720:r=30:d=10",
    "-preset",
    "veryfast",
    "-g",
    "60",
    short,
  ]);
  await execa("ffmpeg", ["-stream_loop", "29", "-i", short, "-c", "copy", video]);
  const scan = ["-i", video, "-vf", "select='gt(scene,0.2)'", "-f", "null", "-"];
  const wholeScan = { name: "ffmpeg's scan of the whole video", value: await medianMs(() => execa("ffmpeg", scan), 1) };
  let next = 1;
  const snap = await medianMs(() => placeMoment(chunk(next++, video)));
  yield { name: "Snap a hit to cuts, 5 minutes of 720p", value: snap, unit: "ms", baseline: wholeScan };
  yield { name: "The same hit again", value: await medianMs(() => placeMoment(chunk(1, video))), unit: "ms" };

  const encode = ["-y", "-ss", "100", "-t", "10", "-i", video, join(scratchFolder(), "clip.mp4")];
  const plain = { name: "ffmpeg's defaults", value: await medianMs(() => execa("ffmpeg", encode), 1) };
  const clip = await medianMs(() => makeClip(video, chunk(next++, video)), 3);
  yield { name: "A 10 s clip", value: clip, unit: "ms", baseline: plain };
  yield { name: "A still", value: await medianMs(() => makeStill(video, next++ * 10_000 + 1000)), unit: "ms" };
}

export default async function* (): AsyncGenerator<Row> {
  if (hasFfmpeg()) yield* onVideo();
  for (const chunks of [360, 3600, 10_000]) {
    const moments = Array.from({ length: chunks }, (_, index) => chunk(index, null));
    const toXml = async () => exportMoments(await placeMoments(moments, { rate: { num: 25, den: 1 } }), "xml", "Hits");
    yield { name: `Export ${chunks} chunks as XML`, value: await medianMs(toXml, 3), unit: "ms" };
  }
}
