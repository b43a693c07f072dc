import { posix } from "node:path";
import { ARMS } from "../captions/types.ts";
import { RT_VLM_NAME, RT_VLM_VARIABLE } from "./names.ts";
import type { Comparison, Revision } from "./revision.ts";
import { fieldsOf } from "./yaml-file.ts";

/** The values files of one release in rising priority, and RT-VLM's chart. */
export interface HelmStack {
  /** Null where the chart is kept elsewhere. */
  chart: string | null;
  /** The chart's own files. */
  chartFiles: string[];
  values: string[];
  /** Other releases are built on these values, so they are reviewed only for what no such release gets. */
  isBase: boolean;
}

export const VALUES_PATH = /(^|\/)([^/]*values|overrides?)[^/]*\.ya?ml$/;
const MAX_NESTING = 3;

/** Whether a values file is the RT-VLM chart's own, as opposed to a parent chart's. */
function isChartValues(revision: Revision, path: string): boolean {
  const folder = posix.dirname(path);
  const chartName = /^name:(.*)$/m.exec(revision.read(posix.join(folder, "Chart.yaml")) ?? "")?.[1] ?? "";
  return RT_VLM_NAME.test(`${posix.basename(folder)} ${posix.basename(path)} ${chartName}`);
}

export function subchartPath(value: unknown, path: string[] = []): string[] | undefined {
  if (path.length === MAX_NESTING) return undefined;
  const children = Object.entries(fieldsOf(value)).filter(([, child]) => Object.keys(fieldsOf(child)).length > 0);
  const own = children.find(([key]) => new RegExp(`${RT_VLM_NAME.source}$`, "i").test(key));
  return own ? [...path, own[0]] : children.map(([key, child]) => subchartPath(child, [...path, key])).find(Boolean);
}

/** The keys that lead to RT-VLM's values in a file. Undefined where it has none. */
export function sectionPath(revision: Revision, file: string): string[] | undefined {
  const value = revision.yaml(file)?.value;
  const { env, envOverrides } = fieldsOf(value);
  const isOwn =
    isChartValues(revision, file) ||
    (!revision.read(posix.join(posix.dirname(file), "Chart.yaml")) && (env || envOverrides));
  return subchartPath(value) ?? (value && isOwn ? [] : undefined);
}

export function searchHelm(comparison: Comparison): { stacks: HelmStack[]; variant(path: string): HelmStack | null } {
  const pathIn = (file: string): string[] | undefined => {
    const named = ARMS.filter((arm) => {
      const text = comparison[arm].read(file) ?? "";
      return isChartValues(comparison[arm], file) || RT_VLM_NAME.test(text) || RT_VLM_VARIABLE.test(text);
    });
    return named.map((arm) => sectionPath(comparison[arm], file)).find(Boolean);
  };
  const usual = [...comparison.paths].filter((path) => posix.basename(path) === "values.yaml").sort();
  const sections = new Map(
    usual.flatMap((file) => [pathIn(file)].flatMap((path) => (path ? [[file, path] as const] : []))),
  );
  const [chartValues] = [...sections].filter(
    ([file, path]) => path.length === 0 && isChartValues(comparison.hyp, file),
  );
  const chart = chartValues ? posix.dirname(chartValues[0]) : null;
  const chartFiles = [...comparison.paths].filter(
    (path) => chart && path.startsWith(`${chart}/`) && !VALUES_PATH.test(path),
  );

  const stackFor = (file: string): HelmStack => {
    const folder = posix.dirname(file);
    const own = posix.join(folder, "values.yaml");
    const depth = (sections.get(own) ?? pathIn(file) ?? [""]).length;
    // The charts between this one and RT-VLM's hold RT-VLM's chart in their folders.
    const below = [...sections]
      .filter(([other, path]) => path.length < depth && `${chart}/`.startsWith(`${posix.dirname(other)}/`))
      .sort(([, a], [, b]) => a.length - b.length)
      .map(([other]) => other);
    const chartFirst = chartValues && !sections.has(own) ? [chartValues[0]] : [];
    const values = [...new Set([...chartFirst, ...below, own, file])].filter((path) => comparison.paths.has(path));
    return { chart, chartFiles, values, isBase: false };
  };
  const stacks = [...sections.keys()].map(stackFor);
  const isBase = ({ values }: HelmStack): boolean =>
    stacks.some((other) => other.values.slice(0, -1).includes(values.at(-1) ?? ""));
  return {
    stacks: stacks.map((stack) => ({ ...stack, isBase: isBase(stack) })),
    variant(path) {
      const isValues =
        VALUES_PATH.test(path) && (sections.has(posix.join(posix.dirname(path), "values.yaml")) || pathIn(path));
      return isValues && !/compose/i.test(posix.basename(path)) ? stackFor(path) : null;
    },
  };
}
