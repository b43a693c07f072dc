import { existsSync } from "node:fs";
import { join } from "node:path";
import { agreement, stemOverlap } from "../support/agreement.ts";
import { clipCaptions, rankAgreement } from "../support/clip-cc.ts";
import { cliPath, scratchFolder, sharedData } from "../support/harness.ts";
import { captionFileOf, captionOf, lossy, randomScript, seeded, write } from "../support/runs.ts";
import { measureNode, type Row } from "./measure.ts";

const RATINGS = [
  ["activitynet-fact", "precision", 0.46],
  ["youcook2-fact", "precision", 0.6],
  ["thumb-mscoco", "combined", 0.3],
] as const;

async function compare(name: string, files: Record<"gt" | "ref" | "hyp", string[]>, mostMs?: number): Promise<Row> {
  const folder = scratchFolder();
  const flags = Object.entries(files).flatMap(([source, captions]) => {
    write(join(folder, source), captionFileOf(captions));
    return [`--${source}`, join(folder, source)];
  });
  const runs = files.gt.length > 1000 ? 1 : 3;
  const { ms, peakMb } = await measureNode([cliPath, "compare", ...flags, "--judge", "offline"], {}, runs);
  const target = mostMs === undefined ? undefined : { text: `about ${mostMs / 1000} s`, met: ms <= mostMs };
  return { name: `compare, ${name}`, value: ms, unit: "ms", peakMb, target };
}

function structured(chunks: number) {
  const random = seeded(chunks);
  const scripts = Array.from({ length: chunks }, (_, at) => randomScript(random, at * 10));
  const arm = () => scripts.map((script) => captionOf(lossy(script, random, 0.3)));
  return { gt: scripts.map(captionOf), ref: arm(), hyp: arm() };
}

export default async function* (): AsyncGenerator<Row> {
  yield compare("1,000 structured chunks", structured(1000), 2000);
  yield compare("10,000 structured chunks", structured(10_000));
  if (!existsSync(sharedData())) return;
  const [gt, ref, hyp] = ["gt", "llava-onevision", "oryx"].map(clipCaptions);
  yield compare("199 long prose captions (clip-cc)", { gt: gt!, ref: ref!, hyp: hyp! });
  for (const [set, figure, least] of RATINGS) {
    for (const half of ["held out", "tuning"] as const) {
      const value = await agreement(set, figure, half);
      const baseline = { name: "overlap of stems", value: await agreement(set, figure, half, stemOverlap) };
      yield {
        name: `Pearson, ${figure} on ${set}, ${half} groups`,
        value,
        baseline,
        target: { text: `${least}`, met: value >= least },
      };
    }
  }
  const value = await rankAgreement();
  yield { name: "Spearman with the clip-cc leaderboard, 7 models", value, target: { text: "0.9", met: value >= 0.9 } };
}
