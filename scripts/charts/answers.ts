import type { Figure, Panel } from "./figures.ts";

/** The right answer, and what a model says that cannot make out the type. */
export type Known = [answer: string, misread: string];

const ABSENT = "Not Applicable";

function figure(value: number | undefined): Known {
  const exact = Number((value ?? 0).toFixed(2));
  return [String(exact), String(exact).replace(/\d$/, (digit) => "8736168367"[Number(digit)] ?? "")];
}

function step([first = 0, second = 0]: number[]): Known {
  return figure(second - first);
}

/** By descriptive question number. The last two need no reading. */
export function descriptiveAnswers({ rows, columns }: Figure, panel: Panel): Known[] {
  const names = panel.series.map(({ name }) => name);
  const values = panel.series[0]?.values ?? [];
  const evident = (answer: string | number): Known => [String(answer), String(answer)];
  return [
    panel.title ? [panel.title, ABSENT] : evident(ABSENT),
    [panel.xLabel, ABSENT],
    [panel.yLabel, ABSENT],
    figure(panel.xTicks[0]),
    figure(panel.xTicks.at(-1)),
    figure(panel.yTicks[0]),
    figure(panel.yTicks.at(-1)),
    step(panel.xTicks),
    step(panel.yTicks),
    evident(names.length),
    evident("No"),
    evident(names.length),
    [names.join(", "), names.slice(1).join(", ")],
    evident(ABSENT),
    evident(ABSENT),
    evident((values.at(-1) ?? 0) > (values[0] ?? 0) ? "increases" : "decreases"),
    figure(panel.xTicks.length + panel.yTicks.length),
    evident(`${rows} by ${columns}`),
    evident(rows * columns),
  ];
}

/** One question for each of the four answer types. */
export function reasoningAnswers(panel: Panel, place: string): [query: string, known: Known][] {
  const [lowest, highest] = [panel.series[0], panel.series.at(-1)];
  const peak = lowest?.values.indexOf(Math.max(...lowest.values)) ?? 0;
  const range = (panel.xTicks.at(-1) ?? 0) - (panel.xTicks[0] ?? 0);
  return [
    [`Which line is highest${place}?`, [highest?.name ?? "", lowest?.name ?? ""]],
    [`Is the ${lowest?.name} line above or below the others${place}?`, ["below", "above"]],
    [`At which x value does the ${lowest?.name} line peak${place}?`, figure(panel.xTicks[peak])],
    [`How wide a range does the x-axis cover${place}?`, figure(range)],
  ];
}
