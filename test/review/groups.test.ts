import assert from "node:assert/strict";
import { join } from "node:path";
import { perform } from "../../src/core/lifecycle.ts";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { recordDecision } from "../../src/review/decisions.ts";
import { prepareReview } from "../../src/review/jobs.ts";
import { type Files, repositoryWith } from "../change/repository.ts";
import { AGENT, edited, PROFILES, SMALL_BLUEPRINT } from "../change/small-blueprint.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli } from "../support/harness.ts";
import {
  FRAMES,
  folderWithVideos,
  GT_SERVER,
  recordingJob,
  review,
  SimulatorTarget,
  useOwnStore,
  usual,
} from "./support.ts";

const profile = (name: string, frames: number, batch = 4) => ({
  [`p/${name}/.env`]: `${FRAMES}=${frames}\nVLM_BATCH_SIZE=${batch}\n`,
});

/** Profile `a` gets a harmless change, and `b` a harmful one. */
function twoProfiles(scenes = { dock: 30, gate: 30 }) {
  const cwd = repositoryWith(
    { ...profile("a", 20), ...profile("b", 20) },
    { ...profile("a", 20, 8), ...profile("b", 1) },
  );
  return { cwd: folderWithVideos(scenes, cwd), set: [] };
}
const blueprintWith = (edits: Files) => ({
  cwd: folderWithVideos({ dock: 2 }, repositoryWith(SMALL_BLUEPRINT, edits)),
  set: [],
});

describe("a change that reaches several profiles and clients", () => {
  useOwnStore();
  const serve = useSimulators();

  it("gets the least favourable verdict, whichever group is shown, with ground truth made once", async () => {
    const gt = await serve(GT_SERVER);
    const report = await review({ ...twoProfiles(), target: new SimulatorTarget(), gtUrl: gt.url });
    assert.deepEqual(
      report.groups.map(({ name, verdict }) => [name, verdict]),
      [
        ["a", "unchanged"],
        ["b", "worse"],
      ],
    );
    assert.deepEqual(
      [report.verdict, report.group, report.total.hyp.frames?.mean, gt.requests.length],
      ["worse", 2, 1, 2],
    );
    assert.match(pullRequestComment(report), /2 different changes, of which 1 is worse.*Group 1 \(a\)\. Unchanged/s);
    const run = new RunFolder(report.folder);
    const first = (await openRun(run, { group: 1 })).report;
    assert.deepEqual([first.verdict, first.total.hyp.frames?.mean], ["worse", 20]);
    await assert.rejects(openRun(run, { group: 3 }), /no group 3/);

    await recordDecision(run, { kind: "accept", scene: "dock", chunk: 0, note: "Seen." });
    const notes = async (group: number) => (await openRun(run, { group })).report.reviewerNotes.length;
    assert.deepEqual([await notes(1), await notes(2)], [0, 1]);
  });

  it("names in the verdict what --profile leaves out", async () => {
    const { verdict, headline } = await review({ ...twoProfiles(), target: new SimulatorTarget(), profile: ["a"] });
    assert.equal(verdict, "unchanged");
    assert.match(headline, /Left out: b\.$/);
  });

  it("goes on when one group's server fails, cannot pass, and resumes only that group", async () => {
    const options = { ...twoProfiles({ dock: 2, gate: 2 }), desc: "pr" };
    const failing = new SimulatorTarget((_, start) => (start === 2 ? { SIM_FAULT: "out-of-memory" } : {}));
    const report = await review({ ...options, target: failing });
    assert.deepEqual(
      [report.verdict, report.groups.map(({ delta }) => delta), failing.starts.length],
      ["inconclusive", [0, null], 3],
    );
    assert.match(report.reasons.join(), /Group 2: The capture is incomplete.*HYP/);
    const gate = await cli(["table", "--fail-on", "worse", "--results-root", join(options.cwd, "results")]);
    assert.deepEqual([gate.exitCode, /No chunk of group 2/.test(String(gate.stderr))], [2, true]);

    const target = new SimulatorTarget();
    const resumed = await review({ ...options, target, resume: "pr" });
    assert.deepEqual([resumed.groups.map(({ delta }) => delta !== null), target.starts.length], [[true, true], 2]);
  });

  it("lets clients of one server share its starts, and plans what it then does", async () => {
    const edits = {
      ...edited(`${PROFILES.lvs}/overrides.env`, "20000", "30000"),
      ...edited(AGENT, "per_chunk: 20", "per_chunk: 2"),
    };
    const target = new SimulatorTarget();
    const { plan, result } = await perform(prepareReview, usual({ ...blueprintWith(edits), target }), recordingJob());
    assert.deepEqual([plan.groups.length, plan.starts, target.starts.length, result!.groups.length], [2, 2, 2, 2]);
    assert.match(plan.lines.join("\n"), /Group 2: dev-profile-lvs, lvs_video_understanding: .*1 pair, 2 server starts/);
  });
});

describe("what was not tested", () => {
  useOwnStore();
  const serve = useSimulators();

  it("blocks a pass even where the captions differ, until the reviewer attests it on the same captions", async () => {
    const [gt, ref, hyp] = await Promise.all([
      serve(GT_SERVER),
      serve(),
      serve({ VLM_INPUT_WIDTH: "532", VLM_INPUT_HEIGHT: "280" }),
    ]);
    const options = {
      cwd: folderWithVideos({ dock: 60 }),
      set: ["VLM_BATCH_SIZE=8"],
      gtUrl: gt.url,
      refUrl: ref.url,
      hypUrl: hyp.url,
      desc: "pr",
    };
    const job = recordingJob();
    const unseen = await review(options, job);
    assert.notEqual(unseen.total.delta.combined, 0);
    assert.match(
      `${unseen.verdict}: ${unseen.reasons}`,
      /^inconclusive: VLM_BATCH_SIZE was not seen.*--attest VLM_BATCH_SIZE/,
    );
    assert.match(job.warnings(), /message bus/);
    const requests = hyp.requests.length;
    const attested = await review({ ...options, resume: "pr", attest: ["VLM_BATCH_SIZE"] });
    assert.match(`${attested.verdict}: ${attested.reasons}`, /^unchanged: .*reviewer vouches.*VLM_BATCH_SIZE/);
    assert.equal(hyp.requests.length, requests);
  });

  it("blocks a pass beside a change that is reviewed", async () => {
    const script = (value: number) => ({ "up.sh": `#!/bin/sh\nexport RTVI_VLM_MAX_MODEL_LEN=${value}\n` });
    const cwd = repositoryWith({ ...profile("a", 20), ...script(20000) }, { ...profile("a", 20, 8), ...script(900) });
    const report = await review({ cwd: folderWithVideos({ dock: 2 }, cwd), set: [], target: new SimulatorTarget() });
    assert.match(`${report.verdict}: ${report.reasons}`, /^inconclusive: up\.sh:2 was not tested.*--attest up\.sh:2/);
  });
});
