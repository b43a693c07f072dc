import { search } from "../../src/search/search.ts";
import { buildIndex } from "../../src/search/search-index.ts";
import { contentStems, type Half, mean, readLines } from "./agreement.ts";

interface Scene {
  id: string;
  video: string;
  start_ms: number;
  end_ms: number;
  visual: string;
  dialogue: string;
}
type Ranker = (query: string) => { id: string; match?: string }[];

export function ourRanker(scenes: Scene[]): Ranker {
  const segments = scenes.map((scene) => ({
    id: scene.id,
    startMs: scene.start_ms,
    endMs: scene.end_ms,
    caption: scene.visual,
    dialogue: scene.dialogue,
  }));
  const index = buildIndex([{ name: "reel", video: null, segments }]);
  return (query) => search(index, query).hits;
}

/** The baseline: BM25 (k1 1.2, b 0.75) over Porter stems, without stop words. */
export function bm25Ranker(scenes: Scene[]): Ranker {
  const documents = scenes.map((scene) => contentStems(scene.visual));
  const meanLength = mean(documents.map((words) => words.length));
  return (query) => {
    const scores = documents.map(() => 0);
    for (const term of new Set(contentStems(query))) {
      const counts = documents.map((words) => words.filter((word) => word === term).length);
      const frequency = counts.filter(Boolean).length;
      const rarity = Math.log(1 + (documents.length - frequency + 0.5) / (frequency + 0.5));
      for (const [at, count] of counts.entries()) {
        scores[at]! += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * documents[at]!.length) / meanLength));
      }
    }
    const ranked = scenes.map(({ id }, at) => ({ id, score: scores[at]! })).filter(({ score }) => score > 0);
    return ranked.sort((a, b) => b.score - a.score).slice(0, 3);
  };
}

/** Percentages over the reels of one half. Odd reels are for tuning, even ones are held out. */
export function momentRecall(makeRanker: (scenes: Scene[]) => Ranker, half: Half) {
  const inHalf = (row: { video: string }) => Number(row.video.slice(-2)) % 2 === (half === "tuning" ? 1 : 0);
  const scenes: Scene[] = readLines("moments", "dev", "scenes.jsonl").filter(inHalf);
  const reels = [...new Set(scenes.map((scene) => scene.video))];
  const rankers = new Map(reels.map((reel) => [reel, makeRanker(scenes.filter((scene) => scene.video === reel))]));
  const answers = readLines("moments", "dev", "queries.jsonl")
    .filter(inHalf)
    .map((query) => ({ query, hits: rankers.get(query.video)!(query.text) }));
  const percent = (negative: boolean, test: (answer: (typeof answers)[number]) => boolean) =>
    100 * mean(answers.filter(({ query }) => query.negative === negative).map((answer) => Number(test(answer))));
  const recallAt = (k: number) =>
    percent(false, ({ query, hits }) => hits.slice(0, k).some(({ id }) => query.acceptable_ids.includes(id)));
  return {
    at1: recallAt(1),
    at3: recallAt(3),
    fullNegatives: percent(true, ({ hits }) => hits.some(({ match }) => match === "full")),
  };
}
