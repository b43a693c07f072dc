// The scores as rows of text, for the PR comment and the terminal alike. The header comes first.
import { AXES, type Figure } from "../score/types.ts";
import { fixed, formatInterval, MEASURE_NAMES, signed } from "../score/wording.ts";
import { leadOf } from "./lead.ts";
import type { Report, Scene, Summary } from "./types.ts";

export const MEANINGS: Record<Figure, string> = {
  score: "The mean of the next three, on which the verdict rests",
  composite: "The judge's overall mark",
  entityF1: "People and objects: none missed or invented",
  eventF1: "Events: none missed or invented",
  criticalEventF1: "Incidents, such as falls and fires",
  interactionF1: "Who does what to whom",
  combined: "The mean of all five, as NVIDIA's scripts give it",
};

export const SCORE_COLUMNS = ["Chunks", "Old", "New", "Change", "95% interval"];

export function scoreCells({ ref, hyp, delta, interval, samples }: Summary, figure: Figure, places = 3): string[] {
  return [
    String(samples[figure]),
    fixed(ref[figure], places),
    fixed(hyp[figure], places),
    signed(delta[figure], places),
    formatInterval(interval[figure], places),
  ];
}

/** Those that the run has. */
export function figuresOf({ total }: Pick<Report, "total">): Figure[] {
  return (["score", ...AXES, "combined"] as const).filter((figure) => total.ref[figure] !== null);
}

export function measureRows(report: Report): string[][] {
  const rows = figuresOf(report).map((figure) => [MEASURE_NAMES[figure], ...scoreCells(report.total, figure)]);
  return [["Measure", ...SCORE_COLUMNS], ...rows];
}

export function sceneRows({ total }: Report, scenes: Scene[]): string[][] {
  const { figure } = leadOf(total);
  const rows = scenes.map((scene) => [`${scene.name}${scene.worse ? " (worse)" : ""}`, ...scoreCells(scene, figure)]);
  return [[`Scene, by ${MEASURE_NAMES[figure]}`, ...SCORE_COLUMNS], ...rows];
}
