import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Simulator, startSimulator } from "../../../src/simulator/simulator.ts";
import { commit, gitIn, repositoryWith } from "../../change/repository.ts";
import { FRAMES, folderWithVideos, GT_SERVER, readTree, review, SimulatorTarget } from "../../review/support.ts";
import { cli, describeTier, scratchFolder } from "../../support/harness.ts";
import { judgeReply } from "../../support/judge-reply.ts";
import { type ModelMock, startModelMock } from "../../support/model-mock.ts";
import { referenceRun, write } from "../../support/runs.ts";
import { eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import { rowOf } from "../support/reading.ts";
import { compareArgs, REWORDED, reportOf } from "../support/sample-runs.ts";
import type { Workbench } from "../support/workbench.ts";

// One reviewer's visit: each test goes on from the one before.
describeTier("a verdict that does not hold, in a real editor", EDITOR_PROGRAMS, function () {
  this.timeout(180_000);
  const servers: Record<string, Simulator> = {};
  const root = scratchFolder();
  let editor: RealEditor;
  let window: Workbench;
  let judge: ModelMock;
  let repository: string;
  let isJudgeBroken = true;

  /** Starts the server of this role, or replaces it on its port. */
  async function serve(role: string, env: Record<string, string>) {
    const port = servers[role] && Number(new URL(servers[role].url).port);
    await servers[role]?.stop();
    servers[role] = await startSimulator(env, { port });
    await servers[role].ready;
    return servers[role].url;
  }
  const settingsWith = (frames: number) => ({ "deploy/site/.env": `${FRAMES}=${frames}\n` });
  const report = (heading: string) => window.view(`h1:has-text("${heading}")`);
  const start = async (command: string) => {
    await window.command(`Caption Review: ${command}`);
    await window.confirm("Start");
  };
  const hypIsAsked = () => eventually(() => assert.notEqual(servers.hyp!.requests.length, 0));

  async function assertComment(heading: RegExp) {
    await window.page.evaluate(() => navigator.clipboard.writeText(""));
    await window.command("Caption Review: Copy PR Comment");
    await eventually(async () => {
      const comment = await window.page.evaluate(() => navigator.clipboard.readText());
      assert.match(comment.split("\n")[0]!, heading);
    });
  }

  async function assertMarks(heading: string, problems: string) {
    await window.page.locator(".statusbar-item", { hasText: `Captions: ${heading}` }).waitFor();
    await window.page.locator(`.statusbar-item[aria-label*="${problems}"]`).waitFor();
  }

  before(async () => {
    const files = { ...settingsWith(20), "deploy/other/.env": `${FRAMES}=8\n`, ".gitignore": "videos\n" };
    repository = folderWithVideos({ dock: 60 }, repositoryWith(files));
    gitIn(repository, "checkout", "-b", "fewer");
    commit(repository, settingsWith(19));
    judge = await startModelMock({ reply: ({ user }) => (isJudgeBroken ? { status: 400 } : judgeReply(user)) });
    const settings = {
      "captionReview.resultsRoot": root,
      "captionReview.judge.kind": "offline",
      "captionReview.judge.url": `${judge.url}/v1`,
      "captionReview.judge.model": "second",
      "captionReview.servers.groundTruth": [await serve("gt", GT_SERVER)],
      "captionReview.servers.ref": [await serve("ref", { [FRAMES]: "20" })],
      "captionReview.servers.hyp": [await serve("hyp", { [FRAMES]: "19" })],
    };
    editor = await startEditor({ settings, env: { DESC: "pr" } });
    window = await editor.open(repository);
  });
  after(() => Promise.all([editor?.stop(), judge?.close(), ...Object.values(servers).map(({ stop }) => stop())]));

  it("is stale once the base has moved and been merged", async () => {
    await window.command("Caption Review: Review a Profile");
    await window.pick("site");
    await window.confirm("Start");
    await report("Unchanged");
    await assertMarks("Unchanged", "No Problems");
    gitIn(repository, "checkout", "main");
    commit(repository, { "README.md": "News.\n" });
    gitIn(repository, "checkout", "fewer");
    gitIn(repository, "merge", "main", "--no-edit");
    await (await report("Stale, was unchanged")).getByText("The base, main, moved").waitFor();
    await assertMarks("Stale, was unchanged", "No Problems");
    await assertComment(/stale, was unchanged$/);
  });

  it("is the second review's, where two have one name", async () => {
    commit(repository, settingsWith(1));
    await serve("hyp", { [FRAMES]: "1" });
    await start("Review This Change");
    await report("Worse");
    await assertMarks("Worse", "Errors: 1");
    await assertComment(/worse$/);
    const { stdout } = await cli(["export", "--results-root", root], { cwd: repository, env: { DESC: "pr" } });
    assert.match(String(stdout), /^## Caption Review: worse/);
  });

  it("stays on its line through a noise floor, which is shared as one", async () => {
    await serve("hyp", { [FRAMES]: "20" });
    await start("Measure the Noise Floor");
    await (await report("Noise floor")).getByRole("button", { name: "Export HTML" }).waitFor();
    await assertComment(/noise floor$/);
    await assertMarks("Worse", "Errors: 1");
  });

  it("stays when a new review is cancelled at once", async () => {
    await serve("hyp", { [FRAMES]: "1", SIM_FAULT: "stall:0" });
    await start("Review This Change");
    await (await report("Reviewing")).getByRole("button", { name: "Cancel" }).click();
    await report("Stopped, 0 of 1 scene");
    await assertMarks("Worse", "Errors: 1");
  });

  it("says how far it got after a cancel, a reload and a lost server, until it is resumed", async () => {
    const stopped = async () => {
      const view = await report("Stopped, 1 of 2 scenes");
      await window.treeRow("stopped, 1 of 2 scenes").waitFor();
      return view;
    };
    const resume = async (fault: string) => {
      await serve("hyp", { [FRAMES]: "1", SIM_FAULT: fault });
      await (await stopped()).getByRole("button", { name: "Resume Run" }).click();
      await window.confirm("Start");
    };
    folderWithVideos({ gate: 6 }, repository);
    await window.command("View: Close All Editors");
    await window.showRuns();
    await window.treeRow(/worse/).click();
    await report("Worse");
    await serve("hyp", { [FRAMES]: "1", SIM_FAULT: "stall:0" });
    await window.command("Caption Review: Extend Run");
    await window.pick("Add scenes");
    await window.pick("gate");
    await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await window.confirm("Start");
    await hypIsAsked();
    await (await report("Reviewing")).getByRole("button", { name: "Cancel" }).click();
    await stopped();
    await assertComment(/stopped, 1 of 2 scenes$/);

    await resume("stall:0");
    await hypIsAsked();
    await window.reload();

    await resume("backend-dies:1");
    await (await stopped()).getByText("The run failed.").waitFor();
    await assertComment(/stopped, 1 of 2 scenes$/);

    await resume("");
    await report("Worse");
    await assertMarks("Worse", "Errors: 1");
  });

  it("keeps its scores when a judge answers 400, and its own judge's verdict when another is overruled", async () => {
    const { folder } = await reportOf([
      ...compareArgs(REWORDED),
      `--results-root=${root}`,
      "--desc=files",
      "--judge=offline",
    ]);
    await window.command("View: Close All Editors");
    await window.command("Notifications: Clear All Notifications");
    await window.treeRow(/^files/).click();
    const view = await window.view('.title:has-text("files")');
    const scores = await rowOf(view, "Scenes", "dock");
    const judgeAgain = async () => {
      await window.command("Caption Review: Judge Run");
      await window.pick("OpenAI, or the server");
    };
    await judgeAgain();
    await window.notification(/Every call failed.*400/).waitFor();
    await view.getByText("judged by the offline judge").waitFor();
    assert.deepEqual(await rowOf(view, "Scenes", "dock"), scores);

    isJudgeBroken = false;
    await judgeAgain();
    await view.getByText("judged by second").waitFor();
    const stored = () => ["verdict.json", "summary.md"].map((name) => readFileSync(join(folder, name), "utf8"));
    const before = stored();
    await window.command("Caption Review: Switch Judge");
    await window.pick("offline");
    await report("by a second judge");
    await view.getByRole("button", { name: "dock", exact: true }).click();
    await view.getByRole("button", { name: "Overrule: E1 gesture" }).click();
    await window.pick("E1 open the gate");
    await window.answer("Match “E1 gesture”", "He waves the gate open.");
    await view.locator(".item", { hasText: "E1 gesture" }).getByText("overruled").waitFor();
    assert.deepEqual(stored(), before);
  });

  it("leaves the tables of NVIDIA's scripts as they are after an overrule", async () => {
    const run = referenceRun({ chunks: 6 });
    write(run.file("summary.md"), "# By the scripts\n");
    write(run.scene("scene-00").summaryCsv, "judge,candidate\n");
    const own = readTree(run.path);
    await window.command("View: Close All Editors");
    await window.command("Caption Review: Open Results Folder");
    await window.answer("Open Results Folder", `${run.path}/`);
    const view = await window.view('.report:has-text("scene-00")');
    await view.getByRole("button", { name: "scene-00", exact: true }).click();
    await view
      .getByRole("button", { name: /^Overrule: / })
      .first()
      .click();
    await window.answer("Unmatch “", "Another one.");
    await view.getByText("overruled").first().waitFor();
    const now = readTree(run.path);
    assert.deepEqual(Object.fromEntries(Object.keys(own).map((name) => [name, now[name]])), own);
  });

  it("names the repeat whose figures a chunk shows", async () => {
    await review({ desc: "twice", resultsRoot: root, repeats: 2, target: new SimulatorTarget() });
    await window.command("View: Close All Editors");
    await window.treeRow(/^twice/).click();
    const view = await window.view('.title:has-text("twice")');
    await view.getByRole("button", { name: "dock", exact: true }).click();
    await view.getByText(/^Repeat 1: /).waitFor();
    await view.getByLabel("Repeat", { exact: true }).selectOption("2");
    await view.getByText(/^Repeat 2: /).waitFor();
    await view.getByText("(mean of 2 repeats: ").waitFor();
  });

  it("checks no folder's set-up when none is open", async () => {
    const empty = await editor.open("", { ew: "true" });
    await empty.command("Caption Review: Check Set-up");
    await empty.page.locator(".quick-input-widget", { hasText: "Set-up:" }).locator("input[type=text]").fill("git");
    await empty.pick("git");
    assert.match(await empty.confirm("OK"), /git: skip\s+No folder is open/);
  });
});
