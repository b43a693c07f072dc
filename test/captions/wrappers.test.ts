import assert from "node:assert/strict";
import fc from "fast-check";
import { findCollapse } from "../../src/captions/collapse.ts";
import { parseCaption } from "../../src/captions/parse.ts";
import { readContent } from "../../src/captions/reply/content.ts";
import { judgeOffline } from "../../src/judge/offline/judge-task.ts";
import { showCaption } from "../../src/judge/shown-caption.ts";
import { countsOf } from "../../src/score/chunk.ts";
import { cli, describeWithData, sharedData } from "../support/harness.ts";
import { captionOf } from "../support/runs.ts";
import { TIMED, type Told, UNTIMED } from "../support/wrappers.ts";

const WINDOW = { start: 60, end: 90 };
const WHO = ["A worker in an orange vest", "A woman in a blue jacket", "The driver", "A guard in a black coat"];
const WHAT = ["lifts a box", "climbs a ladder", "opens the door", "pushes 2 carts", "falls from the ladder", "sweeps"];
const sentence = fc.tuple(fc.constantFrom(...WHO), fc.constantFrom(...WHAT)).map((parts) => `${parts.join(" ")}.`);
const story = fc
  .array(fc.tuple(sentence, fc.integer({ min: 1, max: 5 })), { minLength: 1, maxLength: 4 })
  .map((told) => told.map(([text, length], at): Told => ({ text, start: 60 + 7 * at, end: 60 + 7 * at + length })));

const read = (raw: string) => readContent(parseCaption(raw, WINDOW).text, WINDOW);
function scores(gt: string, hyp: string) {
  const outcome = judgeOffline({ chunkId: 0, window: WINDOW, gt, ref: gt, hyp, context: "", repeat: 1 });
  assert.ok("judgement" in outcome);
  const { composite, entities, events } = outcome.judgement.hyp;
  return [composite, countsOf(entities), countsOf(events), findCollapse(parseCaption(hyp), parseCaption(gt))];
}

describe("the reader of replies", () => {
  it("finds the same sentences in every wrapper, with the times that it has", () => {
    fc.assert(
      fc.property(story, (told) => {
        for (const [name, wrap] of Object.entries({ ...UNTIMED, ...TIMED })) {
          assert.deepEqual(
            read(wrap(told)).sentences.map(({ text, time }) => [text.replace(/\.?$/, "."), time]),
            told.map(({ text, start, end }) => [text, name in TIMED ? { start, end } : null]),
            name,
          );
        }
      }),
      { seed: 15, numRuns: 60 },
    );
  });

  it("gives the same scores, and shows a model judge the same text, whatever wraps a caption or its truth", () => {
    fc.assert(
      fc.property(story, story, (truth, told) => {
        const [gt, hyp] = [UNTIMED.plain!(truth), UNTIMED.plain!(told)];
        for (const [name, wrap] of Object.entries({ ...UNTIMED, ...TIMED })) {
          assert.deepEqual(scores(gt, wrap(told)), scores(gt, hyp), name);
          // Times that the truth has are content, which a caption without any lacks.
          const sameContent = name in TIMED ? TIMED.YAML!(truth) : gt;
          assert.deepEqual(scores(wrap(truth), hyp).slice(0, 3), scores(sameContent, hyp).slice(0, 3), name);
          assert.deepEqual(showCaption(wrap(told), WINDOW, false), showCaption(hyp, WINDOW, false), name);
        }
        const timed = Object.values(TIMED).map((wrap) => scores(TIMED.YAML!(truth), wrap(told)));
        for (const other of timed) assert.deepEqual(other, timed[0]);
      }),
      { seed: 15, numRuns: 20 },
    );
  });

  it("does not pair events that both captions time, far apart", () => {
    const at = (start: number) => `<${start}><${start + 2}>A van reverses.`;
    assert.deepEqual(scores(at(61), at(63))[2], { tp: 1, fp: 0, fn: 0 });
    assert.deepEqual(scores(at(61), at(80))[2], { tp: 0, fp: 1, fn: 1 });
  });

  it("moves times that count from the chunk's start, and leaves other numbers in their sentence", () => {
    assert.deepEqual(read("[2-4 s] A van parks.").sentences, [{ text: "A van parks.", time: { start: 62, end: 64 } }]);
    assert.deepEqual(read("A worker falls at <64.5> near the rack.").sentences, [
      { text: "A worker falls near the rack.", time: { start: 64.5, end: 64.5 } },
    ]);
    for (const text of ["2 to 3 men (4) wait at 5 doors.", "No one is in aisle 7.", "A sign [1] reads 10-20."])
      assert.deepEqual(read(text), { sentences: [{ text, time: null }], answers: [] });
  });

  it("reads the six sections as JSON as it reads them as lines", () => {
    const lines = parseCaption(
      captionOf({
        entities: [
          ["E1", "person", "worker", "orange vest, cap"],
          ["E2", "vehicle", "forklift", "red"],
        ],
        events: [[1, 3, "E1 approach E2"]],
        interactions: [[3, "E1 contact E2"]],
        critical: [["collision", 3, "E1"]],
      }),
    );
    const json = parseCaption(
      JSON.stringify({
        scene: lines.scene,
        entities: lines.entities,
        timeline: [{ start: 1, end: 3, entity: "E1", verb: "approach", target: "E2" }],
        interactions: [{ time: 3, first: "E1", relation: "contact", second: "E2" }],
        criticalEvents: [{ type: "collision", time: 3, participants: ["E1"], description: "Seen beside the rack." }],
        uncertain: [],
      }),
    );
    assert.deepEqual(json, { ...lines, text: json.text, json: "whole" });
  });

  it("reads what broken JSON does say, and calls it cut off", () => {
    const caption = parseCaption('[{"start": 61, "caption": "A van parks."}, {"start": 70, "caption": "A man op');
    assert.equal(findCollapse(caption), "cut off");
    assert.equal(readContent(caption.text).sentences[0]?.text, "A van parks.");
    assert.equal(findCollapse(parseCaption('{"error": {"message": "Overloaded"}}')), "error text");
  });

  it("takes any text without failing", () => {
    const bits = fc.constantFrom(
      ...'{ } [ ] " : , <1> <a> </a> <| |> yes No . \n 0:01 - s start at | `'.split(" "),
      " ",
    );
    fc.assert(
      fc.property(fc.array(bits, { maxLength: 40 }), (parts) =>
        read(parts.join("")).sentences.every(({ text, time }) => text !== "" && (!time || time.start <= time.end)),
      ),
      { seed: 15, numRuns: 2000 },
    );
  });
});

describeWithData("wrappers from public reports", () => {
  const run = (name: string, args: string[]) =>
    cli([...args, "--judge", "offline", "--json"], { cwd: sharedData("field", name) }).then(({ stdout }) =>
      JSON.parse(String(stdout)),
    );
  const fullMatches = async (name: string, query: string) =>
    (await run(name, ["find", "--captions", "cap.txt", query])).hits
      .filter(({ match }: { match: string }) => match === "full")
      .map(({ startMs, endMs }: Record<string, number>) => [startMs! / 1000, endMs! / 1000]);

  for (const name of ["closing-stamp", "json-caption", "glued-events", "model-tokens"]) {
    it(`${name} is unchanged, with no problems`, async () => {
      const report = await run(name, ["compare", "--gt", "gt.txt", "--ref", "gt.txt", "--hyp", "hyp.txt"]);
      assert.deepEqual([report.verdict, report.total.hyp.combined, report.problems], ["unchanged", 1, []]);
    });
  }

  it("finds events at the times that stand in the text", async () => {
    assert.deepEqual((await fullMatches("inline-times", "a forklift reverses")).sort(), [
      [108, 112],
      [41, 46],
    ]);
    assert.deepEqual(await fullMatches("inline-times", "the second time a forklift reverses"), [[108, 112]]);
  });

  it("does not find what a field denies", async () => {
    assert.deepEqual(await fullMatches("denied-field", "the first time there is a fire"), [[30, 40]]);
  });

  it("grades a chart's answer inside tags", async () => {
    const files = ["--data", "data", "--responses", "gen-ref.json", "--hyp-responses", "gen-hyp.json"];
    const { stdout } = await cli(["charxiv", "grade", ...files, "--judge", "offline"], {
      cwd: sharedData("field", "charxiv-tags"),
    });
    assert.match(String(stdout), /Reasoning +12 +100\.00 +100\.00/);
  });
});
