import assert from "node:assert/strict";
import fc from "fast-check";
import { parseCaptionFile } from "../../src/captions/file.ts";
import { segmentsOf, subtitlesOf } from "../../src/search/footage.ts";
import { search } from "../../src/search/search.ts";
import { buildIndex } from "../../src/search/search-index.ts";
import { chunksOf, full, indexOf } from "./footage.ts";

type Cue = [start: number, end: number, text: string];

function indexWith(captions: string[], cues: Cue[]) {
  const subtitles = cues.map(([start, end, text]) => ({ startMs: start * 1000, endMs: end * 1000, text }));
  return buildIndex([{ name: "yard", video: null, segments: segmentsOf(chunksOf(captions)), subtitles }]);
}

describe("searching dialogue", () => {
  const index = indexWith(
    ["A forklift stands in a yard.", "A woman waves. A truck parks.", "Smoke rises.", "A worker falls."],
    [
      [2, 4, "If a worker falls, the forklift must stop at once."],
      [7, 9.5, "Could you call the"],
      [10.5, 12, "site manager?"],
      [15, 17, "Don’t park there!"],
      [24, 25, "Evacuate!"],
      [25.5, 27, "I said evacuate."],
      [33, 36, "Wait before you enter, it can't be safe."],
      [70, 72, "All clear in the café."],
      [90, 92, "Two pallets."],
    ],
  );
  const cases: Record<string, string[]> = {
    '"call the site manager"': ["7-12"],
    "call the manager": ["7-12"],
    "someone asks for a manager": ["10.5-12"],
    '"all clear"': ["70-72"],
    'find "all clear"': ["70-72"],
    "nobody speaks": [],
    "the word pallets": ["90-92"],
    "the last time someone speaks": ["90-92"],
    '"the cafe"': ["70-72"],
    '"café two pallets"': [],
    "three pallets": [],
    evacuate: ["24-25", "25.5-27"],
    "someone says evacuate": ["24-25", "25.5-27"],
    "the second time somebody shouts evacuate": ["25.5-27"],
    "someone tells everyone to evacuate": ["24-25", "25.5-27"],
    "Don't park there": ["15-17"],
    "do not park there": ["15-17"],
    "a woman says dont park there": ["15-17"],
    "someone tells him not to park there": ["15-17"],
    "Don't touch that": [],
    "wait before you enter": ["33-36"],
    "someone says wait before you enter": ["33-36"],
    "it cannot be safe": ["33-36"],
    "someone says evacuate before the worker falls": ["25.5-27", "24-25"],
    "someone says evacuate after the worker falls": [],
    '"evacuate" while smoke rises': ["24-25", "25.5-27"],
    '"site manager" "park there"': ["10.5-17"],
    '"site manager" "all clear"': [],
    '"all clear" or "park there"': ["15-17", "70-72"],
    'nobody says "evacuate"': ["0-20", "30-40"],
    "what happens after someone says all clear": ["72-82"],
  };
  for (const [query, expected] of Object.entries(cases))
    it(query, () => assert.deepEqual(full(index, query), expected));

  it("gives the cues as evidence, and the captions that they fall in", () => {
    const [across, outside] = ['"call the site manager"', "all clear"].map((query) => search(index, query).hits[0]!);
    assert.deepEqual(across!.evidence, [{ kind: "dialogue", text: "Could you call the site manager?" }]);
    assert.deepEqual([across!.segmentIds, outside!.segmentIds, outside!.keyMs], [["0", "1"], [], 71_000]);
  });

  it("never calls a word missing above a line that has it", () => {
    const [hit] = search(index, "evacuate the hospital").hits;
    assert.deepEqual([hit!.missing, hit!.evidence[0]!.text], [["hospital"], "Evacuate!"]);
    assert.deepEqual(search(index, "a dog says evacuate").hits[0]!.missing, ["dog"]);
  });

  it("ranks a passing mention below what is seen, and neither counts it nor anchors on it", () => {
    assert.deepEqual(full(index, "a worker falls"), ["30-40", "2-4"]);
    assert.deepEqual(full(index, "the first time a worker falls"), ["30-40"]);
    assert.deepEqual(full(index, "right before a worker falls"), ["20-30"]);
  });

  it("follows a transcript across its chunks", () =>
    assert.deepEqual(full(indexOf("A yard. | please call the", "A yard. | site manager"), '"call the site"'), [
      "0-20",
    ]));

  it("finds any run of words at the times of its cues, however they are cut", () => {
    const lengths = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 8 });
    const property = fc.property(lengths, fc.nat(), fc.nat(), (lengths, a, b) => {
      const cueOf = lengths.flatMap((length, cue) => Array<number>(length).fill(cue));
      const words = cueOf.map((_, at) => `w${at}`);
      const cues = lengths.map(
        (_, cue): Cue => [3 * cue, 3 * cue + 2, words.filter((_, at) => cueOf[at] === cue).join(" ")],
      );
      const [from, to] = [a % words.length, b % words.length].sort((x, y) => x - y) as [number, number];
      const found = full(indexWith(["A yard."], cues), `"${words.slice(from, to + 1).join(" ")}"`);
      assert.deepEqual(found, [`${3 * cueOf[from]!}-${3 * cueOf[to]! + 2}`]);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe("rolling subtitles", () => {
  const spoken = (...cues: [string, string, string][]) => {
    const text = cues.map(([from, to, lines]) => `00:${from} --> 00:${to}\n${lines}\n`).join("\n");
    return subtitlesOf(parseCaptionFile(text, "a.vtt")).map(
      ({ startMs, endMs, text }) => `${startMs}-${endMs} ${text}`,
    );
  };

  it("give each line once, when it is said", () =>
    assert.deepEqual(
      spoken(
        ["01.000", "01.990", "one"],
        ["01.990", "02.000", "one"],
        ["02.000", "03.000", "one\ntwo"],
        ["03.000", "04.000", "one\ntwo\nthree"],
      ),
      ["1000-2000 one", "2000-3000 two", "3000-4000 three"],
    ));

  it("are not a line that is said twice", () =>
    assert.deepEqual(spoken(["01.000", "02.000", "Stop!"], ["02.000", "03.000", "Stop!"]), [
      "1000-2000 Stop!",
      "2000-3000 Stop!",
    ]));
});
