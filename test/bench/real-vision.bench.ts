import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { readManifest } from "../../src/results/manifest.ts";
import { repositoryWith } from "../change/repository.ts";
import { eventually } from "../editor/support/browser.ts";
import { EDITOR_PROGRAMS, startEditor } from "../editor/support/code-server.ts";
import { cli, findProgram, scratchFolder, sharedData } from "../support/harness.ts";
import { hasRealModel, REAL_MODELS, startRealModel } from "../support/llama.ts";
import type { Row } from "./measure.ts";

const TRUTH_FRAMES = 6;
const LONGEST_RUN_MS = 3_600_000;
/** A CPU answers one call at a time, so the others wait in its queue. */
const env = { CAPTION_REVIEW_REPLY_SECONDS: "3600" };

function pullRequest() {
  const agent = (frames: number) => ({
    "profile/vss-agent/configs/config.yml": `functions:\n  video_understanding:\n    vlm_name: nim_vlm\n    max_frames: ${frames}\n`,
  });
  // A model of this size cannot follow the built-in prompt's six sections.
  const config = "prompt: Describe what happens in this clip in two sentences.\nrequest: {max_tokens: 200}\n";
  return repositoryWith(
    { ...agent(4), "caption-review.yaml": config, "profile/.env": "VLM_MAX_MODEL_LEN=8192\n" },
    agent(1),
  );
}

async function report(cwd: string, args: string[]): Promise<Report> {
  const { exitCode, stdout, stderr } = await cli([...args, "--json"], { cwd, env, timeout: LONGEST_RUN_MS });
  assert.equal(exitCode, 0, String(stderr));
  return JSON.parse(String(stdout));
}

function row(name: string, { verdict, total, headline }: Report): Row {
  console.error(`${name}: ${headline}`);
  const [ref, hyp] = [total.ref.combined!, total.hyp.combined!];
  return { name: `${name}: ${verdict} on ${total.chunks} chunks`, value: hyp, baseline: { name: "REF", value: ref } };
}

async function* fromCli(cwd: string, url: string): AsyncGenerator<Row> {
  const args = [
    ...`run --yes --judge offline --gt-frames ${TRUTH_FRAMES} --gt-endpoint ${url} --ref-url ${url} --hyp-url ${url}`.split(
      " ",
    ),
    ...["--dedup-dir", sharedData("videos"), "--results-root", scratchFolder()],
  ];
  yield row("CLI, 4 frames against 1", await report(cwd, args));
  yield row("CLI, equal settings", await report(cwd, [...args, "--noise-floor"]));
}

async function* fromEditor(cwd: string, url: string): AsyncGenerator<Row> {
  const root = scratchFolder();
  const settings = {
    "captionReview.servers.ref": url,
    "captionReview.servers.hyp": url,
    "captionReview.judge.kind": "offline",
    "captionReview.videos": sharedData("videos"),
    "captionReview.resultsRoot": root,
  };
  const editor = await startEditor({ settings, env });
  try {
    const window = await editor.open(cwd);
    const cases = { "4 frames against 1": "Review This Change", "equal settings": "Measure the Noise Floor" };
    for (const [name, command] of Object.entries(cases)) {
      const before = readdirSync(root);
      await window.command(`Caption Review: ${command}`);
      await window.confirm("Start");
      const view = await eventually(
        () => window.view('.headline:has-text("judged by the offline judge")'),
        LONGEST_RUN_MS,
      );
      const run = readdirSync(root).find(
        (folder) => !before.includes(folder) && existsSync(join(root, folder, "run.json")),
      )!;
      await eventually(
        async () => assert.equal(readManifest(new RunFolder(join(root, run)))?.status, "finished"),
        LONGEST_RUN_MS,
      );
      const stored = await report(cwd, ["table", "--desc", run, "--results-root", root]);
      await view.locator(".headline", { hasText: stored.headline.slice(-40) }).waitFor();
      yield row(`Editor, ${name}`, stored);
      await window.command("View: Close All Editors");
    }
  } finally {
    await editor.stop();
  }
}

/** CAPTION_REVIEW_BENCH_URL names a running vision server to use instead of the small model. */
export default async function* (): AsyncGenerator<Row> {
  const given = process.env.CAPTION_REVIEW_BENCH_URL;
  if (!existsSync(sharedData("videos")) || !(given || hasRealModel(REAL_MODELS.largerVision))) return;
  const server = given ? { url: given, stop() {} } : await startRealModel(REAL_MODELS.largerVision);
  try {
    const cwd = pullRequest();
    yield* fromCli(cwd, server.url);
    if (EDITOR_PROGRAMS.every(findProgram)) yield* fromEditor(cwd, server.url);
  } finally {
    await server.stop();
  }
}
