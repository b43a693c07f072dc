import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { loadAction } from "../../src/commands/actions.ts";
import { reviewCalls } from "../../src/editor/review/engine-calls.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { reviewerNotes, storedVerdict } from "../../src/results/records.ts";
import { findRun, withRunLock } from "../../src/results/run-folder.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import { commit, gitIn, repositoryWith, writeFiles } from "../change/repository.ts";
import { compared, REWORDED } from "../editor/support/sample-runs.ts";
import {
  FRAMES,
  faulty,
  folderWithVideos,
  onSimulator,
  recordingJob,
  review,
  SimulatorTarget,
  usual,
} from "../review/support.ts";
import { cli, quietJob, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";

const act = async (command, spec) => (await loadAction(command))(spec, quietJob());
const target = () => new SimulatorTarget();

/** The heading as each surface gives it. */
async function headings(folder: string) {
  const comment = (await act("export", { folder })).text();
  const html = (await act("export", { folder, format: "html" })).text();
  const table = await act("table", { folder });
  return new Set(
    [
      /^## Caption Review: (.*)/.exec(comment)![1],
      /^## Caption Review: (.*)/.exec(await reviewCalls.pullRequestComment({ folder }))![1],
      /<title>Caption Review: (.*)</.exec(html)![1],
      /^## Verdict: (.*)/.exec(readFileSync(join(folder, "summary.md"), "utf8"))![1],
      (await reviewCalls.overview({ folder })).outline!.heading,
      table.value.heading,
      table.text().slice(0, table.value.heading.length),
    ].map((heading) => heading.toLowerCase()),
  );
}

describe("a pass", () => {
  const env = (batch: number, frames = 20) => `${FRAMES}=${frames}\nVLM_BATCH_SIZE=${batch}\n`;
  let cwd: string;
  let folder: string;
  let resultsRoot: string;
  const listed = async () =>
    (await reviewCalls.surveyRuns({ root: resultsRoot, folders: [], watched: [], workspaces: [cwd], trusted: true }))
      .runs;
  before(async () => {
    cwd = repositoryWith({ "p/a/.env": env(4), "p/b/.env": env(4), ".gitignore": "videos\n" });
    gitIn(cwd, "checkout", "-b", "batch");
    commit(cwd, { "p/a/.env": env(8) });
    folderWithVideos({ dock: 30, gate: 30 }, cwd);
    resultsRoot = scratchFolder();
    ({ folder } = await review({ cwd, resultsRoot, set: [], desc: "pr", target: target() }));
  });
  afterEach(() => gitIn(cwd, "checkout", "--", "."));

  it("holds while the change is the same, and is listed with its branch", async () => {
    assert.deepEqual(await headings(folder), new Set(["unchanged"]));
    assert.deepEqual(
      (await listed()).map(({ change, stale }) => [change?.branch, stale]),
      [["batch", []]],
    );
  });

  it("is stale on every surface once a reviewed file is edited, and passes no gate", async () => {
    writeFiles(cwd, { "p/a/.env": env(8, 4) });
    assert.deepEqual(await headings(folder), new Set(["stale, was unchanged"]));
    const { exitCode, stdout } = await cli(["table", "--results-root", resultsRoot, "--fail-on", "worse", "--json"]);
    const { verdict, measured, groups, checklist } = JSON.parse(String(stdout));
    assert.deepEqual(
      [exitCode, verdict, groups[0].verdict, measured],
      [2, "inconclusive", "inconclusive", "unchanged"],
    );
    assert.equal(checklist[0].met, false);
    assert.deepEqual((await listed())[0]?.stale, ["p/a/.env changed after the run."]);
  });

  it("is stale once a profile that it never read is edited", async () => {
    writeFiles(cwd, { "p/b/.env": env(4, 1) });
    assert.deepEqual((await act("table", { folder })).value.stale, ["p/b/.env changed after the run."]);
  });

  it("stays on its line when a later review is cancelled at once", async () => {
    const job = recordingJob((event, cancel) => event.type === "run" && cancel());
    await assert.rejects(review({ cwd, resultsRoot, set: [], target: target() }, job));
    const runs = (await listed()).map((run) => run.folder);
    const { lines } = (await reviewCalls.pendingChange({ folder: cwd, runs }))!;
    assert.deepEqual([runs.length, lines[0]?.review?.run.folder], [2, folder]);
  });

  it("is stale once the base has moved and been merged, also after a resume, and not before", async () => {
    await act("run", onSimulator({ resume: folder, target: target() }));
    gitIn(cwd, "checkout", "main");
    commit(cwd, { "README.md": "News.\n" });
    gitIn(cwd, "checkout", "batch");
    assert.deepEqual((await act("table", { folder })).value.stale, []);
    await listed();
    gitIn(cwd, "merge", "main", "--no-edit");
    assert.match((await listed()).find((run) => run.folder === folder)!.stale.join(), /^The base, main, moved/);
    assert.deepEqual(await headings(folder), new Set(["stale, was unchanged"]));
  });
});

describe("the run that a command means", () => {
  it("is the latest review under its name, never a later noise floor, and the first stays in reach", async () => {
    const cwd = folderWithVideos({ dock: 2 });
    const resultsRoot = join(cwd, "results");
    await review({ cwd, desc: "pr", target: target() });
    await review({ cwd, desc: "pr", target: target(), set: [`${FRAMES}=1`] });
    const noise = await review({ cwd, desc: "pr", target: target(), noiseFloor: true });
    await review({ cwd, desc: "pr-7", target: target() });
    const meant = (desc?: string) => findRun({ resultsRoot, desc }).name;
    assert.deepEqual(["pr", "pr-1", "pr-2", "pr-3", "pr-7"].map(meant), ["pr-2", "pr", "pr-2", "pr-3", "pr-7"]);
    assert.deepEqual(await headings(noise.folder), new Set(["noise floor"]));
    assert.equal(meant(), "pr-7");

    const linked = async (more) => (await review({ cwd, target: target(), ...more })).noise?.name;
    assert.deepEqual([await linked({}), await linked({ rtviContainer: "another" })], [noise.name, undefined]);
  });
});

describe("a run that did not finish", () => {
  it("says how far it got, with no summary of its earlier verdict, until it is resumed", async () => {
    const cwd = folderWithVideos();
    const { folder } = await review({ cwd, scenes: ["dock"], target: target() });
    const job = recordingJob(
      (event, cancel) => event.type === "step" && event.message === "Captioning REF" && cancel(),
    );
    await assert.rejects(
      (await loadAction("run"))(onSimulator({ resume: folder, scenes: ["gate"], target: target() }), job),
    );
    assert.equal(existsSync(join(folder, "summary.md")), false);
    assert.deepEqual(await headings(folder), new Set(["stopped, 1 of 2 scenes"]));
    await act("run", onSimulator({ resume: folder, target: target() }));
    assert.equal((await act("table", { folder })).value.status, "finished");
  });

  it("gives the cause when the server was lost", async () => {
    const cwd = folderWithVideos();
    await assert.rejects(review({ cwd, desc: "pr", target: faulty("backend-dies:1", "ref") }));
    const { heading, caveat, failure } = (await act("table", { folder: join(cwd, "results/pr") })).value;
    assert.equal(heading, "Stopped, 0 of 2 scenes");
    assert.ok(caveat.includes(failure) && caveat.includes("--resume pr"), caveat);
  });

  it("is called captured when that was all that was asked, until it is judged", async () => {
    const { folder } = (await act("capture", usual({ target: target() }))).value;
    assert.deepEqual(await headings(folder), new Set(["captured, not judged"]));
    const status = async (command, scenes?: string[]) =>
      (await act(command, { folder, scenes, judge: "offline" })).value.status;
    assert.deepEqual([await status("judge", ["dock"]), await status("table")], ["finished", "captured"]);
    assert.deepEqual([await status("judge", ["gate"]), await status("table")], ["finished", "finished"]);
  });
});

describe("a run that is added to", () => {
  it("offers the scenes that it lacks, takes a video from elsewhere, and gives each repeat's own figures", async () => {
    const [cwd, elsewhere] = [folderWithVideos(), scratchFolder()];
    const { folder } = await review({ cwd, scenes: ["dock"], target: target() });
    assert.deepEqual(
      (await reviewCalls.scenesToAdd({ folder })).map(({ name }) => name),
      ["gate"],
    );
    writeFiles(elsewhere, { "yard.mp4": scriptedVideo({ seconds: 10, seed: "yard" }) });
    await act("run", onSimulator({ resume: folder, addVideo: [join(elsewhere, "yard.mp4")], target: target() }));
    const { scenes } = (await act("run", onSimulator({ resume: folder, repeats: 2, target: target() }))).value;
    assert.deepEqual(
      scenes.map(({ name }) => name),
      ["dock", "yard"],
    );

    const { chunks } = JSON.parse(
      /id="embedded-run">(.*)<\/script>/.exec((await act("export", { folder, format: "html" })).text())![1]!,
    );
    assert.equal(chunks.length, 8);
    const pairs = scenes[0].perChunk.map(({ id }) =>
      chunks.filter((chunk) => chunk.scene === "dock" && chunk.id === id).map(({ hyp }) => hyp.score),
    );
    assert.ok(pairs.some(([first, second]) => first !== second));
    for (const [index, [first, second]] of pairs.entries())
      assert.ok(Math.abs((first + second) / 2 - scenes[0].perChunk[index].hyp.score) < 0.02);
  });
});

describe("a reviewer's work on a run", () => {
  const overrule = { scene: "dock", chunk: 1, truth: 1, candidate: 1, note: "He waves it open." };

  it("keeps its scores and fails when a new judge refuses every call", async () => {
    const { folder, total } = await compared(REWORDED);
    const mock = await startModelMock({ reply: () => ({ status: 400 }) });
    const judging = act("judge", { folder, judge: "openai", judgeUrl: `${mock.url}/v1`, judgeModel: "m" });
    await assert.rejects(judging, /Every call failed.*400/).finally(() => mock.close());
    assert.deepEqual(JSON.parse(JSON.stringify((await act("table", { folder })).value.total)), total);
  });

  it("leaves the run's verdict and summary to its own judge when a second one is overruled", async () => {
    const { folder } = await compared(REWORDED);
    const mock = await startModelMock();
    await act("judge", { folder, judge: "openai", judgeUrl: `${mock.url}/v1`, judgeModel: "m" }).finally(() =>
      mock.close(),
    );
    const stored = () => [storedVerdict.read(new RunFolder(folder)), readFileSync(join(folder, "summary.md"), "utf8")];
    const before = stored();
    const { heading, total } = (await act("overrule", { folder, ...overrule, storedJudge: "offline" })).value;
    assert.deepEqual([heading, total.delta.eventF1], ["Inconclusive by a second judge", 0]);
    assert.deepEqual(stored(), before);
  });

  it("stores a note while a job holds the run, names its items, and withdraws it", async () => {
    const { folder, total } = await compared(REWORDED);
    const run = new RunFolder(folder);
    await withRunLock(run, () =>
      Promise.all([
        act("overrule", { folder, ...overrule }),
        act("accept", { folder, scene: "dock", chunk: 0, note: "Seen." }),
      ]),
    );
    assert.match((await act("table", { folder })).text(), /“E1 gesture” and .*“E1 open the gate”/);
    const { value } = await act("overrule", { folder, scene: "dock", chunk: 1, withdraw: true });
    assert.deepEqual(
      [value.total.delta.score, reviewerNotes.read(run)?.map(({ kind }) => kind)],
      [total.delta.score, ["accept"]],
    );
    await assert.rejects(act("overrule", { folder, scene: "dock", chunk: 1, withdraw: true }), /no such decision/);
  });

  it("opens after its baseline has moved, and is deleted only while no job holds it", async () => {
    const [{ folder }, base] = await Promise.all([compared(REWORDED), compared(REWORDED)]);
    renameSync(base.folder, `${base.folder}-moved`);
    const { outline } = await reviewCalls.overview({ folder, baseline: base.folder });
    assert.match(outline!.problems.at(-1)!.message, /^The baseline is left out\. "Compare with a Baseline" names/);
    await withRunLock(new RunFolder(folder), () =>
      assert.rejects(reviewCalls.deleteRun({ folder }), /A job is writing/),
    );
    await reviewCalls.deleteRun({ folder });
    assert.equal(existsSync(folder), false);
    await assert.rejects(reviewCalls.deleteRun({ folder: scratchFolder() }), /no run/);
  });
});
