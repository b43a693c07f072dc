import type { ChangeSummary } from "../change/types.ts";
import { describeSource } from "../change/variables.ts";
import type { Manifest } from "../results/manifest-schema.ts";
import type { CheckResult } from "../results/records.ts";
import type { Verdict } from "../score/types.ts";
import { nameOption } from "../spec/naming.ts";
import type { SceneResult } from "./scene-result.ts";

export function unreadObstacles({ unread }: ChangeSummary): string[] {
  return unread.flatMap(({ source, cause, set, attested }) => {
    const place = describeSource(source);
    const test = nameOption("set", set ?? "KEY=VALUE");
    return attested
      ? []
      : `${place} was not tested: ${cause}. Test it with ${test}, or vouch for it with ${nameOption("attest", place)}.`;
  });
}

/** A setting is seen to arrive, or not, only once a pair has been captured. */
function settingObstacles({ settings }: ChangeSummary, captured: boolean): string[] {
  return settings.flatMap(({ name, status, evidence, source }) => {
    const setting = source ? `${name} (${describeSource(source)})` : name;
    if (status === "not applied") return `${setting} was not applied, so the change was not tested. ${evidence}`.trim();
    if (status !== "unverified" || !captured) return [];
    return `${setting} was not seen to reach the server. If you know that it did, resume this run with ${nameOption("attest", name)}.`;
  });
}

interface Circumstances {
  manifest: Manifest | null;
  scenes: SceneResult[];
  checks: CheckResult[];
  /** Of a run that has since lost its captions, and with them its false alarms, collapses and gaps. */
  earlierVerdict: Verdict | undefined;
}

/** What rules out a pass whatever the scores say, apart from single chunks that a reviewer can accept. */
export function findObstacles({ manifest, scenes, checks, earlierVerdict }: Circumstances): string[] {
  const change = manifest?.change;
  const captured = scenes.some(({ results }) => results.length > 0);
  const obstacles = [
    ...(manifest?.obstacles ?? []),
    ...(change ? [...unreadObstacles(change), ...settingObstacles(change, captured)] : []),
  ];
  const pending = scenes.filter(({ failures }) => failures.some((failure) => failure.pending)).map(({ name }) => name);
  if (pending.length > 0) {
    const unfinished = `${pending.join(", ")} ${pending.length === 1 ? "is" : "are"} not finished`;
    obstacles.push(`The capture is incomplete: ${unfinished}. ${manifest?.failure ?? ""}`.trim());
  }
  for (const { name, failures, results } of scenes) {
    for (const { error, pending } of failures)
      if (!pending) obstacles.push(`Scene ${name} could not be scored. ${error.message}`);
    obstacles.push(...results.flatMap((result) => result.obstacles));
  }
  if (manifest?.schedule === "two-starts" && manifest.kind !== "noise-floor" && !manifest.noise?.vouches) {
    obstacles.push(
      'The pairs were not captured back to back. After a noise-floor run on the same schedule that stays within the margin, "caption-review table" can give a pass.',
    );
  }
  if (earlierVerdict === "worse" || earlierVerdict === "inconclusive") {
    obstacles.push("This run did not pass before, and its CSV files cannot show every cause. Restore its captions.");
  }
  for (const { check, verdict } of checks)
    if (verdict === "worse") obstacles.push(`The ${check} check found HYP worse than REF.`);
  return [...new Set(obstacles)];
}
