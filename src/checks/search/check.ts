import { inBackground, inForeground } from "../../platform/background.ts";
import type { checkRunSearch } from "../../search/check-run.ts";
import type { Check } from "../check.ts";

/** Whether search still works on HYP, by the reviewer's queries or, without any, by queries made from GT. */
export const checkSearch: Check = ({ run, config, spec, judge, job }) => ({
  async finish() {
    const input = { folder: run.path, queries: spec.queries ?? config.queries };
    // Where the judge is, so that the lexicon and the tagger are loaded once.
    const found = await (judge.judge.isInBackground
      ? inBackground<typeof checkRunSearch>("checkRunSearch", input, job.signal)
      : inForeground(async () => (await import("../../search/check-run.ts")).checkRunSearch(input), job.signal));
    // Only a warning, since the verdict does not rest on this check.
    if (typeof found === "string") job.emit({ type: "warning", message: `The search check was left out. ${found}` });
    if (!found || typeof found === "string") return null;
    const { recall, queries, queriesFrom, lost } = found;
    const change = (at: "at1" | "at3"): string =>
      [recall.ref, recall.hyp].map((arm) => `${(100 * arm[at]).toFixed(1)}%`).join(" → ");
    const source = queriesFrom === "user" ? "your queries" : "queries made from the ground truth";
    return {
      check: "search",
      change: null,
      verdict: null,
      samples: queries,
      lines: [
        `Search, on ${source} (${queries}): the right moment comes first for ${change("at1")}, and among the first three for ${change("at3")}.`,
      ],
      losses: lost.map(({ scene, text }) => `${scene}: ${text}`),
      details: { ...found },
    };
  },
});
