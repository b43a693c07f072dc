import { listIds, partsOf } from "../captions/pairing.ts";
import { differInForm, type Task } from "../captions/task.ts";
import { formatSpan } from "../captions/times.ts";
import { ARMS, type ArmName } from "../captions/types.ts";
import { framesInside } from "../frames/traceback.ts";
import type { ChunkFrames } from "../frames/types.ts";
import { detach, detachText } from "../platform/detach.ts";
import type { ReviewerNote } from "../results/records.ts";
import { isWhole } from "../rounds/spans.ts";
import { type ScoredChunk, scoreArm } from "../score/chunk.ts";
import type { TriedIncident } from "../score/incidents.ts";
import { sceneAxes } from "../score/totals.ts";
import { fixed, MEASURE_NAMES } from "../score/wording.ts";
import { type AlertState, alertState } from "./alert-states.ts";
import { AGES } from "./arm-names.ts";
import { chunkProblems, falseAlarms, hidesLosses } from "./chunk-findings.ts";
import { type ChunkReview, reviewChunk, type SceneMaterial, saysNothingOfTheVideo } from "./chunk-review.ts";
import { IncidentTally } from "./incident-tally.ts";
import { lostEvents } from "./lost-events.ts";
import type { Costs } from "./savings.ts";
import { type ArmEvidence, framesOf } from "./scene-evidence.ts";
import type { CriticalFinding, Problem, Scene } from "./types.ts";

/** All that one repeat of one scene gives to the report. It keeps none of the captions. */
export interface RepeatResult {
  repeat: number;
  task: Task;
  chunks: ScoredChunk[];
  /** By a key that is the same in every repeat. */
  incidents: Map<string, TriedIncident>;
  /** By chunk, in the answers task. */
  alerts: Map<number, Record<ArmName, AlertState>>;
  /** The arms' chunks were joined into common windows. */
  isJoined: boolean;
  /** One arm's records were judged against the other's prose. */
  isAcrossForms: boolean;
  frames: Map<number, Record<ArmName, ChunkFrames>>;
  evidence: Record<ArmName, ArmEvidence>;
  /** Null for an arm that did not finish: stopping early saves no time. */
  seconds: Record<ArmName, number | null>;
  /** Unset where only the CSV files are left. */
  costs?: Costs;
  problems: Omit<Problem, "scene">[];
  /** What rules out a pass, by the item of the checklist that it leaves unmet. */
  obstacles: Record<"footage" | "control" | "incidents", string[]>;
  /** Chunks whose captions differ and that have no score. */
  unscored: number[];
  identical: boolean;
  fromReferenceFiles: boolean;
  oneArmCriticalEvents: CriticalFinding[];
  falseAlarms: CriticalFinding[];
  lostEvents: Scene["lostEvents"];
  notes: ReviewerNote[];
}

export function emptyResult(repeat: number, evidence: RepeatResult["evidence"]): RepeatResult {
  return {
    repeat,
    task: "captions",
    chunks: [],
    incidents: new Map(),
    alerts: new Map(),
    isJoined: false,
    isAcrossForms: false,
    frames: new Map(),
    evidence,
    seconds: { ref: evidence.ref.seconds, hyp: evidence.hyp.seconds },
    problems: [],
    obstacles: { footage: [], control: [], incidents: [] },
    unscored: [],
    identical: false,
    fromReferenceFiles: false,
    oneArmCriticalEvents: [],
    falseAlarms: [],
    lostEvents: { total: 0, traced: 0, betweenFrames: 0 },
    notes: [],
  };
}

export function scoreChunk(review: ChunkReview): ScoredChunk {
  const { chunk, gt } = review;
  const ref = scoreArm(gt, review.ref);
  const hyp = scoreArm(gt, review.hyp);
  if (hidesLosses(review)) [ref.unreadable, hyp.unreadable] = [0, 1];
  // By window, so that shorter chunks cannot raise more.
  if (review.task === "answers") for (const arm of [ref, hyp]) arm.falseAlarms = Math.min(1, arm.falseAlarms);
  return {
    id: chunk.id,
    window: chunk.window,
    judged: review.lookup.judgement !== null,
    gtCritical: ref.criticalEventF1 === null ? 0 : gt.criticalEvents.length,
    gtInteractions: gt.interactions.length,
    ref,
    hyp,
  };
}

/** By chunk, the first event that HYP lost there: an incident, if it lost one. */
export type FirstLosses = Map<number, { label: string; isBetweenFrames: boolean }>;

function addChunk(result: RepeatResult, scene: string, review: ChunkReview, firstLosses: FirstLosses): void {
  const { chunk, lookup } = review;
  const hasTruth = !saysNothingOfTheVideo(review.gtCollapse);
  if (chunk.ref.text !== chunk.hyp.text) {
    result.identical = false;
    if (!hasTruth || (!lookup.judgement && review.task === "captions")) result.unscored.push(chunk.id);
  }
  if (!hasTruth) {
    const fault =
      { empty: "is empty", "no answer": "holds no yes or no" }[review.gtCollapse as string] ?? "is an error text";
    const message = `GT's caption ${fault}, so the chunk is excluded: it has no truth to compare with.`;
    result.problems.push({ chunk: chunk.id, message });
    return;
  }
  const frames = { ref: framesOf(result.evidence.ref, chunk.ref), hyp: framesOf(result.evidence.hyp, chunk.hyp) };
  const place = { scene, chunk: chunk.id, repeat: result.repeat };
  result.chunks.push(scoreChunk(review));
  result.frames.set(chunk.id, frames);
  result.fromReferenceFiles ||= lookup.judgement !== null && lookup.method === null;
  result.notes.push(...review.notes);
  result.isAcrossForms ||= lookup.judgement?.acrossForms === true;
  result.isJoined ||= partsOf(chunk.ref).length !== partsOf(chunk.hyp).length;
  if (review.task === "answers")
    result.alerts.set(chunk.id, { ref: alertState(review, "ref"), hyp: alertState(review, "hyp") });
  result.falseAlarms.push(...falseAlarms(review, place).map((alarm) => detach(alarm)));
  for (const message of chunkProblems(review)) result.problems.push({ chunk: chunk.id, message: detachText(message) });
  for (const { label, time } of lostEvents(review)) {
    const inside = framesInside(frames.hyp, time);
    if (!firstLosses.has(chunk.id))
      firstLosses.set(chunk.id, { label: detachText(label), isBetweenFrames: inside === 0 });
    result.lostEvents.total++;
    result.lostEvents.traced += Number(inside !== null);
    result.lostEvents.betweenFrames += Number(inside === 0);
  }
}

export function noteUnjudged(result: RepeatResult, judge: string): void {
  const { chunks } = result;
  const unjudged = chunks.filter(({ judged }) => !judged).map(({ id }) => id);
  if (unjudged.length === 0) return;
  const [ref, hyp] = [sceneAxes(chunks, "ref"), sceneAxes(chunks, "hyp")];
  const known = (["criticalEventF1", "interactionF1"] as const)
    .filter((axis) => ref[axis] !== null)
    .map((axis) => `${MEASURE_NAMES[axis]} is ${fixed(ref[axis], 4)} for REF and ${fixed(hyp[axis], 4)} for HYP`);
  const withoutJudge = known.length > 0 ? ` Over all ${chunks.length}, needing no judge, ${known.join("; ")}.` : "";
  result.problems.unshift({
    message: `Incomplete: ${chunks.length - unjudged.length} of ${chunks.length} chunks have a valid judgement by ${judge}. The others (${listIds(unjudged)}) are left out of both arms; run "caption-review judge".${withoutJudge}`,
  });
}

function noteCaptures(result: RepeatResult, { name, captions }: SceneMaterial): void {
  const { gaps, unfinished } = captions.pairing;
  const cutShort = ARMS.filter((arm) => captions[arm].chunks.length < (captions[arm].record?.plannedChunks ?? 0));
  result.problems.unshift(...gaps);
  for (const arm of new Set([...unfinished, ...cutShort])) result.seconds[arm] = null;
  if (gaps.length + cutShort.length > 0) {
    const cause = gaps[0]?.message ?? "The server planned more chunks than it sent.";
    result.obstacles.footage.push(`The capture of ${name} is incomplete. ${cause} Capture it again.`);
  }
  for (const source of ["gt", "ref", "hyp"] as const) {
    for (const warning of captions[source].record?.warnings ?? [])
      result.problems.push({ message: `${source.toUpperCase()}: ${warning}` });
  }
  for (const arm of ARMS) {
    const blank = result.chunks.filter((chunk) => saysNothingOfTheVideo(chunk[arm].collapse)).length;
    if (blank * 2 > result.chunks.length) {
      result.obstacles.footage.push(
        `Most of the ${AGES[arm]} config's ${result.task === "answers" ? `replies on ${name} hold no answer` : `captions of ${name} are empty or error texts`}. Mend the capture.`,
      );
    }
  }
  if (!captions.hypVersion.isLast) {
    result.problems.push({ message: "The logs belong to a later HYP version, so time and frames are unknown." });
  }
  if (!captions.hypVersion.isFirst && result.fromReferenceFiles) {
    const cause = "The reference's judge files may be of an earlier HYP version, since it never judges a chunk twice.";
    result.problems.push({ message: cause });
    result.obstacles.control.push(`${cause} Run "caption-review judge" on ${name}.`);
  }
}

function noteLabels(result: RepeatResult, { name, captions }: SceneMaterial): void {
  const end = captions.pairing.chunks.at(-1)?.window?.end ?? Infinity;
  const late =
    isWhole(captions.covered) &&
    captions.pairing.gaps.length === 0 &&
    captions.labels?.find(({ start }) => start >= end);
  if (late)
    result.obstacles.incidents.push(
      `The label “${late.label}” at ${formatSpan(late)} lies past the end of ${name} at ${end} s. Correct it.`,
    );
  if (!captions.isUnlabelled) return;
  const cause = `The labels do not name ${name}, so it is taken to have no incidents.`;
  const nextStep = `Label it; the row “${name},,,none” says that it has none.`;
  // An alert that only REF raised would count in HYP's favour, and may be a lost incident.
  if (result.chunks.some(({ ref, hyp }) => ref.falseAlarms > hyp.falseAlarms))
    result.obstacles.incidents.push(
      `${cause} The old config raised an alert there that the new one did not. ${nextStep}`,
    );
  else result.problems.push({ message: `${cause} ${nextStep}` });
}

/** A review makes GT with REF's prompt, so only captions from elsewhere can tilt the other way. */
function noteForms(result: RepeatResult, { name, captions: { gt, ref } }: SceneMaterial): void {
  if (!result.isAcrossForms || !differInForm(gt.chunks, ref.chunks)) return;
  result.obstacles.control.push(
    `The ground truth of ${name} is in the new captions' form, which favours them and could hide a loss. Give it in the old captions' form.`,
  );
}

function caughtByOneArm({ incidents, repeat }: RepeatResult): CriticalFinding[] {
  return [...incidents.values()].flatMap(({ scene, chunk, type, description, time, ref, hyp }) =>
    ref.caught === hyp.caught ? [] : { scene, chunk, repeat, arm: ref.caught ? "ref" : "hyp", type, description, time },
  );
}

export function scoreRepeat(
  material: SceneMaterial,
  evidence: RepeatResult["evidence"],
): { result: RepeatResult; firstLosses: FirstLosses } {
  const { name, captions } = material;
  const tally = new IncidentTally(name, captions);
  const result = {
    ...emptyResult(material.repeat, evidence),
    task: captions.task,
    incidents: tally.incidents,
    identical: true,
  };
  const firstLosses: FirstLosses = new Map();
  for (const chunk of captions.pairing.chunks) {
    const review = reviewChunk(material, chunk);
    addChunk(result, name, review, firstLosses);
    if (!saysNothingOfTheVideo(review.gtCollapse)) tally.add(review);
  }
  result.oneArmCriticalEvents = caughtByOneArm(result);
  if (material.judgements.damage) result.problems.push({ message: material.judgements.damage });
  if (captions.task === "captions") noteUnjudged(result, material.judge);
  noteCaptures(result, material);
  noteLabels(result, material);
  noteForms(result, material);
  Object.assign(result, detach({ problems: result.problems, obstacles: result.obstacles }));
  return { result, firstLosses };
}
