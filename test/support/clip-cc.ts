import { readCaptionFile } from "../../src/captions/file.ts";
import { judged, mean, pearson } from "./agreement.ts";
import { sharedData } from "./harness.ts";

/** In the order of the published leaderboard. */
const MODELS = ["videollama3", "llava-onevision", "qwen2.5-72b", "minicpm-v", "timechat", "oryx", "longva"];

export function clipCaptions(name: string) {
  return readCaptionFile(sharedData("real-captions", "clip-cc", `${name}.txt`)).map(({ text }) => text);
}

/** Spearman's correlation between the offline judge's ranking of the models and the published one. */
export async function rankAgreement(clips = Number.POSITIVE_INFINITY) {
  const gt = clipCaptions("gt").slice(0, clips);
  const scores: number[] = [];
  for (const captions of MODELS.map(clipCaptions)) {
    scores.push(mean(await Promise.all(gt.map(async (truth, at) => (await judged(truth, captions[at]!)).combined))));
  }
  return pearson(
    [...scores.keys()],
    scores.map((score) => scores.filter((other) => other > score).length),
  );
}
