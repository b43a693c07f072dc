// Secrets and ConfigMaps that RT-VLM's chart or its values name, and that another chart renders.
import { posix } from "node:path";
import { ARMS } from "../captions/types.ts";
import { type HelmStack, VALUES_PATH } from "./helm-search.ts";
import { leavesOf } from "./places.ts";
import type { Comparison } from "./revision.ts";

/** The Secrets and ConfigMaps in a template, each with the fixed part of its name. */
function configsIn(template: string | null): { name: string; text: string }[] {
  return (template ?? "")
    .split(/^---/m)
    .filter((text) => /^kind: *["']?(Secret|ConfigMap)/m.test(text))
    .flatMap((text) => {
      const [name] =
        /^\s+name:(.*)/m
          .exec(text)?.[1]
          ?.replace(/\{\{.*\}\}/, "")
          .match(/[\w.-]{4,}/) ?? [];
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

/** The changed files that go into one of them: its template, or values that the template uses. */
export function changedOutsideConfigs(comparison: Comparison, stack: HelmStack, values: object[]): string[] {
  const isOutside = (file: string): boolean => /\/templates\/.*\.ya?ml$/.test(file) && !stack.chartFiles.includes(file);
  const manifests = [...comparison.changed].filter(isOutside);
  const valuesFiles = [...comparison.changed].filter((file) => VALUES_PATH.test(file) && !file.includes("/templates/"));
  if (manifests.length + valuesFiles.length === 0) return [];
  const own = [JSON.stringify(values), ...stack.chartFiles.map(comparison.hyp.read)].join("\n");
  const named = (template: string | null): ReturnType<typeof configsIn> =>
    configsIn(template).filter(({ name }) => own.includes(name));

  const feedsOne = (file: string): boolean => {
    const isOfRelease = stack.values.includes(file);
    const used = [...comparison.paths].filter(isOutside).flatMap((manifest) => {
      const chart = manifest.slice(0, manifest.indexOf("/templates/"));
      if (!isOfRelease && chart !== posix.dirname(file)) return [];
      const isParent = stack.values.some((other) => posix.dirname(other) === chart);
      // Most services have a "-config", so the mere end of a name counts only in the release's own charts.
      return named(comparison.hyp.read(manifest))
        .filter(({ name }) => isParent || !name.startsWith("-"))
        .flatMap(({ text }) => text.match(/(?<=\.Values)(\.\w+)+/g) ?? []);
    });
    return (
      used.length > 0 && changedValues(comparison, file).some((key) => used.some((path) => key.includes(`${path}.`)))
    );
  };
  return [
    ...manifests.filter((file) => ARMS.some((arm) => named(comparison[arm].read(file)).length > 0)),
    ...valuesFiles.filter(feedsOne),
  ];
}
