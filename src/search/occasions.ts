import type { Candidate } from "./candidate.ts";
import type { Passage, SearchIndex } from "./search-index.ts";
import { partition } from "./trace.ts";

/** Pauses shorter than this do not end an event. */
const PAUSE_MS = 2000;
const ROUNDING_MS = 500;

/** Chunks of one length cut an event wherever they happen to end. Scenes of their own length are events already. */
function areChunks({ passages }: SearchIndex, later: Passage): boolean {
  const earlier = passages[later.position - 1] ?? later;
  const excess = later.endMs - later.startMs - (earlier.endMs - earlier.startMs);
  const isLast = passages[later.position + 1]?.footage !== later.footage;
  return (
    Math.abs(excess) <= ROUNDING_MS || (isLast && excess < 0 && Math.abs(later.startMs - earlier.endMs) <= ROUNDING_MS)
  );
}

function continues(index: SearchIndex, event: Candidate, next: Candidate): boolean {
  if (next.passage.footage !== event.passage.footage || next.startMs - event.endMs >= PAUSE_MS) return false;
  // A caption that says outright that something is absent stands apart from those that only leave it out.
  if (next.terms.length === 0 && !next.line !== !event.line) return false;
  return next.from <= event.to || (next.from === event.to + 1 && areChunks(index, next.passage));
}

/** Joins full matches that run on from one another. Each event is shown by its best passage, or by its first. */
export function mergeAdjacent(
  index: SearchIndex,
  matches: Candidate[],
  shownBy: "best" | "first" = "best",
): Candidate[] {
  const events: Candidate[] = [];
  const [seen, apart] = partition(matches, ({ kind }) => kind === "seen");
  for (const match of seen) {
    const event = events.at(-1);
    if (!event || !continues(index, event, match)) {
      events.push({ ...match });
      continue;
    }
    if (shownBy === "best" && match.score > event.score) {
      const { passage, terms, line, laterLines, proof } = match;
      Object.assign(event, { passage, terms, line, laterLines, proof });
    }
    event.score = Math.max(event.score, match.score);
    event.to = Math.max(event.to, match.to);
    event.endMs = Math.max(event.endMs, match.endMs);
  }
  return apart.length === 0 ? events : [...events, ...apart].sort((a, b) => a.startMs - b.startMs);
}

/** Events in time order, scene by scene. Scenes are separate videos, with no order between them. */
export function byScene(events: Candidate[]): Map<Passage["footage"], Candidate[]> {
  const scenes = new Map<Passage["footage"], Candidate[]>();
  for (const event of events) {
    const own = scenes.get(event.passage.footage);
    if (own) own.push(event);
    else scenes.set(event.passage.footage, [event]);
  }
  return scenes;
}

/** Talk of a fall is no fall, so it stands for one only where none is seen. */
export function withoutAsides(events: Candidate[]): Candidate[] {
  const meant = events.filter(({ isAside }) => !isAside);
  return meant.length > 0 ? meant : events;
}

/** The nth event of each scene, or with no ordinal all of them. */
export function countedEvents(events: Candidate[], ordinal: number | null): Candidate[] {
  if (ordinal === null) return events;
  return [...byScene(withoutAsides(events)).values()].flatMap(
    (own) => own.at(ordinal > 0 ? ordinal - 1 : ordinal) ?? [],
  );
}

export function ordinalName(ordinal: number): string {
  const count = Math.abs(ordinal);
  const suffix = (Math.floor(count / 10) % 10 !== 1 && ["", "st", "nd", "rd"][count % 10]) || "th";
  if (ordinal > 0) return `${count}${suffix}`;
  return count === 1 ? "last" : `${count}${suffix} to last`;
}
