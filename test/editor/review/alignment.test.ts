import assert from "node:assert/strict";
import fc from "fast-check";
import type { Matching } from "../../../src/judge/judgement.ts";
import { alignItems } from "../../../webview/review/scene/alignment.ts";

const items = (...labels: string[]) => labels.map((label) => ({ label }));

describe("aligning REF's and HYP's items", () => {
  it("joins the arms by GT's item, whatever order each lists them in", () => {
    const rows = alignItems({
      ref: { truth: items("walks", "falls"), candidate: items("trips"), pairs: [[1, 0]] },
      hyp: { truth: items("falls", "walks"), candidate: items("sings", "strolls"), pairs: [[1, 1]] },
    });
    assert.deepEqual(
      rows.map(({ gt, ref, hyp }) => [gt?.label, ref?.outcome, hyp?.outcome, hyp?.item.label, hyp?.truth]),
      [
        ["walks", "missed", "matched", "strolls", 1],
        ["falls", "matched", "missed", "falls", 0],
        [undefined, undefined, "invented", "sings", undefined],
      ],
    );
  });

  it("shows every item of each arm exactly once, repeated labels included", () => {
    const list = fc.array(fc.record({ label: fc.constantFrom("a", "b", "c") }), { maxLength: 6 });
    const matching = fc.tuple(list, list, fc.nat(6)).map(([truth, candidate, count]): Matching => {
      const length = Math.min(truth.length, candidate.length, count);
      return { truth, candidate, pairs: Array.from({ length }, (_, index) => [index, length - 1 - index]) };
    });
    const property = fc.property(matching, matching, (ref, hyp) => {
      const rows = alignItems({ ref, hyp });
      for (const [arm, own] of [
        ["ref", ref],
        ["hyp", hyp],
      ] as const) {
        for (const side of ["truth", "candidate"] as const) {
          assert.deepEqual(rows.flatMap((row) => row[arm]?.[side] ?? []).sort(), [...own[side].keys()]);
        }
        assert.equal(rows.filter((row) => row[arm]?.outcome === "matched").length, own.pairs.length);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});
