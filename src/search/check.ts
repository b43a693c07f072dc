import type { Source } from "../captions/pairing.ts";
import { ARMS, type ArmName, type CaptionChunk } from "../captions/types.ts";
import type { ConfiguredQuery } from "../change/config.ts";
import { indexesOf } from "./batch.ts";
import { rangeOf, segmentsOf } from "./footage.ts";
import { planQuery } from "./plan.ts";
import { answers, configuredQueries, hasAnswers, overlaps, type Query, readQueries, recallOf } from "./queries.ts";
import { checkQuery } from "./query-text.ts";
import { conclude } from "./search.ts";
import type { SearchIndex } from "./search-index.ts";
import { eventsIn, shortlist } from "./shortlist.ts";
import { evenSample, queriesFromTruth } from "./truth-queries.ts";
import type { Hit, Plan, SearchCheck } from "./types.ts";

export type SceneCaptions = { name: string } & Record<Source, CaptionChunk[]>;

/** Queries from GT search this many chunks of a scene, in this many scenes, so their cost stays small. */
const SAMPLED_CHUNKS = 120;
export const SAMPLED_SCENES = 10;
/** Of each caption. Every query is set against every line of a chunk, and each line gives a query. */
const SAMPLED_CHARACTERS = 16_000;

/** The stretch in the middle of a long scene. */
function sampled(scene: SceneCaptions): SceneCaptions {
  const from = Math.max(0, Math.floor((scene.gt.length - SAMPLED_CHUNKS) / 2));
  const times = scene.gt.slice(from, from + SAMPLED_CHUNKS).map(rangeOf);
  const [startMs, endMs] = [
    Math.min(...times.map((time) => time.startMs)),
    Math.max(...times.map((time) => time.endMs)),
  ];
  const within = (chunks: CaptionChunk[]): CaptionChunk[] =>
    chunks
      .filter((chunk) => overlaps(rangeOf(chunk), { startMs, endMs }))
      .map((chunk) => ({ ...chunk, text: chunk.text.slice(0, SAMPLED_CHARACTERS) }));
  return { name: scene.name, gt: within(scene.gt), ref: within(scene.ref), hyp: within(scene.hyp) };
}

/** A test of whether a hit lies in a chunk where GT shows the query. The arms need not agree with it to the second. */
function shownInTruth(gt: SearchIndex, plan: Plan): ((hit: Hit) => boolean) | null {
  const events = eventsIn(gt, shortlist(gt, plan), plan.ordinal);
  const chunks = events.flatMap(({ from, to }) => gt.passages.slice(from, to + 1));
  if (chunks.length === 0) return null;
  return (hit) => chunks.some((chunk) => chunk.footage.name === hit.scene && overlaps(hit, chunk));
}

function measure(
  scenes: SceneCaptions[],
  queries: Query[],
  queriesFrom: SearchCheck["queriesFrom"],
): SearchCheck | null {
  const indexes = (source: Source): ((video: string) => SearchIndex) =>
    indexesOf(scenes.map((scene) => ({ name: scene.name, video: null, segments: segmentsOf(scene[source]) })));
  const indexOf = { gt: indexes("gt"), ref: indexes("ref"), hyp: indexes("hyp") };
  const ranks: Record<ArmName, number[]> = { ref: [], hyp: [] };
  const lost: SearchCheck["lost"] = [];
  for (const query of queries) {
    const { text } = query;
    const video = query.video ?? "";
    // A sentence of GT describes and does not instruct, so its "before" and "first" are no operators.
    const plan =
      queriesFrom === "user" ? planQuery(text) : { text, quotes: [], without: [], ordinal: null, relations: [] };
    const isShown = queriesFrom === "user" && hasAnswers(query) ? null : shownInTruth(indexOf.gt(video), plan);
    if (!isShown && !hasAnswers(query)) continue;
    const [inRef, inHyp] = ARMS.map((arm) => {
      const { hits } = conclude(text, shortlist(indexOf[arm](video), plan), "rules", { top: 3 });
      const rank = hits.findIndex((hit) => answers(hit, query) || isShown?.(hit));
      ranks[arm].push(rank);
      return hits[rank];
    });
    if (inRef && !inHyp) lost.push({ scene: inRef.scene, text, startMs: inRef.startMs });
  }
  const recall = { ref: recallOf(ranks.ref), hyp: recallOf(ranks.hyp) };
  return ranks.ref.length === 0 ? null : { queriesFrom, queries: ranks.ref.length, recall, lost };
}

/**
 * Whether search still works on HYP's captions. `own` is a file of queries, or the config's. A query's answers are
 * the ones given with it, or else wherever GT shows it. Null when no query has an answer.
 */
export function checkSearch(scenes: SceneCaptions[], own: string | ConfiguredQuery[] = []): SearchCheck | null {
  const names = scenes.map(({ name }) => name);
  const given = typeof own === "string" ? readQueries(own, names) : configuredQueries(own, names);
  for (const { text } of given) checkQuery(text);
  if (given.length > 0)
    return measure(
      scenes,
      given.filter(({ negative }) => !negative),
      "user",
    );
  const sample = evenSample(scenes, SAMPLED_SCENES).map(sampled);
  return measure(sample, queriesFromTruth(sample), "ground truth");
}
