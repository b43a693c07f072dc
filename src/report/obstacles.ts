import type { EarlierRun } from "../results/earlier-runs.ts";
import type { ChartCheck, Manifest } from "../results/types.ts";
import type { Verdict } from "../score/types.ts";
import type { SceneResult } from "./scene-result.ts";

function staysWithin(margin: number, { result: { interval } }: EarlierRun): boolean {
  return interval !== null && interval[0] > -margin && interval[1] < margin;
}

function settingObstacles(manifest: Manifest, identical: boolean): string[] {
  return (manifest.change?.settings ?? []).flatMap(({ name, status, evidence }) => {
    if (status === "not applied") return `${name} was not applied, so the change was not tested. ${evidence}`.trim();
    if (status === "unverified" && identical)
      return `The captions are identical and ${name} is unverified, so the change may never have reached the server.`;
    return [];
  });
}

interface Circumstances {
  manifest: Manifest | null;
  scenes: SceneResult[];
  identical: boolean;
  noiseRuns: EarlierRun[];
  charts: ChartCheck | null;
  /** Of a run that has since lost its captions, and with them its false alarms, collapses and gaps. */
  earlierVerdict: Verdict | undefined;
}

/** What rules out a pass whatever the scores say, apart from single chunks that a reviewer can accept. */
export function findObstacles(circumstances: Circumstances): string[] {
  const { manifest, scenes, identical, noiseRuns, charts, earlierVerdict } = circumstances;
  const obstacles = manifest ? [...manifest.obstacles, ...settingObstacles(manifest, identical)] : [];
  const pending = scenes.filter(({ failures }) => failures.some((failure) => failure.pending)).map(({ name }) => name);
  if (pending.length > 0)
    obstacles.push(
      `The capture is incomplete: ${pending.join(", ")} ${pending.length === 1 ? "is" : "are"} not finished.`,
    );
  for (const { name, failures, results } of scenes) {
    for (const { error, pending } of failures)
      if (!pending) obstacles.push(`Scene ${name} could not be scored. ${error.message}`);
    obstacles.push(...results.flatMap((result) => result.obstacles));
  }
  if (manifest?.schedule === "two-starts" && manifest.kind !== "noise-floor") {
    const sameSchedule = noiseRuns.find((run) => run.manifest.schedule === manifest.schedule);
    if (!sameSchedule || !staysWithin(manifest.margin, sameSchedule)) {
      obstacles.push(
        "The pairs were not captured back to back. A noise-floor run on the same schedule that stays within the margin would allow a pass.",
      );
    }
  }
  if (earlierVerdict === "worse" || earlierVerdict === "inconclusive") {
    obstacles.push("This run did not pass before, and its CSV files cannot show every cause. Restore its captions.");
  }
  if (charts?.verdict === "worse") obstacles.push("The chart check found that HYP reads charts worse than REF.");
  return [...new Set(obstacles)];
}
