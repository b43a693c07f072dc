import assert from "node:assert/strict";
import fc from "fast-check";
import { mergeCaptions } from "../../src/captions/merge.ts";
import { pairChunks } from "../../src/captions/pairing.ts";
import { parseCaption } from "../../src/captions/parse.ts";
import { readContent } from "../../src/captions/reply/content.ts";
import { captionOf, type Script } from "../support/runs.ts";

const cut = (seconds: number, length: number, overlap = 0) =>
  Array.from({ length: Math.ceil((seconds - overlap) / (length - overlap)) }, (_, id) => {
    const start = id * (length - overlap);
    return { id, window: { start, end: Math.min(seconds, start + length) }, text: `Van ${id} parks.` };
  });
const halves = (...texts: string[]) =>
  mergeCaptions(texts.map((text, id) => ({ id, window: { start: 20 + 5 * id, end: 25 + 5 * id }, text })));

describe("arms with different chunk lengths", () => {
  it("are joined into windows that cover the footage once, with every chunk in one of them", () => {
    const length = fc.constantFrom(2, 2.5, 4, 5, 10, 15, 20, 30);
    fc.assert(
      fc.property(fc.integer({ min: 61, max: 400 }), length, length, (seconds, a, b) => {
        const files = { gt: cut(seconds, a), ref: cut(seconds, a), hyp: cut(seconds, b) };
        fc.pre(Math.abs(a - b) > 0.5);
        const { chunks, gaps } = pairChunks(files);
        assert.deepEqual(gaps, []);
        assert.deepEqual(
          chunks.map(({ window }) => window!.end),
          [...chunks.slice(1).map(({ window }) => window!.start), seconds],
        );
        for (const arm of ["ref", "hyp"] as const)
          assert.deepEqual(
            chunks.flatMap((chunk) => chunk[arm].parts),
            files[arm],
          );
      }),
      { seed: 15 },
    );
  });

  it("may differ in their overlap alone", () => {
    const { chunks, gaps } = pairChunks({ gt: cut(80, 10), ref: cut(80, 10), hyp: cut(80, 10, 2) });
    assert.deepEqual([chunks.map(({ hyp }) => hyp.parts?.length), gaps], [[5, 5], []]);
  });

  it("show a missing or doubled chunk, or an early end, as a gap", () => {
    const [gt, whole] = [cut(40, 10), cut(40, 5)];
    for (const hyp of [
      whole.toSpliced(3, 1),
      whole.toSpliced(2, 1),
      whole.slice(0, 5),
      [...whole, { ...whole[3]!, text: "Other." }],
    ]) {
      const { chunks, gaps } = pairChunks({ gt, ref: gt, hyp });
      assert.ok(gaps.length > 0 && chunks.length < 4);
      assert.ok(chunks.every((chunk) => chunk.hyp.parts?.length === 2));
    }
  });

  it("have each thing and what runs across a cut told once", () => {
    const worker = (id: string, attributes: string): Script["entities"][0] => [id, "person", "worker", attributes];
    const merged = parseCaption(
      halves(
        captionOf({
          entities: [worker("E1", "cap")],
          events: [[22, 24.8, "E1 walk"]],
          interactions: [],
          critical: [["fall", 24, "E1"]],
        }),
        captionOf({
          entities: [worker("E1", "blue coat"), worker("E2", "cap, vest")],
          events: [
            [25, 27, "E2 walk"],
            [28, 29, "E1 hand_to E2"],
          ],
          interactions: [[28, "E1 hand_off E2"]],
          critical: [["fall", 25, "E2"]],
        }),
      ),
    );
    assert.deepEqual(
      merged.entities.map(({ id, attributes }) => `${id} ${attributes}`),
      ["E1 cap,vest", "E2 blue coat"],
    );
    assert.deepEqual(merged.events, [
      { time: { start: 22, end: 27 }, actor: "E1", verb: "walk", target: "" },
      { time: { start: 28, end: 29 }, actor: "E2", verb: "hand_to", target: "E1" },
    ]);
    assert.deepEqual(
      [merged.interactions[0]?.participants, merged.criticalEvents.length, merged.unreadable],
      [["E2", "E1"], 1, []],
    );
  });

  it("keep the times of prose, each counted from its own chunk", () => {
    assert.deepEqual(
      readContent(halves("<1><2>A van parks.", '{"time": 3, "text": "A man waves."}', "A dog sits.")).sentences,
      [
        { text: "A dog sits.", time: null },
        { text: "A van parks.", time: { start: 21, end: 22 } },
        { text: "A man waves.", time: { start: 28, end: 28 } },
      ],
    );
  });
});
