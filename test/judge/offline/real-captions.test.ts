import assert from "node:assert/strict";
import { join } from "node:path";
import { agreement, judged } from "../../support/agreement.ts";
import { clipCaptions, rankAgreement } from "../../support/clip-cc.ts";
import { cli, describeWithData, scratchFolder } from "../../support/harness.ts";
import { captionFileOf, write } from "../../support/runs.ts";

const CLIPS = 100;

async function verdictOn(change: (sentences: string[]) => string[]) {
  const [folder, ref] = [scratchFolder(), clipCaptions("llava-onevision").slice(0, CLIPS)];
  const files = {
    gt: clipCaptions("gt").slice(0, CLIPS),
    ref,
    hyp: ref.map((text) => change(text.split(/(?<=\.)\s+/)).join(" ")),
  };
  const flags = Object.entries(files).flatMap(([name, captions]) => {
    write(join(folder, name), captionFileOf(captions));
    return [`--${name}`, join(folder, name)];
  });
  return JSON.parse((await cli(["compare", ...flags, "--judge", "offline", "--json"])).stdout as string).verdict;
}

describeWithData("the offline judge on real captions", () => {
  it("agrees with people's ratings", async () => {
    assert.ok((await agreement("activitynet-fact", "precision", "tuning")) >= 0.46);
    assert.ok((await agreement("youcook2-fact", "precision", "tuning")) >= 0.6);
    assert.ok((await agreement("thumb-mscoco", "combined", "tuning")) >= 0.3);
  });

  it("ranks models like the leaderboard", async () => assert.ok((await rankAgreement(50)) >= 0.9));

  it("scores a caption 1 against itself", async () => {
    for (const text of clipCaptions("gt").slice(0, 50)) assert.equal((await judged(text, text)).combined, 1, text);
  });

  it("calls the loss of every third sentence worse", async () => {
    assert.equal(await verdictOn((sentences) => sentences.filter((_, at) => at % 3 !== 2)), "worse");
  });

  it("does not call repeated sentences an improvement", async () => {
    assert.match(await verdictOn((sentences) => [...sentences, ...sentences]), /^(unchanged|inconclusive|worse)$/);
  });
});
