import { type Candidate, rangeOf } from "./candidate.ts";
import { missingFrom } from "./matches.ts";
import { quoted } from "./quotes.ts";
import type { Shortlist } from "./shortlist.ts";
import type { Evidence, Hit } from "./types.ts";
import { tellingLines } from "./verify.ts";

const MOST_LINES = 3;

function evidenceFor({ passage, to, line, proof }: Candidate, { index, plan, terms }: Shortlist): Evidence[] {
  const later = terms.filter((term) => term.clause > 0);
  const next = to > passage.position ? index.passages[passage.position + 1] : undefined;
  const [own, runOn] = [tellingLines(passage, terms), next ? tellingLines(next, later) : []];
  const written = plan.quotes.map(quoted).flatMap((holds) => passage.lines.filter(({ text }) => holds(text)));
  const texts = new Set([...written, line ?? own[0], runOn[0], ...own].flatMap((found) => found?.text ?? []));
  const visual = [...texts].slice(0, MOST_LINES).map((text): Evidence => ({ kind: "visual", text }));
  const isQuoted = [...plan.quotes, plan.text].some((quote) => quoted(quote)(passage.dialogue));
  const dialogue: Evidence[] = passage.dialogue === "" ? [] : [{ kind: "dialogue", text: passage.dialogue }];
  const found = [
    ...(proof ? [proof] : []),
    ...(!proof && (isQuoted || visual.length === 0) ? dialogue : []),
    ...visual,
  ];
  return found.length > 0 ? found : [{ kind: "visual", text: passage.lines[0]?.text ?? "" }];
}

export function toHit(candidate: Candidate, list: Shortlist): Hit {
  const [{ passage }, { index, terms }] = [candidate, list];
  const line = candidate.line ?? tellingLines(passage, terms)[0];
  const time = line?.time;
  // A near match has not been narrowed to an event yet.
  const isLoose = !candidate.full && !candidate.lacks && line && terms.some((term) => term.role === "action");
  const { startMs, endMs } = isLoose ? rangeOf(line, passage) : candidate;
  const [from, to] = [Math.max(startMs, passage.startMs), Math.min(endMs, passage.endMs)];
  const eventMs = time ? (time.start + time.end) * 500 : -1;
  return {
    id: passage.id,
    segmentIds: index.passages.slice(candidate.from, candidate.to + 1).map(({ id }) => id),
    scene: passage.footage.name,
    video: passage.footage.video,
    startMs,
    endMs,
    keyMs: Math.round(eventMs >= from && eventMs < to ? eventMs : (from + to) / 2),
    match: candidate.full ? "full" : "near",
    missing: missingFrom(candidate, terms),
    evidence: evidenceFor(candidate, list),
    score: Number(candidate.score.toPrecision(4)),
  };
}
