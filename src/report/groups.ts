// Makes one report of a review's groups.
import { groupName, wholeSummary } from "../change/summary.ts";
import type { ChangeSummary } from "../change/types.ts";
import { describeSource } from "../change/variables.ts";
import { UserError } from "../platform/errors.ts";
import type { RunFolder } from "../results/layout.ts";
import type { Verdict } from "../score/types.ts";
import { capitalised } from "../score/wording.ts";
import type { ChecklistItem } from "./checklist.ts";
import type { GroupResult, Report } from "./types.ts";

const LEAST_FAVOURABLE_FIRST: Verdict[] = ["worse", "inconclusive", "unchanged", "improved"];

/** What a verdict does not cover, or takes on trust. */
function caveats({ settings, unread }: ChangeSummary): string[] {
  const attested = [
    ...settings.flatMap(({ name, status }) => (status === "attested" ? name : [])),
    ...unread.flatMap(({ source, attested }) => (attested ? describeSource(source) : [])),
  ];
  return attested.length > 0
    ? [`The reviewer vouches for what could not be seen or tested: ${[...new Set(attested)].join(", ")}.`]
    : [];
}

function byFavour(a: Report, b: Report): number {
  const rank = ({ verdict }: Report): number => LEAST_FAVOURABLE_FIRST.indexOf(verdict);
  return rank(a) - rank(b) || (a.total.delta.score ?? 1) - (b.total.delta.score ?? 1);
}

/** What `shown` of the reports say, each line with its group. One that all groups give, such as an unread edit, stands once. */
function ofGroups(reports: Report[], shown: Report[], linesOf: (report: Report) => string[]): string[] {
  const isShared = (line: string): boolean => reports.every((report) => linesOf(report).includes(line));
  const lines = shown.flatMap((report) =>
    linesOf(report).map((line) => (isShared(line) ? line : `Group ${reports.indexOf(report) + 1}: ${line}`)),
  );
  return [...new Set(lines)];
}

/** An item is met only if every group meets it. */
function wholeChecklist(reports: [Report, ...Report[]]): ChecklistItem[] {
  return reports[0].checklist.map((first) => {
    const itemOf = ({ checklist }: Report): ChecklistItem => checklist.find(({ id }) => id === first.id) ?? first;
    const missing = ofGroups(reports, reports, (report) => itemOf(report).missing);
    if (missing.length > 0) return { ...first, met: false, note: "", missing };
    const notes = ofGroups(reports, reports, (report) => [itemOf(report).note].filter(Boolean));
    return { ...first, met: reports.every((report) => itemOf(report).met) || null, note: notes.join(" ") };
  });
}

/** `reports` has each group's own report, and `wanted` is the number of the one whose figures are shown. */
export function reportOnGroups(run: RunFolder, reports: [Report, ...Report[]], wanted: number | undefined): Report {
  const [worst] = reports.toSorted(byFavour) as [Report];
  const shown = wanted === undefined ? worst : reports[wanted - 1];
  if (!shown) throw new UserError(`Run ${run.name} has no group ${wanted}.`, `Choose one from 1 to ${reports.length}.`);
  const groups = reports.map(({ verdict, headline, total, change }, index): GroupResult => {
    return {
      number: index + 1,
      name: change ? groupName(change) : run.name,
      verdict,
      headline,
      chunks: total.chunks,
      delta: total.delta.score,
      change,
    };
  });
  const [first, ...others] = reports.flatMap(({ change }) => change ?? []);
  const change = first ? wholeSummary([first, ...others]) : null;
  const [group, { verdict }] = [reports.indexOf(shown) + 1, worst];
  const deciding = reports.filter((report) => report.verdict === verdict);
  const ofSeveral = `${capitalised(verdict)} in ${deciding.length} of ${reports.length} groups. Group ${group} (${groups[group - 1]?.name}) is ${shown.headline.replace(/^./, (letter) => letter.toLowerCase())}`;
  const leftOut = change?.leftOut.length ? ` Left out: ${change.leftOut.join(", ")}.` : "";
  const hasNothingToCapture = shown.scenes.length + shown.pendingScenes.length + shown.problems.length === 0;
  return {
    ...shown,
    name: run.name,
    folder: run.path,
    groups: hasNothingToCapture ? [] : groups,
    group,
    verdict,
    headline: (reports.length > 1 ? ofSeveral : shown.headline) + leftOut,
    reasons: [...ofGroups(reports, deciding, ({ reasons }) => reasons), ...(change ? caveats(change) : [])],
    grounds: { ...shown.grounds, statistics: ofGroups(reports, deciding, ({ grounds }) => grounds.statistics) },
    checklist: wholeChecklist(reports),
    simulated: reports.some(({ simulated }) => simulated),
    change,
  };
}
