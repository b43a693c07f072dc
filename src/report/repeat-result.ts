import { listIds } from "../captions/pairing.ts";
import { ARMS, type ArmName } from "../captions/types.ts";
import { framesInside } from "../frames/traceback.ts";
import type { ChunkFrames } from "../frames/types.ts";
import type { ReviewerNote } from "../results/records.ts";
import { type ScoredChunk, scoreArm } from "../score/chunk.ts";
import { sceneAxes } from "../score/totals.ts";
import { fixed, MEASURE_NAMES } from "../score/wording.ts";
import { chunkProblems, falseAlarms, hidesLosses, oneArmCriticalEvents } from "./chunk-findings.ts";
import { type ChunkReview, reviewChunk, type SceneMaterial, saysNothingOfTheVideo } from "./chunk-review.ts";
import { lostEvents } from "./lost-events.ts";
import { type ArmEvidence, framesOf } from "./scene-evidence.ts";
import type { CriticalFinding, Problem, Scene } from "./types.ts";

const LOWEST_COMPOSITE = 0.02;

/** All that one repeat of one scene gives to the report. It keeps none of the captions. */
export interface RepeatResult {
  repeat: number;
  chunks: ScoredChunk[];
  frames: Map<number, Record<ArmName, ChunkFrames>>;
  evidence: Record<ArmName, ArmEvidence>;
  /** Null for an arm that did not finish: stopping early saves no time. */
  seconds: Record<ArmName, number | null>;
  problems: Omit<Problem, "scene">[];
  obstacles: string[];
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
    chunks: [],
    frames: new Map(),
    evidence,
    seconds: { ref: evidence.ref.seconds, hyp: evidence.hyp.seconds },
    problems: [],
    obstacles: [],
    unscored: [],
    identical: false,
    fromReferenceFiles: false,
    oneArmCriticalEvents: [],
    falseAlarms: [],
    lostEvents: { total: 0, traced: 0, betweenFrames: 0 },
    notes: [],
  };
}

function scoreChunk(review: ChunkReview): ScoredChunk {
  const { chunk, gt } = review;
  const [ref, hyp] = [scoreArm(gt, review.ref), scoreArm(gt, review.hyp)];
  if (hidesLosses(review)) [ref.unreadable, hyp.unreadable] = [0, 1];
  const counts = { gtCritical: gt.criticalEvents.length, gtInteractions: gt.interactions.length };
  return { id: chunk.id, window: chunk.window, judged: review.lookup.judgement !== null, ...counts, ref, hyp };
}

function addChunk(result: RepeatResult, scene: string, review: ChunkReview): void {
  const { chunk, lookup } = review;
  const hasTruth = !saysNothingOfTheVideo(review.gtCollapse);
  if (chunk.ref.text !== chunk.hyp.text) {
    result.identical = false;
    if (!hasTruth || !lookup.judgement) result.unscored.push(chunk.id);
  }
  if (!hasTruth) {
    const message = `GT's caption is ${review.gtCollapse === "empty" ? "empty" : "an error text"}, so the chunk is excluded: it has no truth to compare with.`;
    result.problems.push({ chunk: chunk.id, message });
    return;
  }
  const frames = { ref: framesOf(result.evidence.ref, chunk.ref.id), hyp: framesOf(result.evidence.hyp, chunk.hyp.id) };
  const place = { scene, chunk: chunk.id, repeat: result.repeat };
  result.chunks.push(scoreChunk(review));
  result.frames.set(chunk.id, frames);
  result.fromReferenceFiles ||= lookup.judgement !== null && lookup.method === null;
  result.notes.push(...review.notes);
  result.oneArmCriticalEvents.push(...oneArmCriticalEvents(review, place));
  result.falseAlarms.push(...falseAlarms(review, place));
  for (const message of chunkProblems(review)) result.problems.push({ chunk: chunk.id, message });
  for (const { time } of lostEvents(review)) {
    const inside = framesInside(frames.hyp, time);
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
    result.obstacles.push(`The capture of ${name} is incomplete. ${cause} Capture it again.`);
  }
  for (const source of ["gt", "ref", "hyp"] as const) {
    for (const warning of captions[source].record?.warnings ?? [])
      result.problems.push({ message: `${source.toUpperCase()}: ${warning}` });
  }
  for (const arm of ARMS) {
    const blank = result.chunks.filter((chunk) => saysNothingOfTheVideo(chunk[arm].collapse)).length;
    if (blank * 2 > result.chunks.length) {
      result.obstacles.push(
        `Most of ${arm.toUpperCase()}'s captions of ${name} are empty or error texts. Mend the capture.`,
      );
    }
  }
  const isAtFloor = (arm: ArmName): boolean => (sceneAxes(result.chunks, arm).composite ?? 1) < LOWEST_COMPOSITE;
  if (!result.identical && ARMS.every(isAtFloor)) {
    result.obstacles.push(
      `Neither arm's captions of ${name} agree with GT at all, so a loss could not show. Check that GT describes this footage.`,
    );
  }
  if (!captions.hypVersion.isLast) {
    result.problems.push({ message: "The logs belong to a later HYP version, so time and frames are unknown." });
  }
  if (!captions.hypVersion.isFirst && result.fromReferenceFiles) {
    const cause = "The reference's judge files may be of an earlier HYP version, since it never judges a chunk twice.";
    result.problems.push({ message: cause });
    result.obstacles.push(`${cause} Run "caption-review judge" on ${name}.`);
  }
}

export function scoreRepeat(material: SceneMaterial, evidence: RepeatResult["evidence"]): RepeatResult {
  const result = { ...emptyResult(material.repeat, evidence), identical: true };
  for (const chunk of material.captions.pairing.chunks) addChunk(result, material.name, reviewChunk(material, chunk));
  if (material.judgements.damage) result.problems.push({ message: material.judgements.damage });
  noteUnjudged(result, material.judge);
  noteCaptures(result, material);
  return result;
}
