import { criticalEventLabel } from "../captions/labels.ts";
import { listIds } from "../captions/pairing.ts";
import { formatSpan } from "../captions/times.ts";
import { describeSource } from "../change/variables.ts";
import type { FrameComparison } from "../frames/types.ts";
import type { ReviewerNote } from "../results/records.ts";
import { describeTries } from "../score/incidents.ts";
import { counted, formatInterval, signed } from "../score/wording.ts";
import { type ChecklistItem, stateOf } from "./checklist.ts";
import { lostFirst, wereTriedAgain } from "./incident-list.ts";
import type { CriticalFinding, Problem, Report, Scene } from "./types.ts";

// The report's findings in plain words, for Markdown and the terminal alike.

export const BASELINE_CAUTION =
  "The two runs were not captured together, and separate captures of one configuration can differ by 0.05 a scene. This table has no part in the verdict.";

export interface FindingList {
  title: string;
  items: string[];
}

function place({ scene, chunk }: { scene?: string; chunk?: number }): string {
  const where = [scene, chunk === undefined ? "" : `chunk ${chunk}`].filter(Boolean).join(", ");
  return where && `${where}: `;
}

function finding(item: Omit<CriticalFinding, "arm">, repeats: number, what: string): string {
  const when = [item.time && ` at ${formatSpan(item.time)}`, repeats > 1 && ` in repeat ${item.repeat}`]
    .filter(Boolean)
    .join("");
  return `${place(item)}${what} “${criticalEventLabel(item)}”${when}`;
}

function reviewerNote(note: ReviewerNote): string {
  const what =
    note.kind === "accept"
      ? "accepted"
      : `${note.matches ? "added" : "removed"} a match for ${note.arm.toUpperCase()}, and the scores follow`;
  return `${place(note)}${what}. Note: ${note.note}`;
}

export function describeFrameComparison({ result, differingChunks }: FrameComparison): string {
  if (result === "same counts") return "same counts only, which does not prove the same frames";
  if (result === "unknown") return "unknown, since frames were not recorded for every chunk";
  return differingChunks.length > 0
    ? `different in ${counted(differingChunks.length, "chunk")} (${listIds(differingChunks)})`
    : result;
}

function frames({ name, chunks, frameComparison, lostEvents, perChunk, hyp }: Scene): string[] {
  if (!hyp.frames) return [];
  const parts = [`REF against HYP: ${describeFrameComparison(frameComparison)}.`];
  if (perChunk.every((row) => row.hyp.frames.count === null)) {
    parts.push(
      `HYP's counts cover ${hyp.frames.chunks} of ${Math.max(chunks, hyp.frames.chunks)} chunks, in unknown order.`,
    );
  }
  if (perChunk.every((row) => row.hyp.frames.times === null)) parts.push("Frame times are unknown.");
  if (lostEvents.traced > 0)
    parts.push(`${lostEvents.betweenFrames} of ${counted(lostEvents.traced, "lost event")} fell between frames.`);
  return [`${name}: ${parts.join(" ")}`];
}

function otherChecks({ checks, noise, judge, labelFiles, total }: Report): string[] {
  const items: string[] = [];
  if (labelFiles.length > 0)
    items.push(`Incidents are taken from the labels in ${labelFiles.join(", ")}, for each scene named there.`);
  if (total.answers)
    items.push("Only the answers were scored, as RT-VLM's alert rule reads them. Words beside them were not.");
  if (noise)
    items.push(
      `Noise floor (${noise.name}, REF against REF): ${signed(noise.delta, 3)}, interval ${formatInterval(noise.interval)}.`,
    );
  items.push(...checks.flatMap(({ lines }) => lines));
  if (judge.usage) {
    const { calls, cachedCalls, inputTokens, outputTokens, costUsd } = judge.usage;
    const cost = costUsd === null ? "" : `, $${costUsd.toFixed(2)}`;
    items.push(
      `Judge: ${counted(calls, "call")} and ${cachedCalls} from the cache, ${inputTokens} tokens in and ${outputTokens} out${cost}.`,
    );
  }
  if (judge.fallback)
    items.push("The offline judge stood in, because no judge was chosen and claude is not installed.");
  return items;
}

/** One line, and after it one for each thing that is missing. */
export function describeItem(item: ChecklistItem): string[] {
  return [`${item.title}: ${stateOf(item)}. ${item.note}`.trim(), ...item.missing];
}

export function describeProblem(problem: Problem): string {
  return `${place(problem)}${problem.message}`;
}

export function oneArmTitle({ total }: Report): string {
  return `${total.answers ? "Incidents" : "Critical events"} that only one arm caught`;
}

/** Most important first; lists with nothing in them are left out. */
export function findingLists(report: Report): FindingList[] {
  const { change, repeats } = report;
  const armFirst = <T extends CriticalFinding>(items: T[], arm: string): T[] =>
    items.toSorted((a, b) => Number(b.arm === arm) - Number(a.arm === arm));
  const isTried = wereTriedAgain(report.incidents);
  const lists: Record<string, string[]> = {
    Groups:
      report.groups.length > 1
        ? report.groups.map(({ number, name, headline }) => `Group ${number} (${name}). ${headline}`)
        : [],
    "Changed settings": [
      ...(change?.settings.map(
        ({ name, ref, hyp, status }) => `${name}: ${ref ?? "unset"} → ${hyp ?? "unset"} (${status})`,
      ) ?? []),
      ...(change?.notes ?? []),
    ],
    "Edits that could not be read":
      change?.unread.map(
        ({ source, cause, attested }) => `${describeSource(source)}${attested ? " (attested)" : ""}: ${cause}`,
      ) ?? [],
    "Changed, but not reviewed": change?.notReviewed ?? [],
    [oneArmTitle(report)]: armFirst(isTried ? [] : report.oneArmCriticalEvents, "ref").map((item) =>
      finding(item, repeats, item.arm === "ref" ? "HYP missed" : "REF missed"),
    ),
    Incidents: lostFirst(isTried ? report.incidents : []).map(
      (item) =>
        `${finding({ ...item, repeat: 1 }, 1, item.isLost ? "HYP missed" : "not lost,")}. ${describeTries(item)}.`,
    ),
    "False alarms": armFirst(report.falseAlarms, "hyp").map((item) =>
      finding(item, repeats, `${item.arm.toUpperCase()} reported`),
    ),
    "Chunks that block a pass":
      report.verdict === "worse"
        ? []
        : report.blockingChunks.filter(({ accepted }) => !accepted).map((item) => `${place(item)}${item.cause}`),
    "Reviewer's decisions": report.reviewerNotes.map(reviewerNote),
    Frames: report.scenes.flatMap(frames),
    "Other checks": otherChecks(report),
    ...Object.fromEntries(report.checks.map(({ check, losses }) => [`What HYP lost in the ${check} check`, losses])),
    Problems: report.problems.map(describeProblem),
  };
  return Object.entries(lists).flatMap(([title, items]) => (items.length > 0 ? { title, items } : []));
}
