import assert from "node:assert/strict";
import { join } from "node:path";
import { perform } from "../../src/core/lifecycle.ts";
import { prepareExplanation } from "../../src/explain/job.ts";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { startSimulator } from "../../src/simulator/simulator.ts";
import { writeFiles } from "../change/repository.ts";
import { poolOn } from "../pool/support.ts";
import { FRAMES, folderWithVideos, GT_SERVER, recordingJob, useOwnStore } from "../review/support.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";
import { ENV_FILE, envOf, explain, NOISY, pullRequest, reviewed, simulators } from "./support.ts";

const BASE = { [FRAMES]: 20, VLM_INPUT_WIDTH: 608, VLM_INPUT_HEIGHT: 320, VLM_MAX_MODEL_LEN: 32768, VLM_BATCH_SIZE: 8 };
const SCENES = { dock: 40, gate: 30 };
const guilty = ({ causes }) => causes.map(({ settings }) => settings);

describe("explain", function () {
  this.timeout(120_000);
  useOwnStore();

  it("names two guilty settings, worst first, with width and height as one, also when it is stopped midway", async () => {
    const edits = {
      [FRAMES]: 3,
      VLM_INPUT_WIDTH: 304,
      VLM_INPUT_HEIGHT: 160,
      VLM_MAX_MODEL_LEN: 16384,
      VLM_BATCH_SIZE: 4,
    };
    const cwd = pullRequest(BASE, edits, SCENES);
    const { folder, verdict } = await reviewed(cwd, simulators(NOISY));
    assert.equal(verdict, "worse");

    const first = simulators(NOISY);
    await assert.rejects(
      explain(
        { cwd, target: first },
        recordingJob((_, cancel) => first.starts.length === 4 && cancel()),
      ),
    );
    const second = simulators(NOISY);
    const found = await explain({ cwd, target: second });
    assert.deepEqual(guilty(found).sort(), [[FRAMES], ["VLM_INPUT_WIDTH", "VLM_INPUT_HEIGHT"]]);
    const [worst, other] = found.causes;
    assert.ok(worst!.share >= other!.share && Math.abs(worst!.share + other!.share - 1) < 1e-9);
    for (const { delta, interval } of found.causes)
      assert.ok(interval![0] < delta && delta < interval![1] && interval![1] < 0);
    assert.ok(
      second.starts.every(({ env }) => env[FRAMES] === "20"),
      "a finished trial is not captured again",
    );
    assert.deepEqual(found.settings.find(({ name }) => name === "VLM_BATCH_SIZE")?.finding, "clear");

    const third = simulators(NOISY);
    assert.deepEqual([await explain({ cwd, target: third }), third.starts], [found, []]);
    const comment = pullRequestComment((await openRun(new RunFolder(folder))).report);
    assert.match(comment.split("<details>")[0]!, /The loss comes from .*VLM_INPUT_WIDTH and VLM_INPUT_HEIGHT/);
    assert.notEqual((await openRun(new RunFolder(found.causes[0]!.folder!))).report.verdict, "unchanged");

    writeFiles(cwd, { [ENV_FILE]: envOf({ ...BASE, ...edits, VLM_BATCH_SIZE: 2 }) });
    await assert.rejects(explain({ cwd, target: third }), /no longer the one that run .* reviewed/);
  });

  it("names both settings of a loss that needs two, and goes on where one does not start alone", async () => {
    const cwd = pullRequest(
      { ...BASE, VLM_EAGER: 0, VLM_SPARE: 0 },
      { VLM_MAX_MODEL_LEN: 16384, VLM_BATCH_SIZE: 4, VLM_EAGER: 1, VLM_SPARE: 1 },
      SCENES,
    );
    const target = () =>
      simulators({}, (env) => ({
        ...(env.VLM_BATCH_SIZE === "4" && env.VLM_EAGER === "1" && { SIM_NOISE: "0.6" }),
        ...(env.VLM_SPARE === "1" && env.VLM_MAX_MODEL_LEN !== "16384" && { SIM_FAULT: "context-overflow" }),
      }));
    await reviewed(cwd, target());
    const job = recordingJob();
    const found = await explain({ cwd, target: target() }, job);
    assert.deepEqual([guilty(found), found.causes[0]?.kind], [[["VLM_BATCH_SIZE", "VLM_EAGER"]], "together"]);
    assert.match(job.warnings(), /VLM_SPARE could not be tried/);
  });

  it("shares the settings out among a pool, each worker with its own REF, and has a model judge them", async () => {
    const cwd = pullRequest(
      BASE,
      { [FRAMES]: 2, VLM_MAX_MODEL_LEN: 16384, VLM_BATCH_SIZE: 4, VLM_EAGER: 1 },
      { dock: 16 },
    );
    await reviewed(cwd, simulators());
    const mock = await startModelMock();
    const targets = [simulators(), simulators()];
    const spec = {
      cwd,
      resultsRoot: join(cwd, "results"),
      judge: "openai",
      judgeUrl: mock.url,
      judgeModel: "judge",
      worker: poolOn(targets),
    } as const;
    const { result } = await perform(prepareExplanation, spec, recordingJob()).finally(() => mock.close());
    assert.deepEqual(guilty(result), [[FRAMES]]);
    const edited = ({ env }) =>
      Object.keys({ ...BASE, VLM_EAGER: 0 }).filter((name) => env[name] !== BASE[name]?.toString()).length;
    for (const { starts } of targets) assert.deepEqual(starts.slice(0, 3).map(edited), [0, 1, 1]);
    assert.ok(mock.requests.length >= 16);
  });

  it("finds the setting that loses incidents and no score", async () => {
    const cwd = pullRequest(BASE, { VLM_MAX_MODEL_LEN: 16384, VLM_BATCH_SIZE: 4 }, SCENES, {
      "caption-review.yaml": "prompt: Does anyone fall? Answer yes or no.\n",
    });
    const target = () => simulators({}, (env) => (env.VLM_BATCH_SIZE === "4" ? { SIM_INCIDENT_RECALL: "0" } : {}));
    assert.equal((await reviewed(cwd, target())).verdict, "worse");
    const found = await explain({ cwd, target: target() });
    assert.deepEqual(
      [guilty(found), found.measure, found.causes[0]?.delta],
      [[["VLM_BATCH_SIZE"]], "incidents caught", -1],
    );
  });

  it("tries request fields apart on one running server, from the CLI", async () => {
    const [server, truth] = await Promise.all([startSimulator({}), startSimulator(GT_SERVER)]);
    try {
      const cwd = folderWithVideos({ dock: 30 });
      const run = (...args) => cli([...args, "--desc", "pr", "--judge", "offline", "--json"], { cwd });
      const sets = ["max_tokens=3000", "num_frames_per_second_or_fixed_frames_chunk=2"].flatMap((set) => [
        "--set",
        set,
      ]);
      await run("run", "--ref-url", server.url, "--hyp-url", server.url, "--gt-url", truth.url, ...sets);
      const before = server.requests.length;
      const plan = JSON.parse((await run("explain", "--plan")).stdout);
      assert.match(plan.lines.join("\n"), /Tries alone: max_tokens\n.*\nServer: .*\nFirst round: \d+ chunks, about/);
      assert.equal(server.requests.length, before);
      const { stdout, stderr } = await run("explain", "--yes");
      assert.deepEqual(guilty(JSON.parse(stdout || assert.fail(stderr))), [
        ["num_frames_per_second_or_fixed_frames_chunk"],
      ]);
    } finally {
      await Promise.all([server.stop(), truth.stop()]);
    }
  });

  it("captures nothing for a lone setting, and refuses a review that has no loss", async () => {
    const cwd = pullRequest(BASE, { [FRAMES]: 2 }, { dock: 30 });
    const { total } = await reviewed(cwd, simulators());
    const target = simulators();
    const found = await explain({ cwd, target });
    assert.deepEqual([guilty(found), target.starts], [[[FRAMES]], []]);
    assert.ok(Math.abs(found.causes[0]!.delta - total.delta.score!) < 1e-9);

    const harmless = pullRequest(BASE, { VLM_BATCH_SIZE: 4 }, { dock: 8 });
    await reviewed(harmless, simulators());
    await assert.rejects(explain({ cwd: harmless, target }), /no loss to explain/);
    await assert.rejects(explain({ cwd, target, resultsRoot: join(scratchFolder(), "none") }), /There are no runs/);
  });
});
