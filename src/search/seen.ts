import type { MsRange } from "../video/time-base.ts";
import { type Candidate, rangeOf } from "./candidate.ts";
import type { Line, Passage, SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";
import { shows, showsAll } from "./verify.ts";

// When a passage shows what a query describes, one action after another.

const LONGEST_GAP_MS = 1000;
/** How long after one action the next may come, where the query says "then". */
const THEN_WITHIN_MS = 60_000;

interface Clause {
  required: Term[];
  actions: Term[];
  follows: boolean;
  isShownIn(passage: Passage): boolean;
}

/** One time that a clause is shown. */
interface Showing extends MsRange {
  clause: Clause;
  passage: Passage;
  line: Line | null;
}

function clausesOf(index: SearchIndex, terms: Term[]): Clause[] {
  const needed = terms.filter((term) => term.required);
  return [...new Set(needed.map(({ clause }) => clause))].map((clause) => {
    const required = needed.filter((term) => term.clause === clause);
    const actions = required.filter(({ role }) => role === "action");
    return { required, actions, follows: required.some((term) => term.follows), isShownIn: showsAll(index, required) };
  });
}

/** The lines that tell of the clause's event: those with its actions that show most of its other words. */
function eventLines({ lines }: Passage, { required, actions }: Clause): Line[] {
  if (actions.length === 0 && !lines.some(({ time }) => time)) return [];
  // With no verb, "a fall" is still an event if only timed lines mention it.
  const marks =
    actions.length > 0 ? actions : required.filter((term) => !lines.some((line) => !line.time && shows(line, term)));
  const found = marks.length === 0 ? [] : lines.filter((line) => marks.some((term) => shows(line, term)));
  if (found.length < 2) return found;
  const counts = found.map((line) => required.filter((term) => shows(line, term)).length);
  const most = Math.max(...counts);
  return found.filter((_, at) => counts[at] === most);
}

/** In time order. Lines that give no times stand for the whole passage. */
function showingsIn(passage: Passage, clause: Clause): Showing[] {
  if (!clause.isShownIn(passage)) return [];
  const { actions } = clause;
  const lines = eventLines(passage, clause);
  const timed = lines.filter((line) => line.time && (actions.length < 2 || actions.every((term) => shows(line, term))));
  if (timed.length === 0) {
    const { startMs, endMs } = passage;
    return (lines.length > 0 ? lines : [null]).map((line) => ({ clause, passage, line, startMs, endMs }));
  }
  return timed
    .map((line) => {
      const { startMs, endMs } = rangeOf(line, passage);
      return { clause, passage, line, startMs, endMs };
    })
    .sort((a, b) => a.startMs - b.startMs);
}

/** Within one passage: by their times, or else by the order in which they are told. */
function comesAfter(later: Showing, earlier: Showing): boolean {
  const [{ line, passage }, before] = [later, earlier.line];
  if (!line || !before) return true;
  if (line !== before && later.startMs !== earlier.startMs && line.time && before.time)
    return later.startMs > earlier.startMs;
  if (line !== before) return passage.lines.indexOf(line) > passage.lines.indexOf(before);
  const isAction = ({ clause }: Showing, form: string): boolean =>
    clause.actions.some(({ proofs }) => proofs.has(form));
  const first = line.forms.findIndex((form) => isAction(earlier, form));
  const last = line.forms.findLastIndex((form) => isAction(later, form));
  if (first < 0 || last < 0) return true;
  const isToldBackwards = line.forms.slice(Math.min(first, last), Math.max(first, last)).includes("after");
  return isToldBackwards ? last < first : last > first;
}

/** "Picks up a box and leaves" may run on into the next chunk and, with "then", into those of the next minute. */
function nextShowing({ passages }: SearchIndex, earlier: Showing, clause: Clause): Showing | undefined {
  const here = showingsIn(earlier.passage, clause);
  const found = here.find((showing) => comesAfter(showing, earlier)) ?? (clause.follows ? undefined : here.at(-1));
  if (found) return found;
  for (let last = earlier.passage; ; ) {
    const next = passages[last.position + 1];
    if (next?.footage !== last.footage) return;
    const isNeighbour = last === earlier.passage && next.startMs <= last.endMs + LONGEST_GAP_MS;
    if (!isNeighbour && (!clause.follows || next.startMs > earlier.endMs + THEN_WITHIN_MS)) return;
    const [showing] = showingsIn(next, clause);
    if (showing) return showing;
    // It happens again first, and that time is the one that the next action follows.
    if (earlier.clause.isShownIn(next) && !earlier.clause.isShownIn(last)) return;
    last = next;
  }
}

/** The rest of a timed event that a chunk's edge cut in two. */
function restOf({ passages }: SearchIndex, { passage, clause, line, endMs }: Showing): Showing | undefined {
  const next = passages[passage.position + 1];
  if (!line?.time || next?.footage !== passage.footage || next.startMs > endMs + LONGEST_GAP_MS) return;
  return showingsIn(next, clause).find((showing) => showing.line?.time && showing.startMs <= endMs + LONGEST_GAP_MS);
}

/** Gives a candidate back as a near match, or as one full match for each time that its passage shows the terms. */
export function verifier(index: SearchIndex, terms: Term[]): (candidate: Candidate) => Candidate[] {
  const [opening, ...later] = clausesOf(index, terms);
  const chainFrom = (first: Showing): Showing[] | null => {
    const chain = [first];
    for (const clause of later) {
      const next = nextShowing(index, chain.at(-1) as Showing, clause);
      if (!next) return null;
      chain.push(next);
    }
    const rest = later.length > 0 && restOf(index, chain.at(-1) as Showing);
    return rest ? [...chain, rest] : chain;
  };
  return (candidate) => {
    if (!opening) return [Object.assign(candidate, { full: true })];
    const { passage } = candidate;
    const firsts = showingsIn(passage, opening);
    if (firsts.length === 0) return [candidate];
    const matches: Candidate[] = [];
    for (const first of firsts) {
      const chain = chainFrom(first);
      if (!chain) continue;
      const [startMs, endMs] = [
        Math.min(...chain.map((one) => one.startMs)),
        Math.max(...chain.map((one) => one.endMs)),
      ];
      if (matches.at(-1)?.startMs === startMs && matches.at(-1)?.endMs === endMs) continue;
      const [to, laterLines] = [
        (chain.at(-1) as Showing).passage.position,
        chain.slice(1).flatMap(({ line }) => line ?? []),
      ];
      matches.push({ ...candidate, full: true, startMs, endMs, to, line: first.line, laterLines });
    }
    if (matches.length > 0) return matches;
    if (later.every((clause) => clause.isShownIn(passage))) candidate.lacks = "that order";
    return [candidate];
  };
}
