import { criticalEventLabel, interactionLabel } from "../captions/labels.ts";
import { partsOf } from "../captions/pairing.ts";
import { formatSpan } from "../captions/times.ts";
import type { ArmName, CaptionChunk, Span } from "../captions/types.ts";
import { explainMiss, framesInside } from "../frames/traceback.ts";
import type { Item, Matching } from "../judge/judgement.ts";
import { scoreOf } from "../score/totals.ts";
import { ALERT_STATES, alertState } from "./alert-states.ts";
import type { ChunkReview } from "./chunk-review.ts";
import type { ArmDetail, ChunkDetail } from "./detail-types.ts";
import { lostEvents } from "./lost-events.ts";
import { scoreChunk } from "./repeat-result.ts";
import { type ArmEvidence, framesOf } from "./scene-evidence.ts";

const NOT_JUDGED: Matching = { truth: [], candidate: [], pairs: [] };

function items<T extends { time: Span | null }>(all: T[], label: (item: T) => string): Item[] {
  return all.map((item) => ({ label: label(item), ...(item.time && { time: item.time }) }));
}

function asCaptured(chunk: CaptionChunk): string {
  const parts = partsOf(chunk);
  if (parts.length === 1) return chunk.text;
  return parts.map(({ window, text }) => `[${window && formatSpan(window)}]\n${text}`).join("\n\n");
}

function armDetail(review: ChunkReview, arm: ArmName, evidence: ArmEvidence): ArmDetail {
  const { gt } = review;
  const { caption, collapse, judgement, criticalPairs, interactionPairs } = review[arm];
  const scored = scoreChunk(review);
  return {
    text: asCaptured(review.chunk[arm]),
    caption,
    collapse,
    score: scored.judged ? scoreOf(scored[arm], scored) : null,
    reason:
      review.task === "answers"
        ? ALERT_STATES[alertState(review, arm)]
        : (judgement?.reason ?? "This chunk has no valid judgement."),
    entities: judgement?.entities ?? NOT_JUDGED,
    events: judgement?.events ?? NOT_JUDGED,
    criticalEvents: {
      truth: items(gt.criticalEvents, criticalEventLabel),
      candidate: items(caption.criticalEvents, criticalEventLabel),
      pairs: criticalPairs,
    },
    interactions: {
      truth: items(gt.interactions, interactionLabel),
      candidate: items(caption.interactions, interactionLabel),
      pairs: interactionPairs,
    },
    frames: framesOf(evidence, review.chunk[arm]),
    logFile: evidence.logFile,
  };
}

export function chunkDetail(
  place: Pick<ChunkDetail, "scene" | "repeat">,
  review: ChunkReview,
  evidence: Record<ArmName, ArmEvidence>,
): ChunkDetail {
  const [ref, hyp] = [armDetail(review, "ref", evidence.ref), armDetail(review, "hyp", evidence.hyp)];
  return {
    ...place,
    id: review.chunk.id,
    window: review.chunk.window,
    task: review.task,
    labels: review.labels,
    gt: { text: asCaptured(review.chunk.gt), caption: review.gt },
    ref,
    hyp,
    lostEvents: lostEvents(review).map((event) => ({
      ...event,
      framesInside: { ref: framesInside(ref.frames, event.time), hyp: framesInside(hyp.frames, event.time) },
      explanation: explainMiss(event.label, event.time, { ref: ref.frames, hyp: hyp.frames }),
    })),
    reviewerNotes: review.notes,
  };
}
