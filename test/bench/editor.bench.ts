import { readFileSync, renameSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { eventually } from "../editor/support/browser.ts";
import { EDITOR_PROGRAMS, installedExtension, startEditor } from "../editor/support/code-server.ts";
import type { Workbench } from "../editor/support/workbench.ts";
import { findProgram, scratchFolder } from "../support/harness.ts";
import { referenceRun, write } from "../support/runs.ts";
import { median, type Row } from "./measure.ts";

const SIZES = [
  { scenes: 4, chunks: 50, targetMs: 500 },
  { scenes: 6, chunks: 60 },
  { scenes: 60, chunks: 60 },
  { scenes: 20, chunks: 500, targetMs: 2000 },
  { scenes: 1, chunks: 10_000, targetMs: 2000 },
];
const ROUNDS = 3;

function row(name: string, value: number, limit?: number): Row {
  return {
    name,
    value,
    unit: "ms",
    target: limit ? { text: `under ${limit} ms`, met: value < limit } : undefined,
  };
}

/** Stamps each frame with the time at which it first painted a report, and the workbench with the last click. */
const STOPWATCH = `
  addEventListener("pointerdown", () => (window.clickedAt = Date.now()), true);
  const look = setInterval(() => {
    if (!document.querySelector(".deltas canvas")) return;
    clearInterval(look);
    requestAnimationFrame(() => setTimeout(() => (window.drawnAt = Date.now())));
  }, 5);
  setTimeout(() => clearInterval(look), 30000);`;

/** From an action in the view until the frame that shows another chunk has been painted. */
function timeInView(view: Frame, action: string) {
  return view.evaluate<number>(`new Promise((done) => {
    const chunk = () => document.querySelector("article")?.dataset.chunk;
    const [before, start] = [chunk(), performance.now()];
    const observer = new MutationObserver(() => {
      if (chunk() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    ${action};
  })`);
}

/** A second extension in the same host, which writes down the longest gap in its event loop since it last looked. */
function stallProbe(file: string) {
  const folder = scratchFolder();
  const manifest = {
    name: "probe",
    publisher: "bench",
    version: "1.0.0",
    engines: { vscode: "^1.96.0" },
    main: "main.js",
  };
  write(join(folder, "package.json"), JSON.stringify({ ...manifest, activationEvents: ["*"] }));
  write(
    join(folder, "main.js"),
    `let last = 0;
    exports.activate = () => setInterval(() => {
      const now = Date.now();
      if (now - last > 10) require("fs").appendFileSync(${JSON.stringify(file)}, now + " " + (now - last) + "\\n");
      last = now;
    }, 5);`,
  );
  return folder;
}

/** The peak so far of this editor's reader process. Only Linux tells it. */
async function readerPeakMb() {
  const { extensions } = await installedExtension();
  const read = (path: string) => readFile(path, "utf8").catch(() => "");
  for (const pid of await readdir("/proc").catch(() => [])) {
    const command = await read(`/proc/${pid}/cmdline`);
    if (!command.includes(extensions) || !command.includes("engine-process")) continue;
    return Number(/VmHWM:\s*(\d+)/.exec(await read(`/proc/${pid}/status`))?.[1]) / 1024;
  }
}

async function activationMs(window: Workbench) {
  await window.command("Developer: Show Running Extensions");
  const entry = window.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Caption Review" });
  const ms = await eventually(async () => Number(/Activation: (\d+)/.exec(await entry.innerText())![1]));
  await window.command("View: Close All Editors");
  return ms;
}

export default async function* (): AsyncGenerator<Row> {
  if (!EDITOR_PROGRAMS.every(findProgram)) return console.error("Skipped: needs code-server and chromium.");
  const root = scratchFolder();
  const runs = SIZES.map((size) => ({ ...size, source: referenceRun({ ...size, hypLoss: 0.2 }).path }));
  const stalls = write(join(scratchFolder(), "stalls"), "");
  const editor = await startEditor({ settings: { "captionReview.resultsRoot": root } });
  try {
    const probe = `vscode-remote://${editor.host}${stallProbe(stalls)}`;
    const window = await editor.open(scratchFolder(), {
      payload: JSON.stringify([["extensionDevelopmentPath", probe]]),
    });
    await window.page.context().addInitScript(STOPWATCH);
    await window.page.evaluate(STOPWATCH);
    await window.showRuns();
    await window.page.getByRole("button", { name: "Run the Demo" }).waitFor();
    yield row("activation", await activationMs(window), 100);

    const since = Date.now();
    for (const { scenes, chunks, targetMs, source } of runs) {
      const size = `${scenes} × ${chunks} chunks`;
      const times = { drawn: [] as number[], again: [] as number[], scene: [] as number[], step: [] as number[] };
      let path = source;
      for (let round = 0; round < ROUNDS; round++) {
        // Under a new name, the run is read afresh.
        const name = `run-${scenes}-${chunks}-${round}`;
        renameSync(path, join(root, name));
        path = join(root, name);
        const open = async () => {
          await window.treeRow(name).click();
          const view = await window.view(".deltas canvas");
          const drawnAt = await (await view.waitForFunction("window.drawnAt")).jsonValue();
          return { view, ms: Number(drawnAt) - (await window.page.evaluate<number>("clickedAt")) };
        };
        const { view, ms } = await open();
        times.drawn.push(ms);
        await view.locator(".title", { hasText: name }).waitFor();
        times.scene.push(await timeInView(view, 'document.querySelector(".deltas .link").click()'));
        for (let step = 0; step < 8; step++) {
          times.step.push(await timeInView(view, 'document.dispatchEvent(new KeyboardEvent("keydown", { key: "j" }))'));
        }
        await window.command("View: Close All Editors");
        if (round > 0) continue;
        times.again.push((await open()).ms);
        await window.command("View: Close All Editors");
      }
      const baseline = { name: "a new tab on a run already read", value: median(times.again) };
      yield { ...row(`report drawn, ${size}`, median(times.drawn), targetMs), baseline, peakMb: await readerPeakMb() };
      yield row(`scene opened, ${size}`, median(times.scene), 200);
      yield row(`step to the next chunk, ${size}`, median(times.step), 50);
    }
    const gaps = readFileSync(stalls, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(" ").map(Number));
    if (!gaps[0]?.[1]) throw new Error("The stall probe did not run.");
    yield row(
      "longest stall of the extension host",
      Math.max(10, ...gaps.flatMap(([at, gap]) => (at! > since ? gap! : []))),
      100,
    );
  } finally {
    await editor.stop();
  }
}
