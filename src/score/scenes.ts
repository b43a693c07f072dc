// A scene has too few chunks to measure its own noise well, so the scenes measure it together.
import { mean, sum } from "../platform/arithmetic.ts";
import type { Estimate } from "./interval.ts";
import { differences, type SceneChunks } from "./totals.ts";

export type NamedScene = SceneChunks & { name: string };

const HIGHEST_CORRELATION = 0.8;

/** Each scene's change in the score. A scene that is noisier than the others keeps its own noise. */
export function estimateScenes(scenes: NamedScene[]): { name: string; estimate: Estimate }[] {
  const series = scenes.flatMap(({ name, scored }) => {
    const values = differences(scored, "score");
    const centre = mean(values);
    const centred = values.map((value) => value - centre);
    const neighbours = sum(centred.map((value, at) => value * (centred[at - 1] ?? 0)));
    return values.length > 0
      ? { name, centre, count: values.length, neighbours, squares: sum(centred.map((value) => value ** 2)) }
      : [];
  });
  const total = (part: "count" | "squares" | "neighbours"): number => sum(series.map((scene) => scene[part]));
  const freedom = total("count") - series.length;
  if (freedom < 2) return [];
  const measured = total("squares") > 0 ? total("neighbours") / total("squares") : 0;
  // Centring each scene hides about this much of the correlation between neighbours.
  const hidden = ((1 + 3 * Math.max(0, measured)) * series.length) / total("count");
  const correlation = Math.min(HIGHEST_CORRELATION, Math.max(0, measured + hidden));
  const inflation = (1 + correlation) / (1 - correlation);
  return series.map(({ name, centre, count, squares }) => {
    const variance = Math.max(total("squares") / freedom, squares / Math.max(1, count - 1));
    const standardError = Math.sqrt((variance * Math.min(inflation, count)) / count);
    return {
      name,
      estimate: { mean: centre, standardError, degreesOfFreedom: Math.max(2, Math.floor(freedom / inflation)) },
    };
  });
}
