/** The setting, under `captionReview.`, that stands for each of these flags of the CLI. */
export const FLAG_SETTINGS = {
  "results-root": "resultsRoot",
  base: "base",
  config: "config",
  "dedup-dir": "videos",
  judge: "judge.kind",
  "judge-model": "judge.model",
  "judge-url": "judge.url",
  "max-workers": "judge.workers",
  "rtvi-container": "container.name",
  "vss-repo-dir": "container.repository",
  "ref-url": "servers.ref",
  "hyp-url": "servers.hyp",
  "gt-model": "groundTruth.model",
  "gt-endpoint": "groundTruth.endpoint",
  "gt-frames": "groundTruth.frames",
  "gt-url": "servers.groundTruth",
} as const;

const SETTINGS = new Map<string, string>(Object.entries(FLAG_SETTINGS));
const FLAG_OR_VARIABLE = /(?<![\w/=-])(?:--([a-z-]+)|(RESULTS_ROOT|DEDUP_DIR|RTVI_CONTAINER|VSS_REPO_DIR))(?![\w/=-])/g;

/** The CLI's advice names its flags. In the editor, it names what does the same there. */
export function inEditorTerms(message: string): string {
  return message
    .replace("--set KEY=VALUE", "the command Review a Setting")
    .replace(FLAG_OR_VARIABLE, (found, flag, variable) => {
      const name = SETTINGS.get(flag ?? variable.toLowerCase().replaceAll("_", "-"));
      return name ? `captionReview.${name}` : found;
    });
}
