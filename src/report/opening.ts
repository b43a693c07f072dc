// The first screen of a report, in plain words. The PR comment, summary.md, the terminal and the editor all show it.
import { sum } from "../platform/arithmetic.ts";
import { lostIncidentsObstacle } from "../score/blocking.ts";
import { capitalised, counted, listNames } from "../score/wording.ts";
import { legendFor } from "./arm-names.ts";
import type { ChecklistItem } from "./checklist.ts";
import { describeNextStep, describeOutcome, openLosses } from "./outcome.ts";
import { describeTimeSaved } from "./savings-wording.ts";
import { settingsInBrief } from "./sentences.ts";
import { holds } from "./standing.ts";
import type { Example, Report } from "./types.ts";

export const TITLES = { checklist: "What a pass needs", examples: "The worst examples" };

/** A text is empty where there is nothing to say. */
export interface Opening {
  /** What was lost or kept, and what is saved. */
  outcome: string;
  nextStep: string;
  /** What else the verdict rests on, or does not cover. */
  notes: string[];
  checklist: ChecklistItem[];
  examples: Example[];
  settings: string;
  frames: string;
  /** The footage and the judge. */
  basis: string;
}

function whichGroup({ groups, group, verdict }: Report): string {
  if (groups.length < 2) return "";
  const deciding = groups.filter((other) => other.verdict === verdict).length;
  return `The profiles get ${groups.length} different changes, of which ${deciding} ${deciding === 1 ? "is" : "are"} ${verdict}. This is group ${group} (${groups[group - 1]?.name}).`;
}

function describeSaving({ savings, kind }: Report): string {
  if (!savings.time || kind === "noise-floor") return "";
  const time = describeTimeSaved(savings);
  return `${/^\d/.test(time) ? "It takes" : "There is"} ${time}.`;
}

function notesOf({ reasons, checklist, grounds, change, footage, problems, checks }: Report): string[] {
  const elsewhere = new Set([...checklist.flatMap(({ missing }) => missing), ...grounds.statistics, footage?.note]);
  const scoring = problems.length > 0 && `${counted(problems.length, "problem")} with the captions or their scoring`;
  return [
    ...reasons.filter((reason) => !elsewhere.has(reason)),
    ...(change?.leftOut.length ? [`These changed profiles were left out: ${listNames(change.leftOut)}.`] : []),
    ...(change?.tuned
      ? [
          `This is a candidate of a tuning. It says nothing of the value that the change gives ${listNames(change.tuned)}.`,
        ]
      : []),
    ...checks.flatMap(({ check, lines }) => (check === "tune" ? lines : [])),
    ...(scoring ? [`${scoring} ${problems.length === 1 ? "is" : "are"} listed below.`] : []),
  ];
}

function describeFrames({ total: { ref, hyp }, scenes }: Report): string {
  const [before, after] = [ref, hyp].map(({ frames }) => (frames ? Number(frames.mean.toFixed(1)) : "unknown"));
  if (before === after) return before === "unknown" ? "" : `Frames: ${after} a chunk with both configs.`;
  const count = (part: "traced" | "betweenFrames"): number => sum(scenes.map(({ lostEvents }) => lostEvents[part]));
  const between =
    count("betweenFrames") > 0
      ? `, and ${count("betweenFrames")} of ${counted(count("traced"), "lost event")} fell between them`
      : "";
  return `Frames: ${before} → ${after} a chunk${between}.`;
}

function describeBasis({ total, scenes, repeats, judge, simulated, footage }: Report): string {
  if (scenes.length === 0) return "";
  const chunks = total.chunks > 0 ? `${counted(total.chunks, total.answers ? "window" : "chunk")} of ` : "";
  const parts = [
    `tested on ${chunks}${counted(scenes.length, "scene")}${repeats > 1 ? ` in ${repeats} repeats` : ""}`,
    !total.answers && `judged by ${judge.name === "offline" ? "the offline judge" : judge.name}`,
    simulated && `with ${total.answers ? "answers" : "captions"} from the simulator`,
  ];
  return `${capitalised(parts.filter(Boolean).join(", "))}. ${footage?.note ?? ""}`.trim();
}

export function openingOf(report: Report): Opening {
  const outcome = describeOutcome(report);
  // The outcome has counted the lost incidents already.
  const told = outcome && lostIncidentsObstacle(openLosses(report).length);
  const checklist = report.checklist.map((item) => ({
    ...item,
    missing: item.missing.filter((line) => line !== told),
  }));
  const notes = notesOf(report);
  const isOnChange = report.kind !== "noise-floor";
  const legend = legendFor([
    report.caveat ?? "",
    ...notes,
    ...checklist.flatMap(({ note, missing }) => [note, ...missing]),
  ]);
  return {
    outcome:
      outcome &&
      [whichGroup(report), outcome, describeSaving(report), report.explanation?.headline].filter(Boolean).join(" "),
    nextStep: isOnChange && holds(report) ? describeNextStep(report) : "",
    notes,
    checklist,
    examples: isOnChange ? report.examples : [],
    settings: settingsInBrief(report).text,
    frames: describeFrames(report),
    basis: `${describeBasis(report)} ${legend}`.trim(),
  };
}
