import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryWith } from "../../change/repository.ts";
import { cli, describeTier, describeWithData, scratchFolder, sharedData } from "../../support/harness.ts";
import { judgeReply } from "../../support/judge-reply.ts";
import { type ModelMock, startModelMock } from "../../support/model-mock.ts";
import { eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import { rowOf, showsChunk, videoIsAt } from "../support/reading.ts";
import { compareArgs, REWORDED, reportOf, scriptAt } from "../support/sample-runs.ts";
import type { Workbench } from "../support/workbench.ts";

describeTier("the commands in a real editor", EDITOR_PROGRAMS, function () {
  this.timeout(180_000);
  let editor: RealEditor;
  let window: Workbench;
  let mock: ModelMock;
  let root: string;
  let repository: string;
  /** The judge answers only while this is settled. */
  let gate = Promise.resolve();
  const holdJudge = () => {
    let release = () => {};
    gate = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  };
  const compare = (name: string, more: string[] = []) =>
    reportOf([...compareArgs(REWORDED), `--results-root=${root}`, `--desc=${name}`, "--judge=offline", ...more]);
  const open = async (name: string) => {
    await window.showRuns();
    await window.treeRow(name).click();
    return window.view(`.report .title:has-text("${name}")`);
  };

  before(async () => {
    mock = await startModelMock({ reply: ({ user }) => gate.then(() => judgeReply(user)) });
    root = scratchFolder();
    repository = repositoryWith({ "README.md": "No settings here.\n" });
    const judge = { "captionReview.judge.kind": "offline", "captionReview.judge.url": `${mock.url}/v1` };
    editor = await startEditor({
      settings: { ...judge, "captionReview.judge.model": "second", "captionReview.resultsRoot": root },
    });
    window = await editor.open(repository);
  });
  afterEach(() => window.command("View: Close All Editors"));
  after(() => Promise.all([editor?.stop(), mock?.close()]));

  it("offer the demo first, and name the setting to mend when a review cannot start", async () => {
    await window.showRuns();
    await window.page.getByRole("button", { name: "Run the Demo" }).waitFor();
    await window.command("Caption Review: Measure the Noise Floor");
    await window.notification(/There are no videos in .*captionReview\.videos/).waitFor();
    await window.command("Notifications: Clear All Notifications");
  });

  it("open the manual, and follow a link in it", async () => {
    await window.command("Caption Review: Open the Manual");
    await (await window.view("h1#your-first-review")).getByRole("link", { name: "Troubleshooting" }).click();
    await window.view("h1#troubleshooting");
  });

  it("keep a link in a folder's name out of a notification", async () => {
    const folder = join(scratchFolder(), "[go](command:workbench.action.quit)");
    mkdirSync(folder);
    await window.command("Caption Review: Open Results Folder");
    await window.answer("Open Results Folder", `${folder}/`);
    const message = window.notification("holds no run").locator(".notification-list-item-message");
    assert.match(await message.innerText(), /command:workbench.action.quit/);
    assert.equal(await message.locator("a").count(), 0);
    await window.command("Notifications: Clear All Notifications");
  });

  it("show a run from a terminal as it goes on", async () => {
    const release = holdJudge();
    const running = cli([...compareArgs(REWORDED), `--results-root=${root}`, "--desc=live", ...mock.judgeArgs]);
    try {
      await window.treeRow(/live.*running/).click();
      await window.view('h1:has-text("Reviewing")');
    } finally {
      release();
    }
    assert.equal((await running).exitCode, 0);
    await window.view('.basis:has-text("judged by mock-judge")');
    await window.treeRow(/live.*inconclusive/).waitFor();
  });

  it("store an overrule with its note, and score again", async () => {
    await compare("reworded");
    const view = await open("reworded");
    const before = await rowOf(view, "Scenes", "dock");
    await view.getByRole("button", { name: "dock", exact: true }).click();
    await view.getByRole("button", { name: "Overrule: E1 gesture" }).click();
    await window.pick("E1 open the gate");
    await window.answer("Match “E1 gesture”", "He waves the gate open.");
    await view.locator(".scene").getByText("He waves the gate open.").waitFor();
    assert.match((await rowOf(view, "Captions", "gesture"))[1]!, /^Matched: E1 gesture/);
    await view.locator(".item", { hasText: "E1 gesture" }).getByText("overruled").waitFor();
    assert.equal(await view.locator(".position").innerText(), "1 of 3");
    await view.locator("nav .link").click();
    assert.ok(Number((await rowOf(view, "Scenes", "dock"))[1]) > Number(before[1]));
    await view.getByRole("button", { name: "Reviewer's decisions" }).waitFor();

    await view.getByRole("button", { name: "dock", exact: true }).click();
    await view.getByLabel("Filter").focus();
    await view.getByLabel("Order").selectOption("time");
    await showsChunk(view, 0);
    await window.page.keyboard.press("ArrowRight");
    await view.getByRole("button", { name: "Withdraw" }).click();
    await view.getByText("overruled").waitFor({ state: "detached" });
    await showsChunk(view, 1);
  });

  it("accept a chunk that blocks a pass, with a note", async () => {
    const withFall = [scriptAt(0, { critical: [["fall", 3, "E1"]] })];
    const args = compareArgs({ gt: withFall, ref: withFall, hyp: [scriptAt(0)] });
    await reportOf([...args, `--results-root=${root}`, "--desc=blocked", "--judge=offline"]);
    const view = await open("blocked");
    await view.getByRole("button", { name: "Accept…" }).click();
    await window.answer("Accept chunk 0", "The fall is staged.");
    await view.getByRole("button", { name: "Reviewer's decisions" }).click();
    await view.getByText(/accepted \(.*incident.*\)\. Note: The fall is staged/).waitFor();
    assert.equal(await view.getByText("Chunks that block a pass").count(), 0);
  });

  it("judge again with a stored key, cancel, finish and switch judge", async () => {
    await compare("twice");
    const view = await open("twice");
    await window.command("Caption Review: Set API Key");
    await window.pick(mock.url);
    await window.answer(`${mock.url} key`, "key-from-storage");
    const release = holdJudge();
    await window.command("Caption Review: Judge Run");
    await window.pick("OpenAI, or the server");
    await eventually(() => assert.equal(mock.requests.at(-1)?.headers.authorization, "Bearer key-from-storage"));
    await view.getByRole("button", { name: "Cancel" }).click();
    await view.getByText("judged by the offline judge").waitFor();
    release();
    await window.command("Caption Review: Judge Run");
    await window.pick("OpenAI, or the server");
    await view.getByText("judged by second").waitFor();
    await view.getByLabel("Judge", { exact: true }).selectOption("offline");
    await view.getByText("judged by the offline judge").waitFor();
  });

  it("export the HTML page and the regressed chunks", async () => {
    await compare("shared");
    await open("shared");
    const [html, subtitles] = ["page.html", "lost.srt"].map((name) => join(scratchFolder(), name)) as [string, string];
    await window.command("Caption Review: Export HTML");
    const offered = window.page.locator(".quick-input-box input");
    await eventually(async () => assert.match(await offered.inputValue(), /shared\.html$/));
    assert.ok(!(await offered.inputValue()).startsWith(repository));
    await window.answer("Export HTML", html);
    await eventually(() => assert.match(readFileSync(html, "utf8"), /embedded-run/));
    await window.command("Caption Review: Export Regressed Chunks");
    await window.pick("SRT");
    await window.answer("Export Regressed Chunks", subtitles);
    await eventually(() => assert.match(readFileSync(subtitles, "utf8"), /00:00:10,000 --> 00:00:20,000/));
  });

  it("check the set-up and write a first config", async () => {
    await window.command("Caption Review: Check Set-up");
    await window.pick("engine");
    assert.match(await window.confirm("OK"), /fail/);
    await window.page.locator(".quick-input-list").waitFor();
    await window.page.keyboard.press("Escape");
    await window.command("Caption Review: Create caption-review.yaml");
    await window.page.locator(".tab.active", { hasText: "caption-review.yaml" }).waitFor();
    assert.ok(existsSync(join(repository, "caption-review.yaml")));
    await window.notification("No videos were found").waitFor();
    await window.command("Notifications: Clear All Notifications");
  });

  it("bring the demo's diff and its marks back after a reload, list it by its change, and delete it", async () => {
    await window.command("Caption Review: Run the Alerts Demo");
    await window.codeLens("Worse").waitFor();
    await window.reload();
    await window.page.locator(".monaco-diff-editor .codelens-decoration a", { hasText: "Worse" }).waitFor();
    await window.showRuns();
    const row = window.treeRow(/fewer-alert-frames.*worse · VLM_\w+=3 · site-cameras/);
    await row.waitFor();
    await window.command("Caption Review: Delete Run");
    await window.pick("fewer-alert-frames");
    await window.confirm("Delete");
    await row.waitFor({ state: "detached" });
    assert.equal(existsSync(join(root, "demo-fewer-alert-frames")), false);
  });

  describeWithData("on public data", () => {
    it("open the reference's results, with its totals, a baseline and the frames of two runs", async () => {
      await window.command("Caption Review: Open Results Folder");
      await window.answer("Open Results Folder", `${sharedData("conformance/results")}/`);
      await window.pick("candidate");
      const view = await window.view('.title:has-text("candidate")');
      assert.deepEqual((await rowOf(view, "Scenes", "Total")).slice(-3), ["-0.136 to -0.040", "0.862", "0.774"]);
      await window.command("Caption Review: Compare with a Baseline");
      await window.pick("Browse");
      await window.answer("The baseline for", `${sharedData("conformance/results/control")}/`);
      await view.getByRole("table", { name: "Baseline" }).waitFor();
      await window.command("Caption Review: Was It Behaviour-Neutral?");
      await window.pick("control");
      assert.match(await window.confirm("OK"), /HYP of candidate against HYP of control[\s\S]*warehouse: /);
    });

    it("compare three files of real captions", async () => {
      await window.command("Caption Review: Compare Caption Files");
      for (const [step, file] of ["gt.txt", "llava-onevision.txt", "oryx.txt"].entries()) {
        await window.answer(`${step + 1} of 3`, sharedData("real-captions/clip-cc", file));
      }
      const view = await window.view("h1 .verdict-worse");
      await view.getByRole("button", { name: "clip-cc", exact: true }).click();
      const shown = await view.locator("td.hyp .text").first().innerText();
      assert.ok(
        shown.length > 50 &&
          readFileSync(sharedData("real-captions/clip-cc/oryx.txt"), "utf8").includes(shown.slice(0, 50)),
      );
    });

    it("play a real video at the lost event", async () => {
      await compare("footage", [`--video=${sharedData("videos/car-detection.mp4")}`]);
      const view = await open("footage");
      await view.getByRole("button", { name: "dock", exact: true }).click();
      await showsChunk(view, 1);
      await videoIsAt(view, 13);
    });
  });
});
