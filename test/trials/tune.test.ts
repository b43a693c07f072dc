import assert from "node:assert/strict";
import { pendingChange } from "../../src/editor/review/engine/pending-change.ts";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { FRAMES, recordingJob, useOwnStore } from "../review/support.ts";
import { cli } from "../support/harness.ts";
import { pullRequest, reviewed, simulators, tune } from "./support.ts";

const BASE = { [FRAMES]: 40, VLM_BATCH_SIZE: 8 };
const FIELD = "num_frames_per_second_or_fixed_frames_chunk";
const paced = (extra?) => simulators({ SIM_CHUNK_MS: "6" }, extra);
const states = ({ candidates }) =>
  Object.fromEntries(candidates.map(({ settings, state }) => [Object.values(settings).join(), state]));

describe("tune", function () {
  this.timeout(120_000);
  useOwnStore();

  it("drops a loser, shares servers, and reviews the winner on footage that did not choose it, also when stopped midway", async () => {
    const cwd = pullRequest(BASE, { VLM_BATCH_SIZE: 4 }, { dock: 90, gate: 80 });
    const earlier = await reviewed(cwd, simulators(), { scenes: ["gate"] });
    const options = { cwd, try: [`${FIELD}=2,20,100`], desc: "sweep" };
    const stopped = recordingJob(
      (event, cancel) => event.type === "step" && event.message.includes("=100") && cancel(),
    );
    await assert.rejects(tune({ ...options, target: paced() }, stopped));

    const target = paced();
    const result = await tune({ cwd, resume: "sweep", target });
    assert.deepEqual([result.name, result.best?.settings], ["sweep", { [FIELD]: "20" }]);
    assert.deepEqual(states(result), { 2: "loses", 20: "passes", 100: "not reviewed" });
    const saved = result.candidates.map(({ timeSaved }) => timeSaved!);
    assert.deepEqual(
      saved,
      saved.toSorted((a, b) => b - a),
    );
    const [ref, candidates, ...later] = target.starts;
    assert.deepEqual([ref!.env.VLM_BATCH_SIZE, candidates!.env.VLM_BATCH_SIZE], ["8", "4"]);
    assert.equal(candidates!.env.VLLM_ENABLE_PREFIX_CACHING, "false");
    const asked = (frames) => candidates!.simulator.requests.filter((request) => request[FIELD] === frames).length;
    assert.ok(asked(2) < asked(100) && later.length >= 2, "what was captured before the stop is kept");

    const chunksOf = async (folder) =>
      (await openRun(new RunFolder(folder))).report.scenes.flatMap(({ name, perChunk }) =>
        perChunk.flatMap(({ id }) => (id % 8 === 4 ? [] : `${name} ${id}`)),
      );
    const [tried, confirmed] = [await chunksOf(result.candidates[0]!.folder), await chunksOf(result.best!.folder)];
    assert.ok(tried.length > 20 && confirmed.length > 60);
    assert.deepEqual(
      confirmed.filter((chunk) => tried.includes(chunk)),
      [],
      "only incidents are in both",
    );
    assert.equal(
      (await openRun(new RunFolder(result.candidates[2]!.folder!))).report.verdict,
      "inconclusive",
      "a trial cannot pass",
    );

    assert.match(
      pullRequestComment((await openRun(new RunFolder(earlier.folder))).report),
      /The cheapest candidate that passes is/,
    );
    const exported = await cli(["export", "--desc", "sweep", "--results-root", `${cwd}/results`], { cwd });
    assert.match(
      exported.stdout,
      /^## Caption Review: tuning\n\nThe cheapest candidate that passes.*\| 20 \| .*% \| .* \| passes/s,
    );
  });

  it("says so when nothing passes, and when only the base revision's values do", async () => {
    const cwd = pullRequest(BASE, { [FRAMES]: 5 }, { dock: 30 });
    const failing = paced((env) => (env[FRAMES] === "3" ? { SIM_FAULT: "context-overflow" } : {}));
    const none = await tune({ cwd, try: [`${FRAMES}=1,2,3`], target: failing });
    assert.deepEqual([none.best, none.headline], [null, "None of the 3 candidates passes."]);
    assert.deepEqual(states(none), { 1: "loses", 2: "loses", 3: "did not run" });
    assert.equal(failing.starts.length, 4);

    const kept = await tune({ cwd, try: [`${FRAMES}=1,40`], target: paced() });
    assert.deepEqual([kept.best?.settings, kept.best?.state], [{ [FRAMES]: "40" }, "base"]);
    assert.match(kept.headline, /No cheaper candidate passes/);
  });

  it("does not let a candidate that undoes a harmful line pass for the change that has it", async () => {
    const cwd = pullRequest(BASE, { [FRAMES]: 1, VLM_BATCH_SIZE: 4 }, { dock: 8 });
    const { best } = await tune({ cwd, try: [`${FRAMES}=40`], target: simulators() });
    const { report } = await openRun(new RunFolder(best!.folder!));
    assert.equal(report.verdict, "unchanged");
    assert.match(pullRequestComment(report).split("<details>")[0]!, /candidate of a tuning.*says nothing of the value/);
    const { lines } = (await pendingChange(cwd, undefined, [best!.folder!]))!;
    assert.deepEqual(
      lines.map(({ review }) => review),
      [null, null],
    );
  });

  it("refuses before any capture what would have no effect, and asks consent for any candidate that needs it", async () => {
    const cwd = pullRequest(BASE, {}, { dock: 6 }, { "caption-review.yaml": `request: {${FIELD}: 10}` });
    const target = paced();
    await assert.rejects(
      tune({ cwd, try: [`${FRAMES}=5,10`], target }),
      /would not be applied: Both arms' requests set/,
    );
    await assert.rejects(
      tune({ cwd, try: ["VLM_BATCH_SIZE=4,$(id)"], target }),
      /needs your consent: VLM_BATCH_SIZE holds shell syntax/,
    );
    await assert.rejects(
      tune({ cwd, try: ["VLM_BATCH_SIZE=8"], target }),
      /base revision's settings with every candidate/,
    );
    assert.deepEqual(target.starts, []);
  });
});
