import * as z from "zod";
import { term } from "../captions/items.ts";
import type { Pair } from "../captions/matching.ts";
import type { Span } from "../captions/types.ts";
import { parseReply } from "../models/reply.ts";
import type { CandidateJudgement, Item, Matching, QuotedIncident } from "./judgement.ts";
import { REASON_PLACEHOLDER } from "./rubric.ts";
import { type Items, type Section, SHOWN_ITEMS, type ShownCaption } from "./shown-caption.ts";
import { onTime, shareLeftByTimes } from "./timing.ts";

const REASON_CHARACTERS = 300;
/** Prose this long names something. Empty lists would give both arms a perfect F1. */
const WORDS_WITH_ITEMS = 30;
/** A shorter quote, such as "falls", would also be found where a box falls. */
const WORDS_IN_AN_INCIDENT = 3;

// Small models often put a number in quotes.
const figure = z.union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())]);
const pairList = z.array(z.tuple([figure, figure]));
const numberedQuotes = z
  .array(z.object({ number: figure, quote: z.string() }))
  .refine((list) => new Set(list.map(({ number }) => number)).size === list.length, "a number is used twice")
  .transform((list) => Object.fromEntries(list.map(({ number, quote }) => [number, quote])));
const quotes = z.union([z.record(z.string(), z.string()), z.array(z.string()), numberedQuotes]);
const lists = z.object({ entities: quotes.optional(), events: quotes.optional() });
const grade = lists.extend({
  entity_pairs: pairList,
  event_pairs: pairList,
  reason: z.string(),
  score: figure.pipe(z.number().min(0).max(1)),
});
const replySchema = z.object({ truth: lists.nullish(), A: grade, B: grade.nullish() });

function words(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Faults are named by their place alone, since they go back to the judge outside the data. */
function quotedItems(listed: z.infer<typeof quotes> | undefined, prose: string, place: string): Item[] {
  if (!listed) throw new Error(`${place} is missing, but that caption is prose`);
  const inOrder = Array.isArray(listed) ? listed : Object.keys(listed).map((_, index) => listed[index + 1]);
  const text = prose.toLowerCase();
  return inOrder.map((quote, index) => {
    if (quote === undefined) throw new Error(`${place} is not numbered 1, 2, 3 and so on`);
    const quoted = words(quote);
    if (quoted.length === 0 || !quoted.every((word) => text.includes(word))) {
      throw new Error(`${place} ${index + 1} is not an exact quote from that caption`);
    }
    return { label: quote.trim() };
  });
}

function itemsOf(caption: ShownCaption, listed: z.infer<typeof lists> | null | undefined, name: string): Items {
  if (caption.items) return caption.items;
  const { prose } = caption.shown;
  if (words(prose).length === 0) return { entities: [], events: [] };
  const read = (section: Section): Item[] => quotedItems(listed?.[section], prose, `${name}.${section}`);
  const items = { entities: read("entities"), events: read("events") };
  const isBlank = name === "truth" && items.entities.length + items.events.length === 0;
  if (isBlank && words(prose).length >= WORDS_WITH_ITEMS) throw new Error("truth lists no entity and no event");
  return items;
}

/** A line that is said twice cannot stand for two different true events, however lenient the judge. */
function withoutRepeats({ truth, candidate, pairs }: Matching): Matching {
  const standsFor = new Map<string, string>();
  const kept = pairs.filter(([left, right]) => {
    const [event, line] = [JSON.stringify(truth[left]), JSON.stringify(candidate[right])];
    if (!standsFor.has(line)) standsFor.set(line, event);
    return !candidate[right]?.time || standsFor.get(line) === event;
  });
  return { truth, candidate, pairs: kept };
}

function matching(truth: Item[], candidate: Item[], numbers: [number, number][], place: string): Matching {
  for (const [side, items] of [truth, candidate].entries()) {
    const used = numbers.map((pair) => pair[side] ?? 0);
    const owner = side === 0 ? "truth" : "candidate";
    const unknown = used.find((number) => !items[number - 1] || number > SHOWN_ITEMS);
    if (unknown !== undefined) throw new Error(`${place} names ${owner} item ${unknown}, which does not exist`);
    if (new Set(used).size < used.length) throw new Error(`${place} uses a ${owner} item twice`);
  }
  const indexes = numbers.map(([left, right]): Pair => [left - 1, right - 1]);
  return withoutRepeats({ truth, candidate, pairs: indexes });
}

/** One judgement for each candidate, in order. Throws what is wrong with the reply. */
export function readJudgements(
  text: string,
  truth: ShownCaption,
  candidates: ShownCaption[],
  window: Span | null,
): CandidateJudgement[] {
  const reply = parseReply(text, replySchema);
  const truthItems = itemsOf(truth, reply.truth, "truth");
  return candidates.map((candidate, index) => {
    const letter = index === 0 ? "A" : "B";
    const graded = reply[letter];
    if (!graded) throw new Error(`${letter} is missing`);
    if (graded.reason.trim() === REASON_PLACEHOLDER)
      throw new Error(`${letter} copies the form instead of filling it in`);
    const items = itemsOf(candidate, graded, letter);
    const events = matching(truthItems.events, items.events, graded.event_pairs, `${letter}.event_pairs`);
    // Quotations from prose carry no time, so there the rubric alone asks for it.
    const areTimelines = truth.items !== null && candidate.items !== null;
    if (areTimelines) events.pairs = onTime(events);
    return {
      composite: Number((graded.score * (areTimelines ? shareLeftByTimes(events, window) : 1)).toFixed(4)),
      entities: matching(truthItems.entities, items.entities, graded.entity_pairs, `${letter}.entity_pairs`),
      events,
      reason: graded.reason.trim().slice(0, REASON_CHARACTERS),
    };
  });
}

const incidentList = z.object({ incidents: z.array(z.object({ kind: z.string(), quote: z.string() })).catch([]) });

/** The rules find incidents too, so an entry that cannot be used is dropped rather than asked for again. */
export function readIncidents(text: string, kinds: string[], captions: ShownCaption[]): QuotedIncident[] {
  const prose = captions.map((caption) => (caption.items ? "" : words(caption.shown.prose).join(" ")));
  return parseReply(text, incidentList).incidents.flatMap(({ kind, quote }) => {
    const quoted = words(quote.replace(/^\[[^\]]*\]/, ""));
    const isThere = quoted.length >= WORDS_IN_AN_INCIDENT && prose.some((own) => own.includes(quoted.join(" ")));
    return isThere && kinds.includes(term(kind)) ? { kind: term(kind), quote: quoted.join(" ") } : [];
  });
}
