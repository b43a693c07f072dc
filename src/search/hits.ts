import { type Candidate, rangeOf } from "./candidates.ts";
import type { Term } from "./terms.ts";
import type { Evidence, Hit, Plan } from "./types.ts";
import { quotable, tellingLines } from "./verify.ts";

const MOST_LINES = 3;

function evidenceFor({ passage, passages, line, proof }: Candidate, plan: Plan, terms: Term[]): Evidence[] {
  const later = terms.filter((term) => term.clause > 0);
  const runOn = passages
    .filter((other) => other !== passage)
    .slice(0, 1)
    .flatMap((other) => tellingLines(other, later).slice(0, 1));
  const lines = [...(line ? [line] : []), ...runOn, ...tellingLines(passage, terms)];
  const quoted = passage.lines.filter(({ text }) =>
    plan.quotes.some((quote) => quotable(text).includes(quotable(quote))),
  );
  const texts = new Set([...quoted, ...lines].map(({ text }) => text));
  const visual = [...texts].slice(0, MOST_LINES).map((text): Evidence => ({ kind: "visual", text }));
  const said = quotable(passage.dialogue);
  const isQuoted = [...plan.quotes, plan.text].some((quote) => quote !== "" && said.includes(quotable(quote)));
  const dialogue: Evidence[] = passage.dialogue === "" ? [] : [{ kind: "dialogue", text: passage.dialogue }];
  const found = [
    ...(proof ? [proof] : []),
    ...(!proof && (isQuoted || visual.length === 0) ? dialogue : []),
    ...visual,
  ];
  return found.length > 0 ? found : [{ kind: "visual", text: passage.lines[0]?.text ?? "" }];
}

export function toHit(candidate: Candidate, plan: Plan, terms: Term[], missing: string[]): Hit {
  const { passage } = candidate;
  const line = candidate.line ?? tellingLines(passage, terms)[0];
  const time = line?.time;
  // A near match has not been narrowed to an event yet.
  const isLoose = !candidate.full && !candidate.lacks && line && terms.some((term) => term.role === "action");
  const { startMs, endMs } = isLoose ? rangeOf(line, passage) : candidate;
  const [from, to] = [Math.max(startMs, passage.startMs), Math.min(endMs, passage.endMs)];
  const eventMs = time ? (time.start + time.end) * 500 : -1;
  return {
    id: passage.id,
    segmentIds: candidate.passages.map(({ id }) => id),
    scene: passage.footage.name,
    video: passage.footage.video,
    startMs,
    endMs,
    keyMs: Math.round(eventMs >= from && eventMs < to ? eventMs : (from + to) / 2),
    match: candidate.full ? "full" : "near",
    missing,
    evidence: evidenceFor(candidate, plan, terms),
    score: Number(candidate.score.toPrecision(4)),
  };
}
