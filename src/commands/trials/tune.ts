import { join } from "node:path";
import type { Plan } from "../../core/job.ts";
import { perform } from "../../core/lifecycle.ts";
import { FRONTIER_NOTE, tuningLines, tuningRows } from "../../report/tuning-wording.ts";
import { prepareTuning, type TuneResult } from "../../tune/job.ts";
import { alignColumns } from "../columns.ts";
import { type Action, resultOrPlan } from "../outcome.ts";

function tuningText(result: TuneResult): string {
  const review = result.best?.folder ? [`Its review: ${join(result.best.folder, "summary.md")}`] : [];
  return [tuningLines(result).join("\n"), `${alignColumns(tuningRows(result))}\n${FRONTIER_NOTE}`, ...review].join(
    "\n\n",
  );
}

export const tune: Action<TuneResult | Plan> = async (spec, job) =>
  resultOrPlan(await perform(prepareTuning, spec, job), (result) => ({
    value: result,
    text: () => tuningText(result),
    afterPrinting() {
      if (spec.failOn && !result.best) process.exitCode = 1;
    },
  }));
