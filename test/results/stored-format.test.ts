import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openRun } from "../../src/report/open-run.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { runsOfKind, statusOf } from "../../src/results/run-folder.ts";
import { repositoryWith, writeFiles } from "../change/repository.ts";
import { readTree } from "../review/support.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";

// Stored from the simulator by release 0.1.0. Never make it again: every later release must open it as it is.
const FIXTURE = join(projectRoot, "test/fixtures/format-1");

describe("a run stored in format version 1", () => {
  it("opens whole", async () => {
    const { report, chunkDetail } = await openRun(new RunFolder(FIXTURE));
    const { verdict, problems, repeats, total, change, reviewerNotes, search, charts, simulated } = report;
    assert.deepEqual([verdict, problems, repeats, total.chunks, simulated], ["inconclusive", [], 2, 5, true]);
    assert.equal(total.delta.combined?.toFixed(3), "-0.437");
    assert.equal(total.timeSaved?.toFixed(3), "0.467");
    assert.deepEqual(
      change?.settings.map(({ name, status }) => [name, status]),
      [["CHOOSE_FSELECT", "applied"]],
    );
    assert.deepEqual(
      reviewerNotes.map(({ kind }) => kind),
      ["overrule", "accept"],
    );
    assert.deepEqual([search?.queriesFrom, charts?.subsets.length], ["ground truth", 2]);
    assert.match(chunkDetail("aisle", 4, 2).lostEvents[0]!.explanation, /fall.*It saw 3 frames \(41.7, 45.0, 48.3\)/);
  });

  it("keeps its chart check, and can be searched, wherever it is moved", async () => {
    const root = scratchFolder();
    cpSync(FIXTURE, join(root, "moved"), { recursive: true });
    const json = async (...args: string[]) =>
      JSON.parse((await cli([...args, "--results-root", root, "--desc", "moved", "--json"])).stdout);
    const { charts } = await json("table");
    assert.deepEqual([charts.subsets.length, charts.folder], [2, join(root, "moved", "charxiv")]);
    assert.equal((await json("charxiv", "report")).subsets.length, 2);
    assert.equal((await json("find", "the supervisor falls", "--arm", "ref")).hits[0].match, "full");
  });
});

// The per-user store that release 0.1.0 left when it was killed after the first of two pairs, and then made an index.
describe("a store in format version 1", () => {
  function setUp() {
    const [home, cwd] = [scratchFolder(), repositoryWith({})];
    cpSync(join(projectRoot, "test/fixtures/format-1-store"), home, { recursive: true });
    const video = (seed: string) => `simulated-timeline:{"seconds":20,"seed":"${seed}"}\n`;
    writeFiles(cwd, {
      "videos/dock.mp4": video("dock"),
      "videos/gate.mp4": video("gate"),
      ".git/caption-review-demo": "",
    });
    const env = { CAPTION_REVIEW_HOME: home, RTVI_CONTAINER: "rtvi_vlm-dev" };
    const json = async (...args: string[]) => {
      const { stdout, stderr, exitCode } = await cli([...args, "--json"], { cwd, env });
      assert.equal(exitCode, 0, String(stderr));
      return JSON.parse(String(stdout));
    };
    const statuses = () =>
      runsOfKind({ resultsRoot: join(home, "results") }, "review", "index")
        .map(({ run, manifest }) => `${run.name} ${statusOf(run, manifest)}`)
        .sort();
    return { home, json, statuses };
  }
  const CHANGE = ["--judge", "offline", "--set", "VLM_INPUT_WIDTH=448", "--set", "VLM_INPUT_HEIGHT=224"];

  it("is read without being rewritten", async () => {
    const { home, json, statuses } = setUp();
    const before = readTree(join(home, "results"));
    assert.deepEqual(statuses(), ["indexed finished", "stopped stopped"]);
    const plan = await json("run", "--plan", ...CHANGE);
    assert.match(plan.warnings.join(), /keep it with --resume stopped/);
    assert.deepEqual(
      plan.scenes.map(({ gt }) => gt),
      ["the store", "the store"],
    );
    assert.ok((await json("find", "a worker", "--video", "videos/dock.mp4")).hits.length > 0);
    assert.deepEqual(readTree(join(home, "results")), before);
  });

  it("keeps its stopped run stopped when its tables are written", async () => {
    const { json } = setUp();
    await json("table", "--desc", "stopped");
    assert.equal((await json("table", "--desc", "stopped")).heading, "Stopped, 1 of 2 scenes");
  });

  it("has its stopped run finished with the pair that it holds, also after a kill during the first write", async () => {
    const { home, json, statuses } = setUp();
    const pair = () => readTree(join(home, "results/stopped/captions/dock"));
    const before = pair();
    writeFileSync(join(home, "results/stopped/.1234.tmp"), '{"formatVersion": 2, "ki');
    const report = await json("run", "--resume", "stopped", ...CHANGE);
    assert.deepEqual([report.name, report.total.chunks, report.pendingScenes], ["stopped", 4, []]);
    assert.deepEqual([pair(), statuses()], [before, ["indexed finished", "stopped finished"]]);
  });
});

describe("runs of release 0.1.0 whose replies are now read in another way", () => {
  const open = async (name: string) => (await openRun(new RunFolder(`${FIXTURE}-wrapped/${name}`))).report;

  it("keep the scores of a record in JSON that was judged as prose", async () => {
    const { combined, criticalEventF1, interactionF1 } = (await open("record-in-json")).total.hyp;
    assert.deepEqual([combined?.toFixed(4), criticalEventF1, interactionF1], ["0.1017", 0, 0]);
  });

  it("keep the scores of answers that were judged, and show the yes that was lost", async () => {
    const { total, oneArmCriticalEvents } = await open("answers");
    assert.deepEqual(
      [total.hyp.combined, oneArmCriticalEvents.map(({ chunk, arm }) => [chunk, arm])],
      [1, [[1, "ref"]]],
    );
  });
});

// Stored from the simulator. Never make them again: every later release must open them as they are.
describe("runs stored in format version 2", () => {
  const open = async (name: string) =>
    (await openRun(new RunFolder(join(projectRoot, "test/fixtures/format-2", name)))).report;

  it("open with their scores and the tries of two rounds", async () => {
    const { total, incidents, footage, problems } = await open("captions");
    assert.deepEqual([total.delta.score?.toFixed(3), footage?.rounds, problems], ["-0.329", 2, []]);
    assert.deepEqual(incidents[0]?.shifted, { tries: 7, ref: 7, hyp: 3, both: 3 });
  });

  it("open as the sample that they are", async () => {
    const { verdict, total, footage, problems } = await open("answers");
    assert.deepEqual(
      [verdict, total.chunks, footage?.seconds, footage?.ofSeconds, problems],
      ["worse", 120, 1200, 2000, []],
    );
  });
});
