import type { ChartConfiguration, ChartDataset } from "chart.js";
import type { VNode } from "preact";
import { describeSettings } from "../../src/report/tuning-wording.ts";
import type { TunedCandidate, Tuning } from "../../src/results/tuning.ts";
import { Chart, type Palette } from "../common/chart.tsx";
import { call } from "../common/host.ts";

interface Point {
  x: number;
  y: number;
  candidate: number;
}

/** Shapes as well as colours tell them apart. */
const KINDS = [
  { label: "Passes", states: ["passes", "base"], colour: "good", pointStyle: "circle" },
  { label: "Not reviewed", states: ["not reviewed"], colour: "muted", pointStyle: "rect" },
  { label: "Loses or held up", states: ["loses", "held up"], colour: "bad", pointStyle: "triangle" },
] as const;

function configure({ candidates, measure }: Tuning, palette: Palette): ChartConfiguration<"scatter"> {
  const pointsOf = (wanted: (candidate: TunedCandidate) => boolean): Point[] =>
    candidates
      .flatMap((one, candidate) =>
        one.timeSaved === null || one.delta === null || !wanted(one)
          ? []
          : { x: 100 * (1 - one.timeSaved), y: one.delta, candidate },
      )
      .sort((a, b) => a.x - b.x);
  const marks = KINDS.map(
    ({ label, states, colour, pointStyle }): ChartDataset<"scatter"> => ({
      ...{ label, pointStyle, pointRadius: 6, pointHoverRadius: 8, backgroundColor: palette[colour] },
      data: pointsOf(({ state }) => states.some((one) => one === state)),
    }),
  ).filter(({ data }) => data.length > 0);
  const frontier: ChartDataset<"scatter"> = {
    ...{ label: "Frontier", showLine: true, pointStyle: "line", pointRadius: 0, pointHitRadius: 0, borderWidth: 1.5 },
    borderColor: palette.hyp,
    data: pointsOf(({ frontier }) => frontier),
  };
  const datasets = [...marks, frontier];
  const pointAt = ({ datasetIndex, index }: { datasetIndex: number; index: number }): Point =>
    datasets[datasetIndex]?.data[index] as Point;
  const nameOf = (point: unknown): string => describeSettings(candidates[(point as Point).candidate] as TunedCandidate);
  return {
    type: "scatter",
    data: { datasets },
    options: {
      onClick: (_, [hit]) => hit && call("openCandidate", { candidate: pointAt(hit).candidate }),
      plugins: {
        legend: { align: "end", labels: { usePointStyle: true, boxHeight: 8 } },
        tooltip: { filter: ({ dataset }) => dataset !== frontier, callbacks: { label: ({ raw }) => nameOf(raw) } },
      },
      scales: {
        x: {
          grace: "8%",
          title: { display: true, text: "Time, in % of the old config's" },
          ticks: { maxTicksLimit: 7 },
        },
        y: {
          ...{ beginAtZero: true, grace: "10%", ticks: { maxTicksLimit: 7 } },
          title: { display: true, text: `Change in ${measure === "score" ? "the score" : measure}` },
          grid: { color: ({ tick }) => (tick?.value === 0 ? palette.muted : palette.band) },
        },
      },
    },
  };
}

export function Frontier({ tuning }: { tuning: Tuning }): VNode | null {
  if (tuning.candidates.every(({ timeSaved, delta }) => timeSaved === null || delta === null)) return null;
  return (
    <Chart
      label="Accuracy against time, by candidate"
      height={260}
      data={tuning}
      configure={(palette) => configure(tuning, palette)}
    />
  );
}
