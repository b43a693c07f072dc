import { criticalEventLabel, eventLabel } from "../captions/labels.ts";
import type { Pair } from "../captions/matching.ts";
import { midpoint } from "../captions/times.ts";
import type { Caption, CriticalEvent, Span } from "../captions/types.ts";
import type { Item, Matching } from "../judge/judgement.ts";
import type { ChunkReview } from "./chunk-review.ts";
import type { LostEvent } from "./detail-types.ts";

type Lost = Pick<LostEvent, "label" | "critical" | "time">;

/** The two arms' lists of GT items need not be in the same order, so they are joined by label. */
function caughtOnlyByRef(ref: Matching, hyp: Matching): Item[] {
  if (hyp.pairs.length === hyp.truth.length) return [];
  const caught = ref.pairs.map((pair) => ref.truth[pair[0]]);
  const take = ({ label, time }: Item): boolean => {
    const index = caught.findIndex((item) => item?.label === label && item.time?.start === time?.start);
    if (index >= 0) caught[index] = undefined;
    return index >= 0;
  };
  const missed = hyp.truth.filter((item, index) => {
    const isCaught = hyp.pairs.some((pair) => pair[0] === index);
    if (isCaught) take(item);
    return !isCaught;
  });
  return missed.filter(take);
}

/** The reference's labels read `E1:stop:16.0s`; GT's own line has the whole span. */
function placed({ label, time }: Item, gt: Caption): Lost {
  const [actor, verb, rest = ""] = time ? [] : label.split(":");
  const distance = (span: Span | null): number => Math.abs((span?.start ?? 0) - Number.parseFloat(rest)) || 0;
  const [event] = gt.events
    .filter((line) => line.actor === actor && line.verb === verb)
    .sort((a, b) => distance(a.time) - distance(b.time));
  return event
    ? { label: eventLabel(event), critical: false, time: event.time }
    : { label, critical: false, time: time ?? null };
}

/** A critical event has one time; the timeline line of its participant at that time says how long it lasted. */
function extent({ time, participants }: CriticalEvent, gt: Caption): Span | null {
  if (!time || time.start < time.end) return time;
  const moment = midpoint(time);
  const spans = gt.events.flatMap(({ actor, time: span }) =>
    span && actor && participants.includes(actor) && span.start <= moment && moment <= span.end ? span : [],
  );
  return spans.sort((a, b) => a.end - a.start - (b.end - b.start))[0] ?? time;
}

/** GT's events that REF caught and HYP missed, critical ones first. */
export function lostEvents({ gt, ref, hyp }: ChunkReview): Lost[] {
  // In prose, one incident can have several pairs.
  const critical = gt.criticalEvents.flatMap((event, index): Lost | [] => {
    const isIt = (pair: Pair): boolean => pair[0] === index;
    if (!ref.criticalPairs.some(isIt) || hyp.criticalPairs.some(isIt)) return [];
    return { label: criticalEventLabel(event), critical: true, time: extent(event, gt) };
  });
  const items = ref.judgement && hyp.judgement ? caughtOnlyByRef(ref.judgement.events, hyp.judgement.events) : [];
  const isListed = ({ time }: Lost): boolean =>
    critical.some((event) => time && event.time?.start === time.start && event.time.end === time.end);
  return [...critical, ...items.map((item) => placed(item, gt)).filter((event) => !isListed(event))];
}
