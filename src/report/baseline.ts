import type { ChangeSummary } from "../change/types.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { groupsOf, relatedRun } from "../results/run-folder.ts";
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

/** The group of another run that asks as this one does: the same profile and client. Else its first, with a caution. */
export function counterpart(other: RunFolder, group: RunFolder): [group: RunFolder, caution?: string] {
  const [own, groups] = [readManifest(group)?.change, groupsOf(other)];
  const profiles = ({ profile, reaches }: ChangeSummary): unknown[] => [profile, ...reaches];
  const same = groups.find((candidate) => {
    const change = readManifest(candidate)?.change;
    return own && change?.client === own.client && profiles(change).some((name) => profiles(own).includes(name));
  });
  if (same || groups.length === 1) return [same ?? other];
  return [other, `No group of ${other.name} has this one's profile and client, so its first stands in.`];
}

/** Adds the incremental table: this run's HYP against the HYP of the run that `BASELINE` names. */
export async function addBaseline(report: Report, run: RunFolder, nameOrPath: string): Promise<void> {
  const whole = relatedRun(run, nameOrPath, "BASELINE");
  const [other, caution] = counterpart(whole, run.group(report.group));
  if (caution) report.problems.push({ message: caution });
  let base = await assessRun(other, {});
  if (base.report.judge.name !== report.judge.name) {
    if (base.judges.includes(report.judge.name)) base = await assessRun(other, { judge: report.judge.name });
    else
      report.problems.push({
        message: `Baseline ${whole.name} was judged by ${base.report.judge.name}, so its scores are on another scale.`,
      });
  }
  const rows = report.scenes.map((scene) =>
    row(
      scene,
      base.report.scenes.find(({ name }) => name === scene.name),
    ),
  );
  report.baseline = { name: whole.name, rows };
}
