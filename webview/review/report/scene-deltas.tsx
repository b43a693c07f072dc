import type { ChartConfiguration } from "chart.js";
import type { VNode } from "preact";
import { type Lead, leadOf } from "../../../src/report/lead.ts";
import type { Summary } from "../../../src/report/types.ts";
import { FEW_SCENES, summariseScenes, worstFirst } from "../../../src/report/worst-scenes.ts";
import type { Interval } from "../../../src/score/types.ts";
import { fixed, formatInterval, listNames, signed } from "../../../src/score/wording.ts";
import { Chart, type Palette } from "../../common/chart.tsx";
import { Section } from "../../common/layout.tsx";
import type { Outline } from "../messages.ts";
import { Delta, PlaceLink, Shortened } from "../parts.tsx";

/** As in review.css: the chart lies over one column of the table, a bar to a row. */
const ROW_HEIGHT = 28;

type Labels = { name?: string; worse?: boolean };
type Row = Lead & Labels;

function rowOf(summary: Summary & Labels): Row {
  return { ...summary, ...leadOf(summary) };
}

function forestPlot(rows: Row[], band: Interval, palette: Palette): ChartConfiguration<"bar" | "scatter", unknown[]> {
  const ends = rows.flatMap(({ interval, delta }) => [...(interval ?? []), delta ?? 0]);
  const reach = Math.max(...[...ends, ...band, 0.05].map(Math.abs)) * 1.08;
  // Only an interval that leaves out zero is coloured.
  const colours = rows.map(({ interval }) =>
    interval && interval[1] < 0 ? palette.bad : interval && interval[0] > 0 ? palette.good : palette.muted,
  );
  const bars = { grouped: false, categoryPercentage: 1, barPercentage: 1 };
  const points = rows.map(({ delta }, y) => ({ x: delta, y }));
  return {
    type: "bar",
    data: {
      labels: rows.map((_, index) => `row ${index}`),
      datasets: [
        { type: "scatter", data: points, backgroundColor: colours, borderWidth: 0, pointRadius: 4 },
        { ...bars, data: rows.map(({ interval }) => interval), backgroundColor: colours, barThickness: 2 },
        { ...bars, data: rows.map(() => band), backgroundColor: palette.band, minBarLength: 2 },
      ],
    },
    options: {
      indexAxis: "y",
      events: [],
      layout: { autoPadding: false },
      plugins: { legend: { display: false } },
      scales: { x: { display: false, min: -reach, max: reach }, y: { type: "category", display: false, offset: true } },
    },
  };
}

function DeltaTable({ rows, band, floor }: { rows: Row[]; band: Interval; floor: number }): VNode {
  const label = "Each scene's change in the score, with its 95% interval";
  return (
    <table class="deltas" aria-label="Scenes">
      <thead>
        <tr>
          <th scope="col">Scene</th>
          <th scope="col" class="plot">
            worse · better
          </th>
          {["Change", "95% interval", "Old", "New"].map((name, index) => (
            <th key={name} scope="col" class={`number column-${index}`}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, worse, delta, interval, ref, hyp }, index) => (
          <tr key={name} class={name === undefined ? "total" : undefined}>
            <td class="scene-name" title={name}>
              {name === undefined ? "Total" : <PlaceLink place={{ scene: name }}>{name}</PlaceLink>}
              {worse && <span class="bad"> worse</span>}
            </td>
            {index === 0 && (
              <td class="plot" rowSpan={rows.length}>
                <Chart
                  label={label}
                  height={rows.length * ROW_HEIGHT}
                  data={JSON.stringify([band, rows.map((row) => [row.delta, row.interval])])}
                  configure={(palette) => forestPlot(rows, band, palette)}
                />
              </td>
            )}
            <td class="number" title={`95% interval ${formatInterval(interval)}`}>
              <Delta value={delta} floor={floor} />
            </td>
            <td class="number column-1 muted">{formatInterval(interval)}</td>
            <td class="number">{fixed(ref, 3)}</td>
            <td class="number">{fixed(hyp, 3)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function SceneDeltas({ outline, running }: { outline: Outline; running: boolean }): VNode {
  const { total, noise, thresholds, pendingScenes } = outline;
  const floor = thresholds.noiseFloor;
  const band: Interval = noise?.interval ?? [-floor, floor];
  const bandIs = noise?.interval
    ? `the old config against itself in ${noise.name}`
    : `the noise floor, ${signed(floor, 2).replace("+", "±")}`;
  const scenes = worstFirst(outline.scenes.map((scene) => ({ ...scene, worse: scene.worse && !running }))).map(rowOf);
  return (
    <Section title="Scenes" hint={`${leadOf(total).figure}, worst first`} open>
      {scenes.length > 0 && (
        <Shortened items={scenes} first={FEW_SCENES}>
          {(shown) => (
            <DeltaTable rows={scenes.length > 1 ? [...shown, rowOf(total)] : shown} band={band} floor={floor} />
          )}
        </Shortened>
      )}
      {scenes.length > FEW_SCENES && !running && <p class="muted">{summariseScenes(outline)}</p>}
      {pendingScenes.length > 0 && (
        <p class="muted">
          {running ? "Still to come" : "Not scored"}: {listNames(pendingScenes)}
        </p>
      )}
      {total.chunks > 0 && <p class="footnote">Lines are 95% intervals. The band is {bandIs}.</p>}
    </Section>
  );
}
