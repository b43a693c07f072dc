import assert from "node:assert/strict";
import { readLines } from "../support/agreement.ts";
import { cli, describeWithData, sharedData } from "../support/harness.ts";
import { bm25Ranker, momentRecall, ourRanker } from "../support/moments.ts";

describeWithData("searching with other people's queries", () => {
  it("beats BM25 by 4 points on the tuning half, and seldom answers a negative in full", () => {
    const [ours, bm25] = [momentRecall(ourRanker, "tuning"), momentRecall(bm25Ranker, "tuning")];
    assert.ok(
      ours.at1 >= bm25.at1 + 4 && ours.at3 >= bm25.at3 + 4 && ours.fullNegatives <= 5,
      JSON.stringify({ ours, bm25 }),
    );
  });

  it("answers ShotSeek's golden set, which the rules were written beside, and notes the Chinese queries", async () => {
    const [scenes, queries] = ["scenes", "queries"].map((name) => sharedData("shotseek", "golden", `${name}.jsonl`));
    const { stdout } = await cli(["find", "--scenes", scenes!, "--queries", queries!, "--json"]);
    const { results, recall, negatives } = JSON.parse(stdout as string);
    assert.ok(Math.round(recall.at1 * recall.queries) >= 22 && Math.round(recall.at3 * recall.queries) >= 25);
    assert.deepEqual(negatives, { queries: 5, fullMatches: 0 });
    for (const [at, { lang }] of readLines("shotseek", "golden", "queries.jsonl").entries()) {
      assert.equal(/English/.test(results[at].notes[0] ?? ""), lang !== "en");
    }
  });
});
