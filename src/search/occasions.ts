import { byScore, type Candidate } from "./candidates.ts";
import type { Passage } from "./search-index.ts";

/** Pauses shorter than this do not end an event. */
const PAUSE_MS = 2000;
const ROUNDING_MS = 500;

function duration({ startMs, endMs }: Passage): number {
  return endMs - startMs;
}

/** Chunks of one length cut an event wherever they happen to end. Scenes of their own length are events already. */
function areChunks(earlier: Passage, later: Passage): boolean {
  const excess = duration(later) - duration(earlier);
  const isLast = later.footage.segments.length > 2 && later.endMs === later.footage.segments.at(-1)?.endMs;
  const tiles = Math.abs(later.startMs - earlier.endMs) <= ROUNDING_MS;
  return Math.abs(excess) <= ROUNDING_MS || (isLast && tiles && excess < 0);
}

function continues(event: Candidate, next: Candidate): boolean {
  const last = event.passages.at(-1) ?? event.passage;
  if (next.passage.footage !== last.footage || next.startMs - event.endMs >= PAUSE_MS) return false;
  return (
    next.passage.position <= last.position ||
    (next.passage.position === last.position + 1 && areChunks(last, next.passage))
  );
}

/** Full matches in time order, with those that run on from one another joined. `first` is where each event begins. */
export function mergeAdjacent(matches: Candidate[]): { event: Candidate; first: Candidate }[] {
  const events: { event: Candidate; first: Candidate }[] = [];
  for (const match of matches.toSorted((a, b) => a.passage.position - b.passage.position || a.startMs - b.startMs)) {
    const open = events.at(-1);
    if (!open || !continues(open.event, match)) {
      events.push({ event: { ...match, passages: [...match.passages] }, first: match });
      continue;
    }
    const { passages, startMs, endMs } = open.event;
    const reached = passages.at(-1)?.position ?? 0;
    passages.push(...match.passages.filter(({ position }) => position > reached));
    const best = byScore(match, open.event) < 0 ? match : open.event;
    open.event = { ...best, passages, startMs, endMs: Math.max(endMs, match.endMs) };
  }
  return events;
}

/** The nth event of each scene, shown from where it begins. Scenes are separate videos, with no order between them. */
export function nthEvents(matches: Candidate[], ordinal: number): Candidate[] {
  const byScene = new Map<unknown, Candidate[]>();
  for (const { event, first } of mergeAdjacent(matches)) {
    const events = byScene.get(event.passage.footage) ?? [];
    byScene.set(event.passage.footage, events);
    events.push(ordinal > 0 ? { ...event, passage: first.passage, line: first.line, proof: first.proof } : event);
  }
  return [...byScene.values()].flatMap((events) => events.at(ordinal > 0 ? ordinal - 1 : ordinal) ?? []);
}

export function ordinalName(ordinal: number): string {
  const suffixes: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
  const nth = `${Math.abs(ordinal)}${suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(Math.abs(ordinal))] ?? "th"}`;
  if (ordinal > 0) return nth;
  return ordinal === -1 ? "last" : `${nth} to last`;
}
