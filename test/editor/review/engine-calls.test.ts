import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { Engine } from "../../../src/editor/engine.ts";
import { serveView } from "../../../src/editor/handlers.ts";
import { reviewCalls } from "../../../src/editor/review/engine-calls.ts";
import { storePath } from "../../../src/platform/locations.ts";
import { connect } from "../../../src/platform/rpc.ts";
import { RunFolder } from "../../../src/results/layout.ts";
import { updateManifest } from "../../../src/results/manifest.ts";
import { withRunLock } from "../../../src/results/run-folder.ts";
import { DEMO_ENV_FILE } from "../../../src/review/demo/repository.ts";
import { startSimulator } from "../../../src/simulator/simulator.ts";
import { gitIn } from "../../change/repository.ts";
import { blueprintPullRequest } from "../../container/blueprint.ts";
import { GT_SERVER } from "../../review/support.ts";
import { describeWithData, projectRoot, scratchFolder } from "../../support/harness.ts";
import { filesUnder, referenceRun, write } from "../../support/runs.ts";
import { eventually } from "../support/browser.ts";
import { compared, REWORDED, reportOf } from "../support/sample-runs.ts";

const survey = (root: string, more = {}) =>
  reviewCalls.surveyRuns({ root, folders: [], watched: [], workspaces: [], ...more });

describe("the editor's reader of runs", () => {
  it("serves a summary without its chunks, and changes no file", async () => {
    const { path: folder } = referenceRun({ scenes: 2, chunks: 5 });
    const files = () => filesUnder(folder).map((path) => [path, statSync(path).mtimeMs]);
    const before = files();
    const { outline } = await reviewCalls.overview({ folder });
    assert.equal(outline?.total.chunks, 10);
    assert.doesNotMatch(JSON.stringify(outline), /perChunk/);
    const details = await reviewCalls.chunkDetails({ folder, scene: "scene-01", ids: [4, 99], repeat: 1 });
    assert.deepEqual(
      details.map(({ id }) => id),
      [4],
    );
    assert.deepEqual(files(), before);
  });

  it("notices a judge file that goes away deep inside a run", async () => {
    const run = referenceRun({ chunks: 5 });
    const stamp = async () => (await survey(dirname(run.path), { watched: [run.path] })).runs[0]?.stamp;
    const before = await stamp();
    assert.equal((await reviewCalls.overview({ folder: run.path })).outline?.total.chunks, 5);
    rmSync(join(run.scene("scene-00").referenceJudgeFolder("claude-opus-4-8"), "chunk_002.json"));
    assert.notEqual(await stamp(), before);
    assert.equal((await reviewCalls.overview({ folder: run.path })).outline?.total.chunks, 4);
  });

  it("shows a decision in its chunk, also when the view asks for the chunk before the summary", async () => {
    const { folder } = await compared(REWORDED);
    const notes = async () =>
      (await reviewCalls.chunkDetail({ folder, scene: "dock", id: 1, repeat: 1 })).reviewerNotes;
    assert.equal((await notes()).length, 0);
    await reviewCalls.recordDecision({ folder, decision: { kind: "accept", scene: "dock", chunk: 1, note: "Seen." } });
    assert.equal((await notes())[0]?.note, "Seen.");
  });

  it("lists a run's stored verdict only while it is the latest word", async () => {
    const { folder, verdict } = await compared(REWORDED);
    const [run, entry] = [new RunFolder(folder), async () => (await survey(dirname(folder))).runs[0]!];
    assert.equal((await entry()).result?.verdict, verdict);
    await withRunLock(run, async () => {
      assert.equal((await entry()).status, "running");
      updateManifest(run, { repeats: 2, status: "running" });
    });
    await eventually(async () => assert.deepEqual([(await entry()).status, (await entry()).result], ["stopped", null]));
  });

  it("lists a run that cannot be read, with the cause, beside the others", async () => {
    const root = dirname(referenceRun({ chunks: 1 }).path);
    write(join(root, "newer/run.json"), '{"formatVersion": 99}');
    const problems = Object.fromEntries((await survey(root)).runs.map(({ name, problem }) => [name, problem]));
    assert.equal(problems.run, null);
    assert.match(problems.newer!, /format version 99/);
  });

  describeWithData("on a change to two profiles", () => {
    it("gives no verdict to the line of a profile that was left out", async () => {
      const cwd = await blueprintPullRequest("unrelated");
      for (const name of ["lvs", "search"]) {
        appendFileSync(
          join(cwd, `deploy/docker/developer-profiles/dev-profile-${name}/overrides.env`),
          "RTVI_VLM_INPUT_WIDTH=448\n",
        );
      }
      const servers = await Promise.all([
        startSimulator(GT_SERVER),
        startSimulator(),
        startSimulator({ VLM_INPUT_WIDTH: "448" }),
      ]);
      const urls = ["gt", "ref", "hyp"].map((role, index) => `--${role}-url=${servers[index]!.url}`);
      const args = [
        "run",
        "cam1",
        "--base=base",
        "--profile=dev-profile-lvs",
        "--judge=offline",
        "--results-root",
        scratchFolder(),
      ];
      const { folder } = await reportOf([...args, ...urls], { cwd }).finally(() =>
        Promise.all(servers.map(({ stop }) => stop())),
      );
      const { lines } = (await reviewCalls.pendingChange({ folder: cwd, base: "base", runs: [folder] }))!;
      assert.deepEqual(
        lines.map(({ file, review }) => [basename(dirname(file)), review && [review.run.folder, review.run.stale]]),
        [
          ["dev-profile-lvs", [folder, []]],
          ["dev-profile-search", null],
        ],
      );
    });
  });

  describe("on a reviewed change", () => {
    let folder: string;
    let repository: string;
    const reviewOfLine = async (runs = [folder]) =>
      (await reviewCalls.pendingChange({ folder: repository, runs }))?.lines[0]?.review?.run ?? null;
    before(async () => {
      const report = await reportOf(["demo", "--no-open", "--results-root", scratchFolder()]);
      [folder, repository] = [report.folder, report.change!.repository!];
    });

    it("gives the changed line its verdict, stale while the config differs", async () => {
      assert.deepEqual([(await reviewOfLine())?.result?.verdict, (await reviewOfLine())?.stale], ["worse", []]);
      const file = join(repository, DEMO_ENV_FILE);
      const reviewed = readFileSync(file);
      appendFileSync(file, "NVDS_FSELECT_STATIC_FRAME_COUNT=6\n");
      assert.deepEqual((await reviewOfLine())?.stale, [`${DEMO_ENV_FILE} changed after the run.`]);
      writeFileSync(file, reviewed);
      assert.deepEqual((await reviewOfLine())?.stale, []);
    });

    it("does not lend the verdict of a run that also had --set", async () => {
      const args = ["run", "dock", "--judge=offline", "--set=VLM_INPUT_WIDTH=532", "--results-root", scratchFolder()];
      assert.equal(await reviewOfLine([(await reportOf(args, { cwd: repository })).folder]), null);
    });

    it("hands the CLI's request to open a run only to the window that has its repository", async () => {
      const request = write(storePath("open-request"), folder);
      assert.equal((await survey(scratchFolder(), { workspaces: [scratchFolder()] })).requested, null);
      assert.equal((await survey(scratchFolder(), { workspaces: [repository] })).requested, folder);
      assert.equal(existsSync(request), false);
    });

    it("does not lend the verdict to another branch's change", async () => {
      gitIn(repository, "checkout", "smaller-frames");
      assert.equal(await reviewOfLine(), null);
    });
  });
});

describe("messages from a view", () => {
  const handlers = { double: { input: z.number(), handle: (value) => 2 * value } };

  it("are answered only when they name a call and pass its schema", async () => {
    const wire = new EventEmitter();
    const end = (from, to) => ({
      post: (data) => wire.emit(to, JSON.parse(JSON.stringify(data))),
      on: (receive) => wire.on(from, receive),
    });
    serveView(handlers, end("host", "view"));
    const host = connect({}, end("view", "host"));
    const replies = [];
    wire.on("view", (reply) => replies.push(reply));
    for (const junk of [null, "double", { t: "q", i: "1", m: "double", a: 4 }, { t: "q", m: "double", a: [4] }]) {
      wire.emit("host", junk);
    }
    assert.equal(await host.$call("double", 4), 8);
    assert.equal(replies.length, 1);
    await assert.rejects(host.$call("double", "4"), /expected number/);
    await assert.rejects(host.$call("constructor", 4), /not found/);
  });
});

describe("the engine's process", () => {
  it("passes on errors, fails the calls that its end cuts short, and starts again", async () => {
    const engine = new Engine(join(projectRoot, "dist/engine-process.js"), () => {});
    const folder = scratchFolder();
    try {
      const cutShort = engine.call("runsInFolder", { folder });
      engine.dispose();
      await assert.rejects(cutShort, /The reader of runs stopped/);
      assert.deepEqual(await engine.call("runsInFolder", { folder }), []);
      await assert.rejects(engine.call("overview", { folder }), /^Error: There is no run at .* moved or deleted\.$/);
    } finally {
      engine.dispose();
    }
  });
});
