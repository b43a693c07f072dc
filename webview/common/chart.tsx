import {
  BarController,
  BarElement,
  CategoryScale,
  type ChartConfiguration,
  Chart as ChartJs,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
} from "chart.js";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useThemeRevision } from "./hooks.ts";

ChartJs.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
);

const COLOURS = ["text", "muted", "rule", "ref", "hyp", "bad", "good", "band"] as const;
export type Palette = Record<(typeof COLOURS)[number], string>;

function readTheme(): Palette {
  const style = getComputedStyle(document.body);
  const palette = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Palette;
  Object.assign(ChartJs.defaults, { color: palette.muted, borderColor: palette.band });
  Object.assign(ChartJs.defaults, { animation: false, maintainAspectRatio: false });
  ChartJs.defaults.font.family = style.fontFamily;
  ChartJs.defaults.plugins.legend.labels.boxWidth = 12;
  return palette;
}

interface ChartProps {
  /** Says what the chart shows. The same figures belong in a table beside it. */
  label: string;
  height: number;
  /** The chart is drawn again when this or the theme changes. */
  data: unknown;
  configure(
    palette: Palette,
  ): ChartConfiguration<"bar"> | ChartConfiguration<"scatter"> | ChartConfiguration<"bar" | "scatter", unknown[]>;
}

export function Chart({ label, height, data, configure }: ChartProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useThemeRevision();
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const chart = new ChartJs(canvas.current, configure(readTheme()) as ChartConfiguration);
    return () => chart.destroy();
  }, [data, theme]);
  return (
    <div class="chart" style={{ height }} role="img" aria-label={label}>
      <canvas ref={canvas} />
    </div>
  );
}
