import { seededRandom } from "../../src/simulator/random.ts";

export interface Panel {
  title: string | null;
  xLabel: string;
  yLabel: string;
  xTicks: number[];
  yTicks: number[];
  /** One value for each x tick. */
  series: { name: string; values: number[] }[];
}

export interface Figure {
  id: number;
  subject: string;
  rows: number;
  columns: number;
  typeSize: number;
  panels: Panel[];
}

export const [WIDTH, HEIGHT] = [800, 500];
const COLOURS = ["#1f77b4", "#d95f02", "#1b9e77"];
const TOPICS = [
  ["cs", "Validation error", "Epoch", "Error", "Baseline,Pruned,Distilled"],
  ["econ", "Regional output", "Quarter", "Output index", "North,South,Coast"],
  ["eess", "Receiver gain", "Frequency (MHz)", "Gain (dB)", "Patch,Dipole,Horn"],
  ["math", "Solver progress", "Iteration", "Residual", "Newton,Jacobi,Secant"],
  ["physics", "Sample heating", "Time (s)", "Temperature (K)", "Copper,Steel,Glass"],
  ["q-bio", "Colony growth", "Hour", "Density", "Wild type,Mutant,Control"],
  ["q-fin", "Fund value", "Month", "Return (%)", "Bonds,Equities,Gold"],
  ["stat", "Estimator risk", "Sample size", "Risk", "Ridge,Lasso,Oracle"],
] as const;
const GRIDS = [
  [1, 1],
  [1, 2],
  [2, 2],
  [1, 1],
  [2, 3],
] as const;

export function inventFigure(id: number): Figure {
  const random = seededRandom("figure", id);
  const [subject, title, xLabel, yLabel, names] = TOPICS[id % TOPICS.length] ?? TOPICS[0];
  const [rows, columns] = GRIDS[id % GRIDS.length] ?? GRIDS[0];
  const ticks = (count: number, steps: number[]): number[] => {
    const [step, first] = [random.pick(steps), random.pick([0, 1, 2, 3])];
    return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toFixed(2)));
  };
  const panels = Array.from({ length: rows * columns }, (_, index): Panel => {
    const [xTicks, yTicks] = [ticks(random.pick([4, 5, 6]), [2, 5, 10, 25]), ticks(5, [0.2, 0.5, 4, 15])];
    const [low = 0, high = 1] = [yTicks[0], yTicks.at(-1)];
    const rising = random.chance(0.5);
    const series = names
      .split(",")
      .slice(0, random.pick([2, 3]))
      .map((name, rank) => {
        // The lines run in bands that never cross, lowest first.
        const share = (at: number): number =>
          0.05 + 0.16 * rank + 0.4 * (rising ? at : 1 - at) + random.between(0, 0.05);
        return { name, values: xTicks.map((_, step) => low + (high - low) * share(step / (xTicks.length - 1))) };
      });
    const heading = rows * columns > 1 ? `${title}, trial ${index + 1}` : title;
    return { title: id % 3 === 0 ? null : heading, xLabel, yLabel, xTicks, yTicks, series };
  });
  return { id, subject, rows, columns, typeSize: random.pick(columns > 2 ? [10, 11] : [11, 13, 15]), panels };
}

function drawPanel(panel: Panel, width: number, height: number, size: number): string {
  const [left, right, top, bottom] = [size * 4.5, width - size * 1.5, size * 2.4, height - size * 3.6];
  const [low = 0, high = 1] = [panel.yTicks[0], panel.yTicks.at(-1)];
  const x = (index: number): number => left + ((right - left) * index) / (panel.xTicks.length - 1);
  const y = (value: number): number => bottom - ((bottom - top) * (value - low)) / (high - low);
  const text = (at: number, down: number, words: string | number, more = 'text-anchor="middle"'): string =>
    `<text x="${at}" y="${down}" ${more}>${words}</text>`;
  const lines = panel.series.map(({ name, values }, rank) => {
    const stroke = `fill="none" stroke="${COLOURS[rank]}" stroke-width="2"`;
    const rising = (values.at(-1) ?? 0) > (values[0] ?? 0);
    const [keyX, keyY] = [rising ? left + size : right - size * 8, top + size * 1.2 * (rank + 1)];
    return `<polyline ${stroke} points="${values.map((value, index) => `${x(index)},${y(value)}`).join(" ")}"/>
      <path ${stroke} d="M${keyX} ${keyY - size / 3}h${size}"/>${text(keyX + size * 1.4, keyY, name, "")}`;
  });
  return [
    `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" fill="none" stroke="#333"/>`,
    text((left + right) / 2, top - size * 0.8, panel.title ?? ""),
    text((left + right) / 2, bottom + size * 2.8, panel.xLabel),
    text(-(top + bottom) / 2, size * 1.4, panel.yLabel, 'text-anchor="middle" transform="rotate(-90)"'),
    ...panel.xTicks.map((tick, index) => text(x(index), bottom + size * 1.3, tick)),
    ...panel.yTicks.map((tick) => text(left - size / 2, y(tick) + size / 3, tick, 'text-anchor="end"')),
    ...lines,
  ].join("");
}

export function drawFigure({ rows, columns, typeSize, panels }: Figure): string {
  const [width, height] = [WIDTH / columns, HEIGHT / rows];
  const drawn = panels.map((panel, index) => {
    const place = `translate(${(index % columns) * width} ${Math.floor(index / columns) * height})`;
    return `<g transform="${place}">${drawPanel(panel, width, height, typeSize)}</g>`;
  });
  return `<svg width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="${typeSize}">${drawn.join("")}</svg>`;
}
