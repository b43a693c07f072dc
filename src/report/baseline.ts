import type { RunFolder } from "../results/layout.ts";
import { relatedRun } from "../results/run-folder.ts";
import { assessRun } from "./assess-run.ts";
import type { BaselineRow, Report, Scene } from "./types.ts";

function row(current: Scene, base: Scene | undefined): BaselineRow {
  return {
    scene: current.name,
    imageMode: { base: base?.hyp.frames?.imageMode ?? null, current: current.hyp.frames?.imageMode ?? null },
    combined: { base: base?.hyp.combined ?? null, current: current.hyp.combined },
    seconds: { base: base?.hyp.seconds ?? null, current: current.hyp.seconds },
  };
}

/** Adds the incremental table: this run's HYP against the HYP of the run that `BASELINE` names. */
export async function addBaseline(report: Report, run: RunFolder, nameOrPath: string): Promise<void> {
  const other = relatedRun(run, nameOrPath, "BASELINE");
  let base = await assessRun(other, {});
  if (base.report.judge.name !== report.judge.name) {
    if (base.judges.includes(report.judge.name)) base = await assessRun(other, { judge: report.judge.name });
    else
      report.problems.push({
        message: `Baseline ${other.name} was judged by ${base.report.judge.name}, so its scores are on another scale.`,
      });
  }
  const rows = report.scenes.map((scene) =>
    row(
      scene,
      base.report.scenes.find(({ name }) => name === scene.name),
    ),
  );
  report.baseline = { name: other.name, rows };
}
