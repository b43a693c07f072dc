import type { MsRange } from "../video/time-base.ts";
import { type Candidate, rangeOf } from "./candidate.ts";
import { quoted } from "./quotes.ts";
import type { Line } from "./search-index.ts";
import type { Shortlist } from "./shortlist.ts";
import type { Evidence, Hit } from "./types.ts";
import { missingFrom, tellingLines } from "./verify.ts";

const MOST_LINES = 3;
const MOST_SPOKEN = 300;

function seen(texts: string[]): Evidence[] {
  return [...new Set(texts)].slice(0, MOST_LINES).map((text) => ({ kind: "visual", text }));
}

/** What is seen and said within a candidate's own times, the events that begin then first. */
function allThatHappens(candidate: Candidate, { index }: Shortlist): Evidence[] {
  const isWithin = ({ startMs, endMs }: MsRange): boolean => startMs < candidate.endMs && endMs > candidate.startMs;
  const { passage: main, from, to } = candidate;
  const passages = new Set([main, ...index.passages.slice(from, to + 1)]);
  const lines = [...passages].flatMap((passage) => passage.lines.filter((line) => isWithin(rangeOf(line, passage))));
  const turn = ({ time }: Line): number =>
    time && time.start * 1000 >= candidate.startMs ? time.start : Number.MAX_VALUE;
  lines.sort((a, b) => turn(a) - turn(b));
  const spoken = index.dialogue.during(main.footage, candidate);
  const said: Evidence[] = spoken ? [{ kind: "dialogue", text: spoken.slice(0, MOST_SPOKEN) }] : [];
  return [...seen(lines.map(({ text }) => text)), ...said];
}

function evidenceFor(candidate: Candidate, list: Shortlist): Evidence[] {
  const { passage, terms, line, laterLines, proof } = candidate;
  const telling = tellingLines(passage, terms);
  const written = proof
    ? []
    : list.plan.quotes.map(quoted).flatMap((holds) => passage.lines.filter(({ text }) => holds(text)));
  const lines = [...written, line ?? telling[0], ...laterLines, ...telling];
  const found = [...(proof ? [proof] : []), ...seen(lines.flatMap((one) => one?.text ?? []))];
  const shown = found.length > 0 ? found : allThatHappens(candidate, list);
  return shown.length > 0 ? shown : [{ kind: "visual", text: "No caption tells what happens here." }];
}

export function toHit(candidate: Candidate, list: Shortlist): Hit {
  const { passage, terms, kind } = candidate;
  const { name: scene, group, video } = passage.footage;
  const line = kind === "seen" ? (candidate.line ?? tellingLines(passage, terms)[0]) : undefined;
  const time = line?.time;
  // A near match has not been narrowed to an event yet.
  const isLoose = !candidate.full && !candidate.lacks && line && terms.some((term) => term.role === "action");
  const { startMs, endMs } = isLoose ? rangeOf(line, passage) : candidate;
  const [from, to] =
    kind === "seen" ? [Math.max(startMs, passage.startMs), Math.min(endMs, passage.endMs)] : [startMs, endMs];
  const eventMs = time ? (time.start + time.end) * 500 : -1;
  return {
    id: passage.id,
    segmentIds: list.index.passages.slice(candidate.from, candidate.to + 1).map(({ id }) => id),
    scene,
    ...(group !== undefined && { group }),
    video,
    startMs,
    endMs,
    keyMs: Math.floor(eventMs >= from && eventMs < to ? eventMs : (from + to) / 2),
    match: candidate.full ? "full" : "near",
    missing: missingFrom(candidate),
    evidence: evidenceFor(candidate, list),
    score: Number(candidate.score.toPrecision(4)),
  };
}
