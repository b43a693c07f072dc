import assert from "node:assert/strict";
import { createOfflineJudge } from "../../../src/judge/offline/offline-judge.ts";
import { agreement, judged } from "../../support/agreement.ts";
import { clipCaptions, rankAgreement } from "../../support/clip-cc.ts";
import { both, type Edit, inSentences, replace } from "../../support/edits.ts";
import { describeWithData } from "../../support/harness.ts";
import { compareCaptions } from "../../support/simulated.ts";

const CLIPS = 100;

async function verdictOn(edit: Edit, model = "llava-onevision", clips = CLIPS) {
  const [gt, ref] = ["gt", model].map((name) => clipCaptions(name).slice(0, clips)) as [string[], string[]];
  return (await compareCaptions({ gt, ref, hyp: ref.map(edit) }, createOfflineJudge())).verdict;
}

describeWithData("the offline judge on real captions", () => {
  it("agrees with people's ratings on the tuning half", async () => {
    assert.ok((await agreement("activitynet-fact", "precision", "tuning")) >= 0.46);
    assert.ok((await agreement("youcook2-fact", "precision", "tuning")) >= 0.6);
    assert.ok((await agreement("thumb-mscoco", "combined", "tuning")) >= 0.3);
  });

  it("ranks models like the leaderboard", async () => assert.ok((await rankAgreement(50)) >= 0.9));

  it("scores a caption 1 against itself", async () => {
    for (const text of clipCaptions("gt").slice(0, 50)) assert.equal((await judged(text, text)).combined, 1, text);
  });

  it("calls the loss of every third sentence worse", async () => {
    assert.equal(await verdictOn(inSentences((all) => all.filter((_, at) => at % 3 !== 2))), "worse");
  });

  it("calls a wordy model worse with half of each caption deleted, though it then claims less that is wrong", async () => {
    const firstHalf = inSentences((all) => all.slice(0, Math.ceil(all.length / 2)));
    assert.equal(await verdictOn(firstHalf, "minicpm-v"), "worse");
  });

  it("calls a story that is told backwards worse", async () => {
    assert.equal(await verdictOn(inSentences((all) => all.toReversed())), "worse");
  });

  it("calls nine for two worse in a model whose scores are too low to show it", async () => {
    assert.equal(await verdictOn(replace(/\b(?:two|three|four)\b/gi, "nine"), "minicpm-v", 199), "worse");
  });

  it("does not call other words for the same story worse", async () => {
    const reworded = both(replace(/\bthen\b/g, "subsequently"), replace(/\btwo\b/g, "2"));
    assert.equal(await verdictOn(reworded), "unchanged");
  });

  it("does not call repeated sentences an improvement", async () => {
    assert.match(await verdictOn(inSentences((all) => [...all, ...all])), /^(unchanged|inconclusive|worse)$/);
  });
});
