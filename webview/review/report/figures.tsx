import type { ChartConfiguration, Plugin } from "chart.js";
import type { ComponentChildren, VNode } from "preact";
import { ARMS, type ArmName } from "../../../src/captions/types.ts";
import { AGES } from "../../../src/report/arm-names.ts";
import { savingsRows } from "../../../src/report/savings-wording.ts";
import { MEANINGS } from "../../../src/report/score-tables.ts";
import { BASELINE_CAUTION } from "../../../src/report/sentences.ts";
import { FEW_SCENES, worstFirst } from "../../../src/report/worst-scenes.ts";
import { AXES } from "../../../src/score/types.ts";
import { capitalised, fixed, formatInterval, MEASURE_NAMES, signed } from "../../../src/score/wording.ts";
import { Chart, type Palette } from "../../common/chart.tsx";
import { Section, Table } from "../../common/layout.tsx";
import type { Outline, SceneOutline } from "../messages.ts";
import { Bullets, Delta, fromTo, Shortened } from "../parts.tsx";

type Props = { outline: Outline };

export const FRAMES_LIST = "Frames";

interface ArmBarsProps {
  label: string;
  outline: Outline;
  groups: [name: string, value: (arm: ArmName) => number | null | undefined][];
}

function ArmBars({ label, outline, groups }: ArmBarsProps): VNode {
  const configure = (palette: Palette): ChartConfiguration<"bar"> => ({
    type: "bar",
    data: {
      labels: groups.map(([name]) => name.split(/ |(?<=-)/)),
      datasets: ARMS.map((arm) => ({
        label: capitalised(AGES[arm]),
        data: groups.map(([, value]) => value(arm) ?? null),
        backgroundColor: palette[arm],
        maxBarThickness: 28,
        categoryPercentage: 0.5,
      })),
    },
    options: {
      plugins: { legend: { align: "end" } },
      scales: { x: { grid: { display: false } }, y: { ticks: { maxTicksLimit: 6 } } },
    },
  });
  return <Chart label={label} height={190} data={outline} configure={configure} />;
}

/** Writes each scene's name beside its point, unless it would cover another name. */
function pointNames(palette: Palette): Plugin<"scatter"> {
  return {
    id: "pointNames",
    afterDatasetsDraw(chart) {
      const { ctx, chartArea } = chart;
      const written: { left: number; width: number; y: number }[] = [];
      Object.assign(ctx, { fillStyle: palette.text, textAlign: "left", textBaseline: "middle" });
      for (const [index, { label = "" }] of chart.data.datasets.entries()) {
        const [point] = chart.getDatasetMeta(index).data;
        if (!point) continue;
        const { width } = ctx.measureText(label);
        const left = point.x - width - 9 > chartArea.left ? point.x - width - 9 : point.x + 9;
        if (
          written.some(
            (other) => Math.abs(other.y - point.y) < 12 && left < other.left + other.width && other.left < left + width,
          )
        )
          continue;
        written.push({ left, width, y: point.y });
        ctx.fillText(label, left, point.y);
      }
    },
  };
}

function tradeOff(scenes: SceneOutline[], palette: Palette): ChartConfiguration<"scatter"> {
  const axis = (text: string): object => ({
    beginAtZero: true,
    grace: "10%",
    title: { display: true, text },
    ticks: { maxTicksLimit: 7 },
    grid: { color: ({ tick }: { tick?: { value: number } }) => (tick?.value === 0 ? palette.muted : palette.band) },
  });
  const datasets = scenes.map(({ name, timeSaved, delta }) => ({
    label: name,
    data: timeSaved === null || delta.score === null ? [] : [{ x: timeSaved * 100, y: delta.score }],
    backgroundColor: palette.hyp,
    pointRadius: 5,
  }));
  const scales = { x: axis("Time saved (%)"), y: axis("Change in the score") };
  const options = { plugins: { legend: { display: false } }, scales };
  return { type: "scatter", data: { datasets }, options, plugins: [pointNames(palette)] };
}

export function AccuracyAgainstTime({ outline }: Props): VNode | null {
  const { scenes, total, thresholds } = outline;
  if (total.timeSaved === null || total.delta.score === null) return null;
  const title = "Accuracy against time";
  const rows = (shown: SceneOutline[]): ComponentChildren[][] =>
    [...shown, { ...total, name: "Total" }].map(({ name, chunks, ref, hyp, timeSaved, delta }) => [
      name,
      chunks,
      fixed(ref.seconds, 2),
      fixed(hyp.seconds, 2),
      timeSaved === null ? "n/a" : `${fixed(timeSaved * 100, 0)}%`,
      <Delta key="delta" value={delta.score} floor={thresholds.noiseFloor} />,
    ]);
  return (
    <Section title={title}>
      <Chart
        label={`${title}, by scene`}
        height={220}
        data={outline}
        configure={(palette) => tradeOff(scenes, palette)}
      />
      <Shortened items={worstFirst(scenes)} first={FEW_SCENES}>
        {(shown) => (
          <Table label={title} head={["Scene", "Chunks", "Old s", "New s", "Saved", "Change"]} rows={rows(shown)} />
        )}
      </Shortened>
    </Section>
  );
}

export function Costs({ outline: { savings } }: Props): VNode | null {
  const rows = savingsRows(savings);
  if (rows.length === 0) return null;
  return (
    <Section title="Costs">
      <Table label="Costs" head={["Cost", "Old", "New"]} rows={rows} />
    </Section>
  );
}

export function Breakdown({ outline }: Props): VNode {
  const { total, thresholds } = outline;
  const hint = `entities ${signed(total.delta.entityF1, 3)}, events ${signed(total.delta.eventF1, 3)}`;
  const rows = [...AXES, "combined" as const].map((axis) => [
    <span key="name" title={MEANINGS[axis]}>
      {capitalised(MEASURE_NAMES[axis])}
    </span>,
    total.samples[axis],
    fixed(total.ref[axis], 4),
    fixed(total.hyp[axis], 4),
    <Delta key="delta" value={total.delta[axis]} floor={thresholds.noiseFloor} />,
    formatInterval(total.interval[axis]),
  ]);
  return (
    <Section title="F1 breakdown" hint={hint}>
      <ArmBars
        label="The old and the new config on each axis"
        outline={outline}
        groups={AXES.map((axis) => [MEASURE_NAMES[axis], (arm) => total[arm][axis]])}
      />
      <Table label="F1 breakdown" head={["Axis", "Chunks", "Old", "New", "Change", "95% interval"]} rows={rows} />
      <p class="footnote">
        Empty, cut-off or looping captions: {total.ref.collapsed ?? "unknown"} → {total.hyp.collapsed ?? "unknown"}.
      </p>
    </Section>
  );
}

export function FrameCounts({ outline }: Props): VNode | null {
  const { scenes, total, lists } = outline;
  if (!total.ref.frames && !total.hyp.frames) return null;
  const ordered = worstFirst(scenes);
  const row = ({ name, ref, hyp }: SceneOutline): string[] => [
    name,
    fixed(ref.frames?.mean, 1),
    fixed(hyp.frames?.mean, 1),
    fixed(hyp.frames?.imageMode, 0),
  ];
  const head = ["Scene", "Old frames", "New frames", "New one-frame chunks"];
  return (
    <Section title="Frames">
      <ArmBars
        label="Mean frames a chunk, by scene"
        outline={outline}
        groups={ordered.slice(0, FEW_SCENES).map((scene) => [scene.name, (arm) => scene[arm].frames?.mean])}
      />
      <Shortened items={ordered} first={FEW_SCENES}>
        {(shown) => <Table label="Frames" head={head} rows={shown.map(row)} />}
      </Shortened>
      <Bullets items={lists.find(({ title }) => title === FRAMES_LIST)?.items ?? []} />
      <p class="footnote">Where the selector ran, these are its EOS OF-only counts.</p>
    </Section>
  );
}

export function Baseline({ outline: { baseline, thresholds } }: Props): VNode | null {
  if (!baseline) return null;
  const rows = baseline.rows.map(({ scene, combined: { base, current }, seconds, imageMode }) => [
    scene,
    fromTo(base, current, 4),
    <Delta
      key="delta"
      value={base === null || current === null ? null : current - base}
      floor={thresholds.noiseFloor}
    />,
    fromTo(seconds.base, seconds.current, 2),
    fromTo(imageMode.base, imageMode.current, 0),
  ]);
  return (
    <Section title="Baseline" hint={`the new config of ${baseline.name} → that of this run`} open>
      <Shortened items={rows} first={FEW_SCENES}>
        {(shown) => (
          <Table label="Baseline" head={["Scene", "Combined", "Change", "Seconds", "One-frame chunks"]} rows={shown} />
        )}
      </Shortened>
      <p class="footnote">{BASELINE_CAUTION}</p>
    </Section>
  );
}
