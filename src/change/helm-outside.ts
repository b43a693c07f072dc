// Secrets and ConfigMaps that RT-VLM's chart or its values name, and that another chart renders.
import { posix } from "node:path";
import { ARMS } from "../captions/types.ts";
import { helpersIn } from "./helm-helpers.ts";
import { type HelmStack, VALUES_PATH } from "./helm-search.ts";
import { leavesOf } from "./places.ts";
import type { Comparison } from "./revision.ts";

/** `.Values.a.b`, `index .Values.a "b"`, or `.Values` as a whole. */
const VALUES_READ = /\.Values((?:\.\w+)*)(?: "([\w-]+)")?/g;
/** A path of the chart's, up to its first wildcard. */
const FILES_READ = /\.Files\.\w+ +"([^"*?[{]+)/g;

/** The Secrets and ConfigMaps in a template, each with the fixed part of its name, or else the helper that gives it. */
function configsIn(template: string | null): { name: string; text: string }[] {
  return (template ?? "")
    .split(/^---/m)
    .filter((text) => /^kind: *["']?(Secret|ConfigMap)/m.test(text))
    .flatMap((text) => {
      const written = /^\s+name:(.*)/m.exec(text)?.[1] ?? "";
      const [name] = written.replace(/\{\{.*\}\}/, "").match(/[\w.-]{4,}/) ?? written.match(/"[^"]+"(?= [.$])/) ?? [];
      return name ? { name, text } : [];
    });
}

/** The values that differ in a file, each as `.key.key.`. */
function changedValues(comparison: Comparison, file: string): string[] {
  const [ref, hyp] = ARMS.map((arm) => {
    const document = comparison[arm].yaml(file);
    return document ? leavesOf(document, file) : undefined;
  });
  return [...(ref ?? []), ...(hyp ?? [])]
    .filter(([key]) => ref?.get(key)?.value !== hyp?.get(key)?.value)
    .map(([, { place }]) => `.${place.slice(1).join(".")}.`);
}

/** The changed files that go into one of them: its template, and the helpers, values and files that it uses. */
export function changedOutsideConfigs(comparison: Comparison, stack: HelmStack, values: object[]): string[] {
  const isOutside = (file: string): boolean => /\/templates\/.*\.ya?ml$/.test(file) && !stack.chartFiles.includes(file);
  const chartOf = (manifest: string): string => manifest.slice(0, manifest.indexOf("/templates/"));
  const manifests = [...comparison.paths].filter(isOutside);
  const charts = [...new Set(manifests.map(chartOf))];
  const changed = [...comparison.changed].filter(
    (file) => isOutside(file) || VALUES_PATH.test(file) || charts.some((chart) => file.startsWith(`${chart}/`)),
  );
  if (changed.length === 0) return [];
  const own = [JSON.stringify(values), ...stack.chartFiles.map(comparison.hyp.read)].join("\n");
  const named = (template: string | null): ReturnType<typeof configsIn> =>
    configsIn(template).filter(({ name }) => own.includes(name));

  const helpersOf = helpersIn(comparison.hyp, comparison.paths);
  const configs = manifests.flatMap((manifest) => {
    const chart = chartOf(manifest);
    const isParent = stack.values.some((other) => posix.dirname(other) === chart);
    // Most services have a "-config", so the mere end of a name counts only in the release's own charts.
    return named(comparison.hyp.read(manifest))
      .filter(({ name }) => isParent || !name.startsWith("-"))
      .map(({ text }) => ({ chart, helpers: helpersOf(text), text }));
  });

  const feeds = (file: string, { chart, helpers, text }: (typeof configs)[number]): boolean => {
    if (helpers.some((helper) => helper.file === file && !comparison.ref.read(file)?.includes(helper.text)))
      return true;
    const whole = [text, ...helpers.map((helper) => helper.text)].join("\n");
    const files = [...whole.matchAll(FILES_READ)].map(([, start = ""]) => posix.join(chart, start));
    if (files.some((start) => file.startsWith(start))) return true;
    if (!VALUES_PATH.test(file) || file.includes("/templates/")) return false;
    if (!stack.values.includes(file) && chart !== posix.dirname(file)) return false;
    const used = [...whole.matchAll(VALUES_READ)].map(([, path, key]) => `${path}${key ? `.${key}` : ""}.`);
    return changedValues(comparison, file).some((key) => used.some((path) => key.includes(path)));
  };
  return changed.filter((file) =>
    isOutside(file)
      ? ARMS.some((arm) => named(comparison[arm].read(file)).length > 0)
      : configs.some((config) => feeds(file, config)),
  );
}
