// Where a chart check is stored: inside the review of its change, where there is one.
import type { ChangeSummary } from "../../change/types.ts";
import { unfinishedRuns } from "../../core/resume.ts";
import { UserError } from "../../platform/errors.ts";
import { changeKey } from "../../results/check-results.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readManifest } from "../../results/manifest.ts";
import { createRun, namedRun, runsOfKind } from "../../results/run-folder.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";
import { ChartRun } from "./chart-run.ts";

/** The run that `desc` names, or else the latest review of the same change. */
export function findReview(spec: Spec, change: ChangeSummary): RunFolder | null {
  const isOfChange = (other: ChangeSummary | null): boolean => other !== null && changeKey(other) === changeKey(change);
  if (spec.desc) {
    const named = namedRun({ ...spec, desc: spec.desc });
    const reviewed = readManifest(named)?.change;
    if (!reviewed || isOfChange(reviewed)) return named;
    throw new UserError(
      `Run ${named.name} reviewed another change than this one.`,
      `Give another ${nameOption("desc")}, or none.`,
    );
  }
  // With no changed setting, nothing shows that two runs used the same pair of servers.
  if (change.settings.length === 0) return null;
  return runsOfKind(spec, "review").find(({ manifest }) => isOfChange(manifest.change))?.run ?? null;
}

/** Without a name, only an unfinished check is taken up: behind the same URL may now be another model. */
export function claimCheck(spec: Spec, identity: string, review: RunFolder | null): ChartRun {
  if (!spec.desc) {
    const unfinished = unfinishedRuns(spec, "charts", identity).map(({ path }) => new ChartRun(path));
    return (
      unfinished.find(({ parent }) => !review || parent.path === review.path) ??
      unfinished[0] ??
      ChartRun.addTo(review ?? createRun(spec, "charxiv"))
    );
  }
  const check = ChartRun.at(namedRun({ ...spec, desc: spec.desc }).path);
  if (!check.exists() || readManifest(check)?.identity === identity) return check;
  const cause = `${check.parent.name} holds a chart check of other data, models or settings.`;
  throw new UserError(cause, `Give a new ${nameOption("desc")}, or use "charxiv grade" to grade that one again.`);
}
