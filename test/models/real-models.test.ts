import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { readCaptionFile } from "../../src/captions/file.ts";
import { servedModel } from "../../src/models/model-list.ts";
import { judgeEndpoint } from "../../src/models/open-model.ts";
import { hasFfmpeg } from "../../src/video/ffmpeg.ts";
import { writeFiles } from "../change/repository.ts";
import { compareArgs } from "../judge/sample-captions.ts";
import { useOwnStore } from "../review/support.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { hasRealModel, REAL_MODELS, startRealModel } from "../support/llama.ts";

type Served = Awaited<ReturnType<typeof startRealModel>>;

/** Skipped with a notice, even under .ci/run, where the model could not be downloaded. */
function describeWithModel(name: string, body: (model: () => Served) => void) {
  describe(`${name} behind llama.cpp`, function () {
    if (!hasRealModel(name) || !hasFfmpeg())
      return void it("skipped: needs ffmpeg, and .ci/real-models to get the model");
    this.timeout(300_000);
    useOwnStore();
    let model: Served;
    before(async () => {
      model = await startRealModel(name);
    });
    after(() => model?.stop());
    body(() => model);
  });
}

async function folderWithRedClip() {
  const cwd = scratchFolder();
  writeFiles(cwd, { "own.yaml": "prompt: What colour is the picture? Answer in one word.\n" });
  mkdirSync(join(cwd, "videos"));
  await execa("ffmpeg", ["-f", "lavfi", "-i", "color=red:s=320x240:d=2", "videos/red.mp4"], { cwd });
  return cwd;
}

async function truthOfRedClip({ url }: Served) {
  const cwd = await folderWithRedClip();
  const args = ["--gt-endpoint", url, "--gt-frames", "1", "--config", "own.yaml", "--desc", "t", "--results-root", "."];
  return { ...(await cli(["gt", ...args], { cwd })), file: join(cwd, "t/captions/red/gt.txt") };
}

describeWithModel(REAL_MODELS.vision, (model) => {
  it("sees the frame that is cut for it, and its reply becomes ground truth", async () => {
    const { exitCode, stderr, file } = await truthOfRedClip(model());
    assert.equal(exitCode, 0, String(stderr));
    assert.match(String(stderr), /by SmolVLM-256M-Instruct/);
    assert.match(readCaptionFile(file)[0]!.text, /\bred\b/i);
  });

  it("is recognised as a vision server, and serves as an arm", async () => {
    const args = ["index", "videos/red.mp4", "--url", model().url, "--config", "own.yaml", "--set", "max_frames=1"];
    const { exitCode, stdout, stderr } = await cli([...args, "--json"], { cwd: await folderWithRedClip() });
    assert.equal(exitCode, 0, String(stderr));
    const [chunk] = readCaptionFile(join(JSON.parse(String(stdout)).folder, "captions/red/captions.txt"));
    assert.deepEqual([/\bred\b/i.test(chunk!.text), chunk!.frameTimes], [true, [0]]);
  });
});

describeWithModel(REAL_MODELS.judge, (model) => {
  it("is held to the reply's schema, and gets no verdict out of copying the rubric's form", async () => {
    const judge = ["--judge-url", model().url, "--judge-model", model().name];
    const { exitCode, stderr } = await cli(["compare", ...compareArgs(1, () => 3), ...judge]);
    assert.equal(exitCode, 2, String(stderr));
    assert.match(String(stderr), /Every call failed.*A copies the form/);
  });

  it("tells which weights it has, under any name", async () => {
    const served = await servedModel(judgeEndpoint("openai", model().url), "any");
    assert.equal(Math.round(served!.meta!.n_params / 1e6), 135);
  });

  it("is said to take no images", async () => {
    const { exitCode, stderr } = await truthOfRedClip(model());
    assert.equal(exitCode, 2);
    assert.match(String(stderr), /image input is not supported.*Name a model that takes images/);
  });
});
