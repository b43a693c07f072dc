import assert from "node:assert/strict";
import { checkSearch } from "../../src/search/check.ts";
import { captionOf, lossy, randomScript, seeded } from "../support/runs.ts";
import { chunksOf } from "./footage.ts";

const TOLD = ["A man opens the gate.", "A dog chases a ball.", "A truck hits a pole.", "A woman rides a bicycle."];
const yard = { name: "yard", gt: chunksOf(TOLD), ref: chunksOf(TOLD), hyp: chunksOf(TOLD.with(2, "Nothing happens.")) };

describe("the search check", () => {
  it("lists the queries from GT that HYP lost", () => {
    assert.deepEqual(checkSearch([yard]), {
      queriesFrom: "ground truth",
      queries: 4,
      recall: { ref: { at1: 1, at3: 1 }, hyp: { at1: 0.75, at3: 0.75 } },
      lost: [{ scene: "yard", text: "A truck hits a pole.", startMs: 20_000 }],
    });
  });

  it("takes the user's queries, answered by their times or by GT", () => {
    const own = [
      { text: "a vehicle crashes" },
      { text: "cycling", scene: "yard", start: 32, end: 35 },
      { text: "a whale" },
      { text: "a dog", scene: "elsewhere" },
    ];
    const check = checkSearch([yard], own)!;
    assert.deepEqual(
      [check.queriesFrom, check.queries, check.recall.ref.at1, check.lost.map(({ text }) => text)],
      ["user", 2, 1, ["a vehicle crashes"]],
    );
  });

  it("finds GT's own structured events, and fewer in captions that lose them", () => {
    const random = seeded(1);
    const scripts = Array.from({ length: 60 }, (_, at) => randomScript(random, at * 10));
    const gt = chunksOf(scripts.map(captionOf));
    const { recall, lost } = checkSearch([
      { name: "dock", gt, ref: gt, hyp: chunksOf(scripts.map((script) => captionOf(lossy(script, random, 0.8)))) },
    ])!;
    assert.deepEqual(recall.ref, { at1: 1, at3: 1 });
    assert.ok(recall.hyp.at3 < 0.9 && lost.length > 0);
  });

  it("has nothing to say of footage without events", () => {
    const still = chunksOf(["An empty yard."]);
    assert.equal(checkSearch([{ name: "yard", gt: still, ref: still, hyp: still }]), null);
  });
});
