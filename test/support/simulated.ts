import { join } from "node:path";
import type { Judge } from "../../src/judge/judgement.ts";
import { compareFiles } from "../../src/review/compare.ts";
import { observe, proseCaption, structuredCaption } from "../../src/simulator/caption.ts";
import { seededRandom } from "../../src/simulator/random.ts";
import { buildTimeline } from "../../src/simulator/timeline.ts";
import { quietJob, scratchFolder } from "./harness.ts";
import { captionFileOf, write } from "./runs.ts";

export type Form = "records" | "prose";

/** A warehouse with a fall in every 60th chunk. `draw` seeds a model's flaws; without it, this is the ground truth. */
export function simulatedCaptions(form: Form, chunks: number, draw?: number) {
  const falls = Array.from({ length: chunks / 60 }, (_, at) => 600 * at + 302);
  const incidents = falls.map((start) => ({ type: "fall" as const, start, end: start + 1.2 }));
  const timeline = buildTimeline({ seconds: chunks * 10, place: "warehouse", incidents });
  return Array.from({ length: chunks }, (_, id) => {
    const times = Array.from({ length: 20 }, (_, at) => id * 10 + at / 2);
    const flaws = { random: seededRandom(draw, id), oversight: 0.1, blur: 0.05, incidentRecall: 1, erratic: false };
    const seen = observe([timeline.block(id)], times, draw === undefined ? null : flaws);
    return form === "records" ? structuredCaption(timeline.place, seen, times) : proseCaption(timeline.place, seen);
  });
}

/** The report of `compare` under default settings. */
export function compareCaptions(captions: Record<"gt" | "ref" | "hyp", string[]>, judge: Judge) {
  const folder = scratchFolder();
  const path = (name: keyof typeof captions) => write(join(folder, name), captionFileOf(captions[name]));
  const options = { gt: path("gt"), ref: path("ref"), hyp: path("hyp"), resultsRoot: join(folder, "runs") };
  return compareFiles(options, async () => ({ judge, fallback: false }), quietJob());
}
