import { parseCaption } from "../captions/parse.ts";
import type { ArmName, CaptionChunk } from "../captions/types.ts";
import type { ConfiguredQuery } from "../change/config.ts";
import { readPhrases } from "../language/phrases.ts";
import { distinctSentences } from "../language/sentences.ts";
import type { SearchCheck } from "../results/types.ts";
import type { MsRange } from "../video/time-base.ts";
import { indexesOf } from "./batch.ts";
import { segmentsOf } from "./footage.ts";
import { nthEvents } from "./occasions.ts";
import { planQuery } from "./plan.ts";
import { answers, configuredQueries, hasAnswers, type Query, readQueries, recallOf } from "./queries.ts";
import { conclude, type Shortlist, shortlist } from "./search.ts";
import type { SearchIndex } from "./search-index.ts";
import { entityNamer } from "./statements.ts";
import type { Hit, Plan } from "./types.ts";

export type SceneCaptions = { name: string } & Record<ArmName | "gt", CaptionChunk[]>;

/** Each query reads its whole scene, so a fixed number of them keeps the cost linear. */
const MOST_QUERIES = 100;
const MOST_CRITICAL_QUERIES = 30;

function evenSample<T>(items: T[], size: number): T[] {
  if (items.length <= size) return items;
  return Array.from({ length: size }, (_, at) => items[Math.floor((at * items.length) / size)] as T);
}

/** What someone might type to find each of a chunk's events. */
function eventTexts({ text, window }: CaptionChunk): string[] {
  const caption = parseCaption(text, window);
  if (caption.form === "prose") {
    const sentences = evenSample(distinctSentences(caption.text), 4);
    return sentences.filter((sentence) => readPhrases(sentence).actions.some(({ actor }) => actor));
  }
  const name = entityNamer(
    {
      ...caption,
      entities: caption.entities.map((entity) => ({ ...entity, attributes: entity.attributes.slice(0, 1) })),
    },
    false,
  );
  return caption.events.map(({ actor, verb, target }) => name(`${actor ?? ""} ${verb} ${target}`));
}

function criticalTexts({ text, window }: CaptionChunk): string[] {
  return parseCaption(text, window).criticalEvents.map(
    ({ type, description }) => description || type.replaceAll("_", " "),
  );
}

function queriesFromTruth(scenes: SceneCaptions[]): Query[] {
  const chunks = scenes.flatMap(({ name, gt }) => gt.map((chunk) => ({ name, chunk })));
  const asQuery = ({ name, chunk }: (typeof chunks)[number], text: string): Query => {
    return {
      id: `${name} ${text}`,
      video: name,
      text,
      negative: false,
      acceptableIds: [],
      expected: segmentsOf([chunk]),
    };
  };
  const critical = chunks.flatMap((place) => criticalTexts(place.chunk).map((text) => asQuery(place, text)));
  const ordinary = evenSample(chunks, MOST_QUERIES).flatMap((place) =>
    eventTexts(place.chunk).map((text) => asQuery(place, text)),
  );
  const distinct = (queries: Query[]): Query[] => [...new Map(queries.map((query) => [query.id, query])).values()];
  const first = evenSample(distinct(critical), MOST_CRITICAL_QUERIES);
  return [...first, ...evenSample(distinct(ordinary), MOST_QUERIES - first.length)];
}

/** A sentence of GT describes and does not instruct, so its "before" and "first" are no operators. */
function describedBy(text: string): Plan {
  return { text, quotes: [], without: [], ordinal: null, relations: [] };
}

/** The whole chunks in which GT shows what the query asks for. The arms need not agree with it to the second. */
function fullMatches({ candidates, plan }: Shortlist): (MsRange & { scene: string })[] {
  const full = candidates.filter((candidate) => candidate.full);
  return (plan.ordinal === null ? full : nthEvents(full, plan.ordinal))
    .flatMap(({ passages }) => passages)
    .map(({ footage, startMs, endMs }) => ({ scene: footage.name, startMs, endMs }));
}

/**
 * Whether search still works on HYP's captions. A query's answers are the ones that the user gives, in a file or the config, or else wherever
 * GT shows it. Null when no query has an answer.
 */
export function checkSearch(scenes: SceneCaptions[], own: string | ConfiguredQuery[] = []): SearchCheck | null {
  const indexes = (source: ArmName | "gt"): ((video: string) => SearchIndex) =>
    indexesOf(scenes.map((scene) => ({ name: scene.name, video: null, segments: segmentsOf(scene[source]) })));
  const indexOf = { gt: indexes("gt"), ref: indexes("ref"), hyp: indexes("hyp") };
  const names = scenes.map(({ name }) => name);
  const given = typeof own === "string" ? readQueries(own, names) : configuredQueries(own, names);
  const isOwn = given.length > 0;
  const queries = isOwn ? given : queriesFromTruth(scenes);
  const ranks: Record<ArmName, number[]> = { ref: [], hyp: [] };
  const lost: SearchCheck["lost"] = [];
  for (const query of queries.filter(({ negative }) => !negative)) {
    const plan = isOwn ? planQuery(query.text) : describedBy(query.text);
    const list = (source: ArmName | "gt"): Shortlist => shortlist(indexOf[source](query.video ?? ""), plan);
    const shown = isOwn && hasAnswers(query) ? [] : fullMatches(list("gt"));
    if (!hasAnswers(query) && shown.length === 0) continue;
    const isRight = (hit: Hit): boolean =>
      answers(hit, query) ||
      answers(hit, { ...query, acceptableIds: [], expected: shown.filter(({ scene }) => scene === hit.scene) });
    const [ref = [], hyp = []] = (["ref", "hyp"] as const).map(
      (arm) => conclude(query.text, list(arm), "rules", { top: 3 }).hits,
    );
    ranks.ref.push(ref.findIndex(isRight));
    ranks.hyp.push(hyp.findIndex(isRight));
    const found = ref.find(isRight);
    if (found && !hyp.some(isRight)) lost.push({ scene: found.scene, text: query.text, startMs: found.startMs });
  }
  if (ranks.ref.length === 0) return null;
  const recall = { ref: recallOf(ranks.ref), hyp: recallOf(ranks.hyp) };
  return { queriesFrom: isOwn ? "user" : "ground truth", queries: ranks.ref.length, recall, lost };
}
