import { bestPairs } from "../../src/captions/matching.ts";

type Numbered = Record<string, string>;
interface Shown {
  entities?: Numbered;
  events?: Numbered;
  prose?: string;
}

const numbered = (items: string[]) => Object.fromEntries(items.map((item, index) => [index + 1, item]));
const words = (text: string) => new Set(text.toLowerCase().match(/[a-z_]{3,}/g));

function listsOf(caption: Shown) {
  if (caption.prose === undefined) return { entities: caption.entities ?? {}, events: caption.events ?? {} };
  const things = new Set(caption.prose.match(/(?<=\b(an?|the) )\w+/gi));
  const sentences = new Set(caption.prose.split(/[.!?\n]+/).filter((sentence) => words(sentence).size > 0));
  return { entities: numbered([...things]), events: numbered([...sentences].map((sentence) => sentence.trim())) };
}

function overlap(left: string, right: string) {
  const [a, b] = [words(left), words(right)];
  const share = [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size, 1);
  return left === right ? 1 : share >= 0.6 ? share : 0;
}

function pairUp(truth: Numbered, candidate: Numbered) {
  const pairs = bestPairs(Object.values(truth), Object.values(candidate), overlap);
  const items = Object.keys(truth).length + Object.keys(candidate).length;
  return { pairs: pairs.map(([left, right]) => [left + 1, right + 1]), f1: items ? (2 * pairs.length) / items : 1 };
}

/** A valid reply to a judge request, from word overlap. It does not depend on a candidate's letter. */
export function judgeReply(user: string) {
  const request: Record<string, Shown> = JSON.parse(user);
  const quoted = (caption: Shown) => (caption.prose === undefined ? undefined : listsOf(caption));
  const truth = listsOf(request.truth!);
  const grade = (caption: Shown) => {
    const lists = listsOf(caption);
    const [entities, events] = [pairUp(truth.entities, lists.entities), pairUp(truth.events, lists.events)];
    return {
      ...quoted(caption),
      entity_pairs: entities.pairs,
      event_pairs: events.pairs,
      reason: `Finds ${entities.pairs.length} of the true entities and ${events.pairs.length} of the true events, going by the words shared.`,
      score: Math.round(50 * (entities.f1 + events.f1)) / 100,
    };
  };
  return JSON.stringify({ truth: quoted(request.truth!), A: grade(request.A!), B: request.B && grade(request.B) });
}
