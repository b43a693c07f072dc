import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkSearch } from "../../src/search/check.ts";
import { search } from "../../src/search/search.ts";
import { buildIndex, type SearchIndex } from "../../src/search/search-index.ts";
import { readFootage } from "../../src/search/sources.ts";
import { clockTime } from "../../src/video/time-base.ts";
import { chunksOf, indexOf } from "../search/footage.ts";
import { readLines } from "../support/agreement.ts";
import { clipCaptions } from "../support/clip-cc.ts";
import { cliPath, scratchFolder, sharedData } from "../support/harness.ts";
import { bm25Ranker, momentRecall, ourRanker } from "../support/moments.ts";
import { captionFileOf, captionOf, randomScript, seeded, write } from "../support/runs.ts";
import { measureNode, median, type Row } from "./measure.ts";

const CHUNKS_A_DAY = 8640;
const QUERIES = [
  "a person",
  "a man in a white shirt opens the door and then walks away",
  "the last time a worker in an orange vest walks",
  "an animal runs without a helmet",
  "someone sits after the vehicle stops",
  "a person walks between the first fall and the last collision",
  '"hold the door"',
  "someone says mind the gap",
  "nobody falls",
  "what happens after a person walks",
  "a wroker or a vehicle stops",
];

function cpuMsOf(work: () => unknown, runs: number) {
  const times = Array.from({ length: runs }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return median(times);
}

function structured(chunks: number) {
  const random = seeded(chunks);
  return Array.from({ length: chunks }, (_, at) => captionOf(randomScript(random, at * 10)));
}

/** Real sentences, five to a chunk, no two chunks alike. */
function prose() {
  const random = seeded(1);
  const sentences = ["gt", "minicpm-v", "qwen2.5-72b", "llava-onevision"]
    .flatMap(clipCaptions)
    .flatMap((text) => text.split(/(?<=\.)\s+/));
  const sentence = () => sentences[Math.floor(random() * sentences.length)];
  return Array.from({ length: CHUNKS_A_DAY }, () => Array.from({ length: 5 }, sentence).join(" "));
}

function slowestQuery(name: string, index: SearchIndex): Row {
  const value = Math.max(...QUERIES.map((query) => cpuMsOf(() => search(index, query), 7)));
  const target = { text: "100 ms", met: value <= 100 };
  return { name: `Slowest of ${QUERIES.length} queries, ${name}`, value, unit: "ms", target };
}

async function* aDayOf(name: string, captions: string[]): AsyncGenerator<Row> {
  yield slowestQuery(`24 hours of ${name}`, indexOf(...captions));
  const file = join(scratchFolder(), "day.txt");
  write(file, captionFileOf(captions));
  const { cpuMs, peakMb } = await measureNode([cliPath, "find", QUERIES[1]!, "--captions", file], {}, 1);
  yield { name: `find, with indexing, 24 hours of ${name}`, value: cpuMs, unit: "ms", peakMb };
}

/** A cue every four seconds, cut without regard to the sentences. */
function subtitlesFor(chunks: number) {
  const random = seeded(2);
  const words = "the a you we hold door mind gap worker stops please call manager now here is it not go back".split(
    " ",
  );
  const clock = (seconds: number) => clockTime(seconds * 1000).replace(".", ",");
  return Array.from({ length: chunks * 2.5 }, (_, at) => {
    const text = Array.from({ length: 8 }, () => words[Math.floor(random() * words.length)]).join(" ");
    return `${at + 1}\n${clock(4 * at)} --> ${clock(4 * at + 3)}\n${text}\n`;
  }).join("\n");
}

async function* withSubtitles(name: string, chunks: number): AsyncGenerator<Row> {
  const [file, subtitles] = ["captions.txt", "talk.srt"].map((own) => join(scratchFolder(), own)) as [string, string];
  write(file, captionFileOf(structured(chunks)));
  write(subtitles, subtitlesFor(chunks));
  const index = buildIndex(readFootage({ kind: "captions", file, subtitles }));
  yield slowestQuery(`${name} with subtitles`, index);
  const args = [cliPath, "find", "someone says mind the gap", "--captions", file, "--subtitles", subtitles];
  const { cpuMs, peakMb } = await measureNode(args, {}, 1);
  const baseline = { name: "a bare Node start", value: (await measureNode(["-e", "0"])).cpuMs };
  yield { name: `find, with indexing, ${name} with subtitles`, value: cpuMs, unit: "ms", baseline, peakMb };
}

function* quality(): Generator<Row> {
  for (const half of ["held out", "tuning"] as const) {
    const [ours, bm25] = [momentRecall(ourRanker, half), momentRecall(bm25Ranker, half)];
    for (const [name, k] of [
      ["R@1", "at1"],
      ["R@3", "at3"],
    ] as const) {
      const target = { text: "4 points above", met: ours[k] >= bm25[k] + 4 };
      yield {
        name: `${name}, moments, ${half} reels`,
        value: ours[k],
        unit: "%",
        baseline: { name: "BM25", value: bm25[k] },
        target,
      };
    }
    const value = ours.fullNegatives;
    yield {
      name: `Negatives with a full match, ${half} reels`,
      value,
      unit: "%",
      target: { text: "at most 5%", met: value <= 5 },
    };
  }
  const rank = ourRanker(readLines("shotseek", "golden", "scenes.jsonl"));
  const english = readLines("shotseek", "golden", "queries.jsonl").filter(({ lang }) => lang === "en");
  for (const [k, least] of [
    [1, 22],
    [3, 25],
  ] as const) {
    const value = english.filter((query) =>
      rank(query.text)
        .slice(0, k)
        .some(({ id }) => query.acceptable_ids.includes(id)),
    ).length;
    yield { name: `R@${k}, ShotSeek's golden set, of 26`, value, target: { text: `${least}`, met: value >= least } };
  }
}

export default async function* (): AsyncGenerator<Row> {
  yield* withSubtitles("1 hour", 360);
  yield* withSubtitles("10 hours", 3600);
  yield* aDayOf("structured captions", structured(CHUNKS_A_DAY));
  for (const [scenes, chunks] of [
    [6, 60],
    [60, 60],
    [1, 10_000],
  ] as const) {
    const gt = chunksOf(structured(chunks));
    const run = Array.from({ length: scenes }, (_, at) => ({ name: `scene${at}`, gt, ref: gt, hyp: gt }));
    yield {
      name: `Search check, ${scenes} × ${chunks} chunks`,
      value: cpuMsOf(() => checkSearch(run), 1),
      unit: "ms",
    };
  }
  if (!existsSync(sharedData())) return;
  yield* aDayOf("prose", prose());
  yield* quality();
}
