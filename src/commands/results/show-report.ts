import { UserError } from "../../platform/errors.ts";
import { holds } from "../../report/standing.ts";
import type { Report } from "../../report/types.ts";
import type { Verdict } from "../../score/types.ts";
import type { Spec } from "../../spec/options.ts";
import type { Outcome } from "../outcome.ts";
import { reportText } from "./report-text.ts";

export function tripsGate({ failOn }: Spec, verdict: Verdict): boolean {
  return failOn !== undefined && (verdict === "worse" || verdict === failOn);
}

function applyGate(report: Report, spec: Spec): void {
  const unscored = report.groups.find(({ delta, chunks }) => delta === null && chunks === 0);
  if (tripsGate(spec, report.verdict)) process.exitCode = 1;
  // A gate that looks only for `worse` must not go green on a run that does not hold, or that measured nothing.
  else if (spec.failOn && !holds(report))
    throw new UserError(`${report.name}: ${report.heading}.`, report.caveat ?? "");
  else if (spec.failOn && unscored) {
    const what = report.groups.length > 1 ? `group ${unscored.number} of ${report.name}` : report.name;
    throw new UserError(`No chunk of ${what} could be scored.`, "Mend the problems listed in the report.");
  }
}

export function showReport(report: Report, spec: Spec): Outcome<Report> {
  return { value: report, text: () => reportText(report), afterPrinting: () => applyGate(report, spec) };
}
