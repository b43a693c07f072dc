import { criticalEventLabel } from "../captions/labels.ts";
import { listIds } from "../captions/pairing.ts";
import { formatSpan } from "../captions/times.ts";
import { describeSource } from "../change/variables.ts";
import type { FrameComparison } from "../frames/types.ts";
import { sum } from "../platform/arithmetic.ts";
import type { Explanation } from "../results/explanation.ts";
import type { ReviewerNote } from "../results/records.ts";
import { allTries, describeTries, type TriedIncident } from "../score/incidents.ts";
import { counted, formatInterval, listNames, signed } from "../score/wording.ts";
import { AGES } from "./arm-names.ts";
import { lostFirst, wereTriedAgain } from "./incident-list.ts";
import type { CriticalFinding, Example, Problem, Report, Scene } from "./types.ts";

// The report's findings in plain words, for Markdown and the terminal alike.

export const BASELINE_CAUTION =
  "The two runs were not captured together, and separate captures of one configuration can differ by 0.05 a scene. This table has no part in the verdict.";

export const ONE_ARM_TITLE = "Incidents that only one config caught";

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
      ? `accepted${note.items ? ` (${note.items})` : ""}`
      : `${note.matches ? "added" : "removed"} a match ${note.items ? `of ${note.items}` : `for the ${AGES[note.arm]} caption`}, and the scores follow`;
  return `${place(note)}${what}. Note: ${note.note}`;
}

export function describeFrameComparison({ result, differingChunks }: FrameComparison): string {
  if (result === "same counts") return "same counts only, which does not prove the same frames";
  if (result === "unknown") return "unknown, since frames were not recorded for every chunk";
  return differingChunks.length > 0
    ? `different in ${counted(differingChunks.length, "chunk")} (${listIds(differingChunks)})`
    : result;
}

/** The opening has the counts. */
function frames({ scenes, total }: Report): string[] {
  const known = scenes.filter(({ hyp }) => hyp.frames);
  const namesOf = (some: Scene[]): string =>
    some.length === scenes.length ? "every scene" : listNames(some.map(({ name }) => name));
  const lacking = (what: "count" | "times"): Scene[] =>
    known.filter(({ perChunk }) => perChunk.every(({ hyp }) => hyp.frames[what] === null));
  const [unordered, untimed] = [lacking("count"), lacking("times")];
  const covered = sum(unordered.map(({ hyp }) => hyp.frames?.chunks ?? 0));
  const all = sum(unordered.map(({ chunks, hyp }) => Math.max(chunks, hyp.frames?.chunks ?? 0)));
  const isPlain = total.ref.frames?.mean.toFixed(1) !== total.hyp.frames?.mean.toFixed(1);
  const found = new Set(known.map(({ frameComparison }) => frameComparison.result));
  const results = (isPlain && found.size === 1 ? [] : [...found]).map((result) => {
    const own = known.filter(({ frameComparison }) => frameComparison.result === result);
    return `The two configs' frames in ${namesOf(own)}: ${describeFrameComparison({ result, differingChunks: [] })}.`;
  });
  return [
    ...results,
    unordered.length > 0 &&
      `In ${namesOf(unordered)}, the new config's counts cover ${covered} of ${all} chunks, in unknown order.`,
    untimed.length > 0 && `Frame times are unknown in ${namesOf(untimed)}.`,
  ].filter((line) => line !== false);
}

function otherChecks({ checks, noise, judge, labelFiles, total }: Report): string[] {
  const items: string[] = [];
  if (labelFiles.length > 0)
    items.push(`Incidents are taken from the labels in ${labelFiles.join(", ")}, for each scene named there.`);
  if (total.answers)
    items.push("Only the answers were scored, as RT-VLM's alert rule reads them. Words beside them were not.");
  if (noise)
    items.push(
      `Noise floor (${noise.name}, the old config against itself): ${signed(noise.delta, 3)}, interval ${formatInterval(noise.interval)}.`,
    );
  items.push(...checks.flatMap(({ check, lines }) => (check === "tune" ? [] : lines)));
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

export function placeOfExample({ scene, chunk, window, repeat }: Example, repeats: number): string {
  return `${scene}, ${window ? formatSpan(window) : `chunk ${chunk}`}${repeats > 1 ? `, repeat ${repeat}` : ""}`;
}

export function describeProblem(problem: Problem): string {
  return `${place(problem)}${problem.message}`;
}

function isAlwaysCaught(incident: TriedIncident): boolean {
  const { tries, ref, hyp } = allTries(incident);
  return ref === tries && hyp === tries;
}

const MOST_SETTINGS = 4;
const LONGEST_VALUE = 40;

/** For the opening. It `isWhole` if it cuts nothing short. */
export function settingsInBrief({ groups, group, change }: Report): { text: string; isWhole: boolean } {
  const settings = (groups[group - 1]?.change ?? change)?.settings ?? [];
  const isLong = (text: string | null): boolean => text !== null && text.length > LONGEST_VALUE;
  const value = (text: string | null): string =>
    isLong(text) ? `${text?.slice(0, LONGEST_VALUE)}…` : text === null ? "unset" : text || "empty";
  const edits = settings.map(
    ({ name, ref, hyp, status }) =>
      `${name} ${value(ref)} → ${value(hyp)}${status === "applied" ? "" : ` (${status})`}`,
  );
  return {
    text: edits.length > 0 ? `Changed: ${listNames(edits, MOST_SETTINGS)}.` : "",
    isWhole:
      groups.length < 2 &&
      edits.length <= MOST_SETTINGS &&
      !settings.some(({ ref, hyp }) => isLong(ref) || isLong(hyp)),
  };
}

/** What follows the opening, most important first. Lists with nothing in them are left out. */
export const CAUSE_TITLE = "Each setting on its own";

type Explained = Explanation["settings"][number];

/** Settings with the same result together: the guilty first, the worst of them first. */
export function settingsByFinding({ causes, settings }: Explanation): [Explained, ...Explained[]][] {
  const texts = [...causes, ...settings.filter(({ finding }) => finding === "unsure"), ...settings].map(
    ({ text }) => text,
  );
  return [...new Set(texts)].flatMap((text) => {
    const [first, ...others] = settings.filter((setting) => setting.text === text);
    return first ? [[first, ...others] as [Explained, ...Explained[]]] : [];
  });
}

export function explanationLines(explanation: Explanation | null): string[] {
  if (!explanation) return [];
  const lines = settingsByFinding(explanation).map(
    (alike) => `${alike.map(({ name }) => name).join(", ")}. ${alike[0].text}`,
  );
  return explanation.rest ? [...lines, explanation.rest] : lines;
}

export function findingLists(report: Report): FindingList[] {
  const { change, repeats } = report;
  const settings = settingsInBrief(report).isWhole ? [] : (change?.settings ?? []);
  const armFirst = <T extends CriticalFinding>(items: T[], arm: string): T[] =>
    items.toSorted((a, b) => Number(b.arm === arm) - Number(a.arm === arm));
  const isTried = wereTriedAgain(report.incidents);
  const lists: Record<string, string[]> = {
    Groups:
      report.groups.length > 1
        ? report.groups.map(({ number, name, headline }) => `Group ${number} (${name}). ${headline}`)
        : [],
    [CAUSE_TITLE]: explanationLines(report.explanation),
    "Changed settings": [
      ...settings.map(({ name, ref, hyp, status }) => `${name}: ${ref ?? "unset"} → ${hyp ?? "unset"} (${status})`),
      ...(change?.notes ?? []),
    ],
    "Edits that could not be read":
      change?.unread.map(
        ({ source, cause, attested }) => `${describeSource(source)}${attested ? " (attested)" : ""}: ${cause}`,
      ) ?? [],
    "Changed, but not reviewed": change?.notReviewed ?? [],
    [ONE_ARM_TITLE]: armFirst(isTried ? [] : report.oneArmCriticalEvents, "ref").map((item) =>
      finding(item, repeats, `the ${item.arm === "ref" ? "new" : "old"} config missed`),
    ),
    Incidents: lostFirst(isTried ? report.incidents : [])
      .filter((item) => item.isLost || !isAlwaysCaught(item))
      .map(
        (item) => `${finding({ ...item, repeat: 1 }, 1, item.isLost ? "lost" : "not lost,")}. ${describeTries(item)}.`,
      ),
    "False alarms": armFirst(report.falseAlarms, "hyp").map((item) =>
      finding(item, repeats, `the ${AGES[item.arm]} config reported`),
    ),
    "Chunks that block a pass":
      report.verdict === "worse"
        ? []
        : report.blockingChunks.filter(({ accepted }) => !accepted).map((item) => `${place(item)}${item.cause}`),
    "Reviewer's decisions": report.reviewerNotes.map(reviewerNote),
    Frames: frames(report),
    "Why the timing may be unfair": report.savings.unfair,
    "Other checks": otherChecks(report),
    ...Object.fromEntries(
      report.checks.map(({ check, losses }) => [`What the new config lost in the ${check} check`, losses]),
    ),
    Problems: report.problems.map(describeProblem),
  };
  return Object.entries(lists).flatMap(([title, items]) => (items.length > 0 ? { title, items } : []));
}
