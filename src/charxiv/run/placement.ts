// Where a chart check is stored: inside the review of its change, where there is one.
import { dirname } from "node:path";
import type { ChangeSummary } from "../../change/types.ts";
import { unfinishedRuns } from "../../core/resume.ts";
import { UserError } from "../../platform/errors.ts";
import { changeKey } from "../../results/check-results.ts";
import type { RunFolder } from "../../results/layout.ts";
import { type Manifest, readManifest } from "../../results/manifest.ts";
import { createRun, groupsOf, namedRun, runsOfKind, runsStartedAs } from "../../results/run-folder.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { ChartRun } from "./chart-run.ts";

/** The group of a review that is on this change. */
export function groupOn(review: RunFolder, change: ChangeSummary): Manifest | undefined {
  return groupsOf(review)
    .flatMap((group) => readManifest(group) ?? [])
    .find((manifest) => manifest.change && changeKey(manifest.change) === changeKey(change));
}

/** The run that `desc` names, or else the latest review of the same change. */
export function findReview(spec: Spec, change: ChangeSummary): RunFolder | null {
  if (spec.desc) {
    const named = namedRun({ ...spec, desc: spec.desc });
    const review = runsStartedAs({ ...spec, desc: spec.desc }).find((run) => groupOn(run, change));
    if (review || !readManifest(named)?.change) return review ?? named;
    throw new UserError(
      `Run ${named.name} reviewed another change than this one.`,
      `Give another ${nameOption("desc")}, or none.`,
    );
  }
  // With no changed setting, nothing shows that two runs used the same pair of servers.
  if (change.settings.length === 0) return null;
  return runsOfKind(spec, "review").find(({ run }) => groupOn(run, change))?.run ?? null;
}

/**
 * Without a name, only an unfinished check is taken up: behind the same URL may now be another model. `home` is the
 * review of the change, or the folder of another group's check. `identities` are those of all groups, this one's first.
 */
export function claimCheck(spec: Spec, identities: [string, ...string[]], home: RunFolder | null): ChartRun {
  const [identity] = identities;
  const identityOf = (check: ChartRun): string => readManifest(check)?.identity ?? "";
  if (spec.folder) {
    const check = new ChartRun(spec.folder);
    if (identityOf(check) === identity) return check;
    throw new UserError(
      "The change, the servers or the charts are no longer those of this check.",
      "Start a new check.",
    );
  }
  if (!spec.desc) {
    const unfinished = unfinishedRuns(spec, "charts", identity).map(({ path }) => new ChartRun(path));
    return (
      unfinished.find(({ parent }) => !home || parent.path === home.path) ??
      unfinished[0] ??
      ChartRun.addTo(home ?? createRun(spec, "charxiv"))
    );
  }
  const parent = home ?? namedRun({ ...spec, desc: spec.desc });
  const stored = ChartRun.list({ resultsRoot: dirname(parent.path) }).filter(
    (check) => check.parent.path === parent.path && check.exists(),
  );
  const same = stored.find((check) => identityOf(check) === identity);
  if (same || stored.length === 0) return same ?? ChartRun.firstIn(parent);
  if (stored.some((check) => identities.includes(identityOf(check)))) return ChartRun.addTo(parent);
  const cause = `${parent.name} holds a chart check of other data, models or settings.`;
  throw new UserError(cause, `Give a new ${nameOption("desc")}, or use "charxiv grade" to grade that one again.`);
}
