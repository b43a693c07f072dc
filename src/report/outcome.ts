// What the change lost or kept, and what to do about it, for a reader who knows none of our terms.
import { inWords } from "../captions/labels.ts";
import { sum } from "../platform/arithmetic.ts";
import { allTries, catches, lostIncidents, type TriedIncident } from "../score/incidents.ts";
import type { Loss, Verdict } from "../score/types.ts";
import { counted, formatInterval, joinWithAnd, listNames, signed } from "../score/wording.ts";
import { describeCaught } from "./answer-tables.ts";
import { shortLabel } from "./caption-excerpts.ts";
import { leadOf } from "./lead.ts";
import { isPass } from "./standing.ts";
import type { Report } from "./types.ts";

const MOST_CLAUSES = 3;

/** That of the group whose figures the report holds. */
function shownVerdict({ groups, group, measured }: Report): Verdict {
  const own = groups[group - 1]?.verdict ?? measured;
  // The groups of a stale pass are inconclusive, but their figures are those of a pass.
  return isPass(measured) && !isPass(own) ? measured : own;
}

/** Lost, and not accepted by a reviewer. */
export function openLosses({ incidents, blockingChunks }: Report): TriedIncident[] {
  const accepted = new Set(
    blockingChunks.flatMap(({ scene, chunk, accepted }) => (accepted ? `${chunk} ${scene}` : [])),
  );
  return lostIncidents(incidents).filter(({ scene, chunk }) => !accepted.has(`${chunk} ${scene}`));
}

function incidentClause(report: Report): string | null {
  const lost = openLosses(report);
  if (lost.length === 0)
    return report.grounds.losses.includes("incidents") ? "misses incidents more often than the old one" : null;
  const kinds = listNames([...new Set(lost.map(({ type }) => shortLabel(inWords(type))))], 3);
  const which = `${lost.length} of ${counted(report.incidents.length, "incident")} (${kinds})`;
  const isOutright = lost.every((incident) => allTries(incident).hyp === 0);
  return `misses ${which} ${isOutright ? "that the old one catches" : "more often than the old one"}`;
}

/** With as many decimals as it takes to tell the two apart. */
function tellApart(now: number, before: number, places: number): [string, string] {
  const shown: [string, string] = [now.toFixed(places), before.toFixed(places)];
  return shown[0] === shown[1] && places < 3 ? tellApart(now, before, places + 1) : shown;
}

function recallClause({ total }: Report, recall: "eventRecall" | "entityRecall"): string {
  const [now, before] = tellApart(100 * (total.hyp[recall] ?? 0), 100 * (total.ref[recall] ?? 0), 0);
  const what = recall === "eventRecall" ? `describes ${now}% of the events` : `names ${now}% of the people and objects`;
  return `${what} (down from ${before}%)`;
}

function lossClauses(report: Report): string[] {
  const { total, scenes, grounds } = report;
  const fell = (loss: Loss): boolean => grounds.losses.includes(loss);
  const items = (f1: Loss, recall: "eventRecall" | "entityRecall", what: string): string | false => {
    if (!fell(f1) && !fell(recall)) return false;
    const lostRecall = (total.ref[recall] ?? 0) - (total.hyp[recall] ?? 0);
    return fell(recall) || lostRecall >= report.thresholds.margin
      ? recallClause(report, recall)
      : `gets more ${what} wrong`;
  };
  const fault = (key: "falseAlarms" | "collapsed", verb: string, noun: string): string | false =>
    fell(key) && `${verb} ${counted(total.hyp[key] ?? 0, noun)} (up from ${Number(total.ref[key]?.toFixed(1))})`;
  const clauses = [
    incidentClause(report),
    fault("falseAlarms", "raises", "false alarm"),
    total.answers
      ? fault("collapsed", "gives no yes or no in", "window")
      : fault("collapsed", "writes", "empty, cut-off or looping caption"),
    fell("delay") && "raises its alerts later",
    items("eventF1", "eventRecall", "events"),
    items("entityF1", "entityRecall", "people and objects"),
    fell("inventedInteractions") && "invents more interactions",
    fell("missedInteractions") && "misses more interactions",
    fell("contradictions") && "contradicts the ground truth more often",
  ].filter((clause) => typeof clause === "string");
  if (grounds.losses.length > 0 && grounds.losses.every((loss) => loss === "score" || loss === "scenes")) {
    const worse = scenes.flatMap(({ name, worse }) => (worse ? name : []));
    clauses.push(`describes ${fell("score") ? "the footage" : listNames(worse, 3)} less accurately`);
  }
  return [...clauses.slice(0, MOST_CLAUSES), ...(report.savings.overBudget.length > 0 ? ["is over its budget"] : [])];
}

function describePass(report: Report): string {
  const { total, incidents, thresholds } = report;
  const [before, now] = (["ref", "hyp"] as const).map((arm) => incidents.filter((one) => catches(one, arm)).length);
  const accepted = lostIncidents(incidents).length;
  const kept =
    accepted > 0
      ? `loses ${accepted} of ${counted(incidents.length, "incident")}, which a reviewer accepted`
      : incidents.length > 0 &&
        `catches ${now} of ${counted(incidents.length, "incident")}${now === before ? ", as the old one does" : ` (the old one ${before})`}`;
  const isBetter = shownVerdict(report) === "improved";
  if (total.answers) {
    const { ref, hyp } = total.answers;
    const alarms = `raises ${counted(hyp.falseAlarms, "false alarm")} (the old one ${Number(ref.falseAlarms.toFixed(1))})`;
    return `The new config ${[alarms, kept].filter(Boolean).join(" and ")}.`;
  }
  const captions = isBetter
    ? "describes the footage more accurately"
    : `describes the footage as accurately, to within ${thresholds.margin} on a scale of 0 to 1`;
  return `The new config ${[captions, kept].filter(Boolean).join(", and ")}.`;
}

function waitingChunks({ blockingChunks }: Report): number {
  return new Set(blockingChunks.flatMap(({ scene, chunk, accepted }) => (accepted ? [] : `${chunk} ${scene}`))).size;
}

function describeDoubt(report: Report): string {
  const { total, grounds, thresholds } = report;
  const incidents = incidentClause(report);
  if (incidents) return `The new config ${incidents}, which may be chance but blocks a pass.`;
  if (waitingChunks(report) > 0)
    return `A fault in ${counted(waitingChunks(report), "chunk")} may be chance, but blocks a pass.`;
  const { delta } = leadOf(total);
  if (total.chunks === 0 && delta === null) return "Nothing could be scored, so the change is untested.";
  if (delta !== null && delta <= -thresholds.noiseFloor && (grounds.moreChunks > 0 || total.chunks === 0))
    return "The new config scores lower, but this test cannot tell that from chance.";
  if (grounds.moreChunks > 0) return "This footage is too little to show a loss or to rule one out.";
  return "This test found no loss in the captions, but something that a pass needs is missing.";
}

function describeNoise({ total }: Report): string {
  const { figure, delta, interval } = leadOf(total);
  if (total.answers) return `Two captures of the same config: ${describeCaught(total.answers)}.`;
  const range = interval ? ` (95% interval ${formatInterval(interval)})` : "";
  return `Two captures of the same config differ by ${signed(delta, 3)} in the ${figure}${range}.`;
}

/** Empty for a run that is unfinished and has shown no loss. */
export function describeOutcome(report: Report): string {
  const verdict = shownVerdict(report);
  if (report.status !== "finished" && (verdict !== "worse" || report.kind === "noise-floor")) return "";
  if (report.kind === "noise-floor") return describeNoise(report);
  if (report.groups.length === 0)
    return verdict === "unchanged"
      ? "No changed line was found to reach RT-VLM."
      : "The change may affect RT-VLM, and none of it could be tested.";
  if (verdict === "worse") return `The new config ${joinWithAnd(lossClauses(report))}.`;
  return verdict === "inconclusive" ? describeDoubt(report) : describePass(report);
}

function settingsInEffect(change: Report["change"]): string[] {
  return [...new Set(change?.settings.flatMap(({ name, status }) => (status === "ignored" ? [] : name)))];
}

export function hasSeveralSettings(change: Report["change"]): boolean {
  return settingsInEffect(change).length > 1;
}

function afterLoss({ groups, group, change, grounds, explanation }: Report): string {
  if (explanation?.causes.length && explanation.rest)
    return "Do not merge it as it is. Revert that, and review what is left.";
  const names = settingsInEffect(groups[group - 1]?.change ?? change);
  if (names.length > 1 && grounds.losses.length > 0 && !explanation)
    return 'Do not merge it as it is. Run "caption-review explain" to find the setting at fault.';
  return `Do not merge it as it is. Keep the old ${names.length === 1 ? "value" : "config"}, or review a milder change.`;
}

function askForFootage({ grounds: { moreChunks }, scenes, footage }: Report): string {
  if (footage?.isSample) return "Resume the run, to capture more of the footage.";
  const lengths = scenes.flatMap(({ perChunk: [first] }) =>
    first?.window ? first.window.end - first.window.start : [],
  );
  const minutes = Math.ceil((moreChunks * sum(lengths)) / lengths.length / 60);
  return `Add about ${minutes > 0 ? `${counted(minutes, "minute")} of footage` : counted(moreChunks, "chunk")}, and review again.`;
}

export function describeNextStep(report: Report): string {
  const { verdict, groups, group, checklist, grounds } = report;
  if (shownVerdict(report) !== verdict)
    return `See group ${groups.find((other) => other.verdict === verdict)?.number ?? group}, which is ${verdict}.`;
  if (verdict === "worse") return afterLoss(report);
  if (verdict !== "inconclusive") {
    if (groups.length === 0) return "";
    const isPartial = checklist.some(({ met }) => met === null) || Boolean(report.change?.leftOut.length);
    return `It can be merged${isPartial ? ", if what was not checked does not matter to you" : ", as far as captions go"}.`;
  }
  const lacks = checklist.some(({ id, met }) => met === false && id !== "incidents");
  if (!lacks && waitingChunks(report) > 0)
    return "Look at what got worse, and accept it in the report if it does not matter.";
  return !lacks && grounds.moreChunks > 0 ? askForFootage(report) : "Supply what is missing, as listed below.";
}
