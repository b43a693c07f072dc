import type { MsRange } from "../video/time-base.ts";
import type { Line, Passage } from "./search-index.ts";
import type { Term } from "./terms.ts";
import type { Evidence } from "./types.ts";

/** A passage that may answer a description. Its range is the event's, where the caption gives times. */
export interface Candidate extends MsRange {
  passage: Passage;
  /** `said` lies on the dialogue's timeline, and `beside` next to another event. Only `seen` ones run on into each other. */
  kind: "seen" | "said" | "beside";
  /** Its words are said, though the query did not ask for speech. */
  isAside: boolean;
  /** What it was verified against. */
  terms: Term[];
  /** The positions of the first and last passage that it spans. With none, `to` is below `from`. */
  from: number;
  to: number;
  score: number;
  full: boolean;
  /** The line that shows the action, if one is asked for. */
  line: Line | null;
  /** Those that show the further actions. */
  laterLines: readonly Line[];
  /** What it lacks, where its caption does not tell. */
  lacks: string | string[] | null;
  /** The words that settle it: a subtitle, or a model's quotation from the caption. */
  proof: Evidence | null;
}

const SHORTEST_MOMENT_MS = 1000;

const NO_LINES: readonly Line[] = [];

export function candidateOf(passage: Passage, score: number, terms: Term[]): Candidate {
  const { startMs, endMs, position } = passage;
  return {
    passage,
    kind: "seen",
    isAside: false,
    terms,
    startMs,
    endMs,
    from: position,
    to: position,
    score,
    full: false,
    line: null,
    laterLines: NO_LINES,
    lacks: null,
    proof: null,
  };
}

/** A candidate with times of its own, whichever passages it falls in. `passages` is never empty. */
export function candidateAt(range: MsRange, passages: Passage[], kind: Candidate["kind"]): Candidate {
  const shared = ({ startMs, endMs }: MsRange): number =>
    Math.min(endMs, range.endMs) - Math.max(startMs, range.startMs);
  const passage = passages.reduce((most, other) => (shared(other) > shared(most) ? other : most));
  const candidate = candidateOf(passage, 1, []);
  [candidate.kind, candidate.startMs, candidate.endMs] = [kind, range.startMs, range.endMs];
  candidate.from = passages[0]?.position ?? 0;
  candidate.to = passage.isUncaptioned ? candidate.from - 1 : (passages.at(-1)?.position ?? 0);
  return candidate;
}

function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || a.from - b.from || a.startMs - b.startMs;
}

/** The best few, best first. Candidates otherwise stay in time order, and a day of them is never sorted. */
export function best(candidates: Candidate[], count: number): Candidate[] {
  let leaders: Candidate[] = [];
  let cutoff: Candidate | undefined;
  for (const candidate of candidates) {
    if (cutoff && byScore(candidate, cutoff) > 0) continue;
    if (leaders.push(candidate) < 2 * count) continue;
    leaders = leaders.sort(byScore).slice(0, count);
    cutoff = leaders.at(-1);
  }
  return leaders.sort(byScore).slice(0, count);
}

/** A line's own time, where it lies inside its chunk. Models' times are not always to be trusted. */
export function rangeOf({ time }: Line, passage: Passage): MsRange {
  if (!time || time.start * 1000 >= passage.endMs || time.end * 1000 < passage.startMs) return passage;
  const [start, end] = [Math.round(time.start * 1000), Math.round(time.end * 1000)];
  const startMs = Math.max(passage.startMs, Math.min(start, passage.endMs - SHORTEST_MOMENT_MS));
  return { startMs, endMs: Math.min(passage.endMs, Math.max(end, startMs + SHORTEST_MOMENT_MS)) };
}
