import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { writeText } from "../../../src/platform/files.ts";
import { type Simulator, startSimulator } from "../../../src/simulator/simulator.ts";
import { frameOfLabel, readEdl } from "../../search/export/read-back.ts";
import { describeTier, projectRoot, scratchFolder } from "../../support/harness.ts";
import { type ModelMock, startModelMock } from "../../support/model-mock.ts";
import { frameNumbers, numberedVideo } from "../../video/numbered-video.ts";
import { assertAccessible, eventually } from "../support/browser.ts";
import { EDITOR_PROGRAMS, type RealEditor, startEditor } from "../support/code-server.ts";
import type { Workbench } from "../support/workbench.ts";

// The MP4 files play as they are; the AVI file plays as a clip.
const VIDEOS = [
  { name: "film.mp4", rate: "24000/1001", fps: 23.976, thing: "llama", frames: [1414, 1490] },
  { name: "pal.avi", rate: "25", fps: 25, thing: "tractor", frames: [1475, 1540] },
  { name: "док ntsc.mp4", rate: "30000/1001", fps: 29.97, thing: "forklift", frames: [1768, 1870] },
];

const scene = (id: string, video: string, start: number, end: number, visual: string) =>
  JSON.stringify({ id, video, start_ms: start * 1000, end_ms: end * 1000, visual });

async function search(view: Frame, query: string) {
  await view.getByRole("textbox").fill(query);
  await view.getByRole("textbox").press("Enter");
}

/** The number on the frame that the player shows. */
async function frameOnScreen(view: Frame) {
  const picture = join(scratchFolder(), "screen.png");
  const video = view.locator("video");
  await video.evaluate((element) => {
    element.style.cssText = "width: 128px; height: 128px";
    element.removeAttribute("controls");
  });
  await video.screenshot({ path: picture });
  return (await frameNumbers(picture))[0];
}

describeTier("Find Moment in a real editor", [...EDITOR_PROGRAMS, "ffmpeg"], function () {
  this.timeout(180_000);
  let editor: RealEditor;
  let window: Workbench;
  let view: Frame;
  let server: Simulator;
  let model: ModelMock;
  const folder = scratchFolder();

  /** Saves the shown hit under the name that is offered, and gives its source timecodes. */
  async function exportEdl(beforeSaving = async () => {}) {
    await view.getByRole("button", { name: "CMX 3600 EDL" }).click();
    await beforeSaving();
    const field = window.page.locator(".quick-input-box input:visible");
    await eventually(async () => assert.match(await field.inputValue(), /\.edl$/));
    const file = await field.inputValue();
    await window.answer("Export CMX 3600 EDL", file);
    await view.getByText(`Saved ${file}`).waitFor();
    return readEdl(readFileSync(file, "utf8"))[0]!.source;
  }

  before(async () => {
    const making = VIDEOS.map(async ({ name, rate, frames }) => {
      const options = name.endsWith(".avi") ? ["-q:v", "2"] : [];
      copyFileSync(await numberedVideo({ rate, frames: 1950, cuts: [frames[1]!], name, options }), join(folder, name));
    });
    const scenes = VIDEOS.flatMap(({ name, thing }) => [
      scene(`${thing}-1`, name, 10, 20, `A ${thing} stands by a wall <img src=x>.`),
      scene(`${thing}-2`, name, 59, 62, `A ${thing} crosses the yard.`),
    ]);
    writeText(join(folder, "scenes.jsonl"), [...scenes, scene("lost", "lost", 4, 8, "A heron lands.")].join("\n"));
    server = await startSimulator({ SIM_CHUNK_MS: "600000" });
    model = await startModelMock({
      reply: ({ user }) => (user.includes("叉车") ? '{"text": "forklift crosses yard"}' : "[]"),
    });
    const judge = { "captionReview.judge.url": model.url, "captionReview.judge.model": "mock" };
    editor = await startEditor({ settings: { ...judge, "captionReview.servers.hyp": server.url } });
    await Promise.all(making);
    window = await editor.open(folder);
    await window.command("Caption Review: Find Moment");
    await window.pick("A scenes file");
    await window.answer("Search a Scenes File", join(folder, "scenes.jsonl"));
    view = await window.view("main.search");
  });

  after(() => Promise.all([editor?.stop(), server?.stop(), model?.close()]));

  it("works from the keyboard alone, and opens with only the best hit", async () => {
    const { keyboard } = window.page;
    await view.getByText("scenes.jsonl: 7 captions of 4 videos").waitFor();
    await view.locator("vscode-text-field:focus-within").waitFor();
    await keyboard.type("a llama crosses the yard\n");
    await view.locator('[data-mark="In"]').waitFor();
    assert.match(await view.locator(".shown-hit").innerText(), /film.mp4.*Full match.*A llama crosses the yard/s);
    assert.equal(await view.locator('[aria-expanded="true"]').count(), 0);

    await eventually(async () => {
      await keyboard.press("Tab");
      assert.match((await view.evaluate("document.activeElement.textContent")) as string, /^Near matches/);
    });
    await keyboard.press("Enter");
    await view.locator(".hit-list").waitFor();
    await keyboard.press("Tab");
    await keyboard.press("Enter");
    await view
      .locator(".shown-hit")
      .getByText(/Near match, missing: \w+/)
      .waitFor();
  });

  it("shows evidence and the trace accessibly, with captions as text", async () => {
    await search(view, "a tractor by a wall");
    await view.locator(".shown-hit").getByText("A tractor stands by a wall <img src=x>.").waitFor();
    for (const title of ["Evidence", "Trace", "Export"]) await view.getByRole("button", { name: title }).click();
    await view.getByText("250 to 500 at 25 fps, key frame 375").waitFor();
    await view.getByText(/Captions cover 16% of the video, with 3 gaps/).waitFor();
    await view.getByRole("cell", { name: "Retrieve" }).waitFor();
    await assertAccessible(view);
  });

  for (const { thing, fps, frames } of VIDEOS) {
    it(`shows the frames that the EDL names at ${fps} fps`, async () => {
      await search(view, `a ${thing} crosses the yard`);
      await view.getByText(`${frames[0]} to ${frames[1]} at ${fps} fps`).waitFor();
      await eventually(async () => assert.equal(await frameOnScreen(view), frames[0]));
      await view.locator("video").evaluate((player) => Object.assign(player, { playbackRate: 4 }).play());
      await eventually(async () => assert.ok(await view.locator("video").evaluate((player) => player.paused)));
      await eventually(async () => assert.equal(await frameOnScreen(view), frames[1]! - 1));
      await view.locator('[data-mark="In"] .link').click();
      await eventually(async () => assert.equal(await frameOnScreen(view), frames[0]));
      await view.locator('[data-mark="Out"] .link').click();
      await eventually(async () => assert.equal(await frameOnScreen(view), frames[1]! - 1));

      const labels = await exportEdl();
      assert.deepEqual(
        labels.map((label) => frameOfLabel(label, fps)),
        frames,
      );
      assert.deepEqual(await view.locator('[data-mark="In"] code, [data-mark="Out"] code').allInnerTexts(), labels);
    });
  }

  it("asks for a frame rate, or for the video, when a hit has none", async () => {
    await search(view, "a heron lands");
    await view.locator('[data-mark="In"]').getByText("00:00:04.000").waitFor();
    const labels = await exportEdl(() => window.answer("Frame Rate of lost", "29.97"));
    assert.deepEqual(labels, ["00:00:03;29", "00:00:08;00"]);

    await view.getByRole("button", { name: "Choose the video" }).click();
    await window.answer("Video of lost", join(folder, "pal.avi"));
    await view.locator('[data-mark="In"]').getByText("00:00:04:00").waitFor();
  });

  it("sends a query to the judge only when asked to", async () => {
    await search(view, "叉车穿过院子");
    await view
      .getByRole("alert")
      .getByText(/English/)
      .waitFor();
    assert.equal(model.requests.length, 0);
    await view.getByRole("button", { name: "Ask the judge" }).click();
    await view.locator(".shown-hit").getByText("A forklift crosses the yard.").waitFor();
    await view.getByText("00:00:59.000 to 00:01:02.000 (1 caption)").waitFor();
  });

  it("follows a file that changes", async () => {
    writeText(join(folder, "scenes.jsonl"), scene("new", "film.mp4", 0, 5, "An otter swims."));
    await search(view, "an otter");
    await view.locator(".shown-hit").getByText("An otter swims.").waitFor();
  });

  it("searches the subtitles of a chosen video, and follows edits to them", async () => {
    const say = (text: string) =>
      writeText(join(folder, "Otter.en.srt"), `1\n00:00:07,000 --> 00:00:09,000\n${text}\n`);
    copyFileSync(join(folder, "film.mp4"), join(folder, "OTTER.MP4"));
    say("Don't feed it!");
    writeText(join(folder, "scenes.jsonl"), scene("new", "river", 0, 5, "An otter swims."));
    await search(view, "Don't feed it");
    await view.getByText("No moment matches").waitFor();
    await view.getByRole("button", { name: "Add the video" }).click();
    await window.answer("Video of river", join(folder, "OTTER.MP4"));
    await view.locator(".shown-hit").getByText("Said: Don't feed it!").waitFor();
    await view.getByText("scenes.jsonl: 1 caption, 1 subtitle").waitFor();
    await view.getByText("00:00:07.000 to 00:00:09.000 (no caption)").waitFor();

    say("It bites.");
    await search(view, "someone says it bites");
    await view.locator(".shown-hit").getByText("Said: It bites.").waitFor();
    say("Keep back.");
    writeText(join(folder, "scenes.jsonl"), scene("new", "river", 0, 10, "An otter swims by a forklift in a yard."));
    await search(view, "叉车穿过院子");
    await view.getByRole("button", { name: "Ask the judge" }).click();
    await eventually(() => assert.match(model.requests.at(-1)!.user, /Keep back/));
    await view.locator(".shown-hit").getByText("by a forklift").first().waitFor();
    writeText(join(folder, "scenes.jsonl"), scene("new", "river", 0, 5, "An otter swims."));

    writeText(join(folder, "Otter.en.srt"), Buffer.from("café", "latin1"));
    await search(view, "an otter");
    await view.getByText(/Otter.en.srt are not searched/).waitFor();
    await view.locator(".shown-hit").getByText("An otter swims.").waitFor();
  });

  it("captions a new video, which can be cancelled and started again", async () => {
    const video = join(folder, "warehouse.mp4");
    copyFileSync(join(projectRoot, "media/demo/warehouse.mp4"), video);
    const index = async () => {
      await view.getByRole("button", { name: "Change source" }).click();
      await window.pick("A video");
      await window.answer("Search a Video", video);
    };
    const progress = window.notification("Captioning warehouse.mp4");
    await index();
    await progress.getByRole("button", { name: "Cancel" }).click();
    await progress.waitFor({ state: "hidden" });
    assert.equal(await view.getByText("warehouse.mp4").count(), 0);

    await server.stop();
    server = await startSimulator({}, { port: Number(new URL(server.url).port) });
    await index();
    await view.getByText("warehouse.mp4: 24 captions").waitFor();
    await search(view, "a worker picks up a box");
    await view.locator(".shown-hit").getByText("Full match").waitFor();
  });
});
