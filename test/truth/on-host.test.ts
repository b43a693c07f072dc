import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readCaptionFile } from "../../src/captions/file.ts";
import { planReview } from "../../src/review/plan.ts";
import { writeFiles } from "../change/repository.ts";
import { faulty, readTree, recordingJob, review, SimulatorTarget, useOwnStore, usual } from "../review/support.ts";
import { cli, describeTier, findProgram, scratchFolder } from "../support/harness.ts";
import { type MockReply, startModelMock } from "../support/model-mock.ts";
import { count, numberedVideo } from "../video/numbered-video.ts";
import { captionFor, folderWithFootage, partsOf, refusal, startOf, useVisionMocks } from "./support.ts";

const gt = (cwd: string, args: string[], env = {}) =>
  cli(["gt", "--desc", "t", "--results-root", "out", ...args], { cwd, env });
const stored = (cwd: string, scene = "dock") => readFileSync(join(cwd, `out/t/captions/${scene}/gt.txt`), "utf8");
const captionsIn = (cwd: string) => [...stored(cwd).matchAll(/box number (\d+)/g)].map((match) => Number(match[1]));

function withOnlyGit() {
  const PATH = scratchFolder();
  symlinkSync(findProgram("git")!, join(PATH, "git"));
  return { PATH };
}

async function assertOneError(run: ReturnType<typeof gt>, message: RegExp) {
  const { exitCode, stderr } = await run;
  assert.equal(exitCode, 2, String(stderr));
  assert.equal(String(stderr).match(/^(Error|Warning)/gm)!.length, 1, String(stderr));
  assert.match(String(stderr).split("\n").at(-1)!, message);
}

describeTier("ground truth made on the host", ["ffmpeg"], function () {
  this.timeout(120_000);
  useOwnStore();
  const serve = useVisionMocks();

  it("pays for 60 chunks once each, through a token limit, refused fields and a kill", async () => {
    const [TOKENS_A_CALL, TOKENS_A_SECOND] = [1000, 20_000];
    const paid: number[] = [];
    let [freeAt, limited, killAt] = [0, 0, 25];
    const mock = await serve({
      async reply(request) {
        const field = ["max_tokens", "temperature", "top_p"].find((name) => name in request.body);
        if (field) return refusal(400, `Unsupported parameter: '${field}' is not supported with this model.`);
        if (paid.length === killAt || Date.now() < freeAt) {
          limited++;
          return { ...refusal(429, "Rate limit reached on tokens per min"), headers: { "retry-after": "0.05" } };
        }
        freeAt = Date.now() + (1000 * TOKENS_A_CALL) / TOKENS_A_SECOND;
        paid.push(startOf(request));
        return captionFor(request);
      },
    });
    const cwd = await folderWithFootage({ dock: 600 });
    const first = gt(cwd, mock.args);
    while (paid.length < killAt) await sleep(50);
    // Until the replies that were sent have arrived.
    const limitedBefore = limited;
    while (limited < limitedBefore + 16) await sleep(50);
    first.kill("SIGKILL");
    assert.equal((await first).signal, "SIGKILL");
    killAt = -1;
    assert.match(String((await gt(cwd, [...mock.args, "--plan"])).stdout), /35,000 output tokens/);
    const second = await gt(cwd, mock.args);
    assert.equal(second.exitCode, 0, String(second.stderr));
    const starts = count(0, 60).map((id) => id * 10);
    assert.deepEqual([paid.sort((a, b) => a - b), captionsIn(cwd)], [starts, starts]);
    assert.ok(limited > 10);
  });

  it("sends the frames that it says, each after its time, and the tokens in the plan follow from them", async () => {
    const [mock, cwd] = [await serve(), await folderWithFootage({ dock: 13 }, 10)];
    writeFiles(cwd, {
      "own.yaml": "prompt: Is a door open?\nrequest: {chunk_duration: 8, chunk_overlap_duration: 2}\n",
    });
    const args = [...mock.args, "--gt-frames", "4", "--config", "own.yaml"];
    const plan = JSON.parse(String((await gt(cwd, [...args, "--plan", "--json"])).stdout));
    // Three chunks of four 128-pixel frames: 16 patches and a label each, and the prompt.
    assert.deepEqual([plan.truth.tokens.input, mock.requests.length], [3 * (4 * (16 + 6) + 4), 0]);
    await gt(cwd, args, { OPENAI_API_KEY: "for-openai-only" });
    const sent = mock.requests.toSorted((a, b) => startOf(a) - startOf(b));
    assert.deepEqual(
      sent.map((request) =>
        partsOf(request)
          .map(({ text }) => text ?? "picture")
          .slice(0, -1)
          .join(" "),
      ),
      [
        "0.00 s: picture 2.00 s: picture 4.00 s: picture 6.00 s: picture",
        "6.00 s: picture 7.80 s: picture 9.50 s: picture 11.30 s: picture",
        "12.00 s: picture 12.30 s: picture 12.50 s: picture 12.80 s: picture",
      ],
    );
    assert.match(sent[1]!.user, /from 6 s to 13 s\.\s+Is a door open\?$/);
    assert.deepEqual([sent[0]!.body.model, sent[0]!.headers.authorization], ["seer", undefined]);
    const chunks = readCaptionFile(join(cwd, "out/t/captions/dock/gt.txt"));
    assert.deepEqual(chunks[1]!.window, { start: 6, end: 13 });
  });

  it("goes to OpenAI, or to Anthropic where that is the only key", async () => {
    const [mock, cwd] = [await serve(), await folderWithFootage({ dock: 5 })];
    await assertOneError(gt(cwd, []), /OPENAI_API_KEY is not set.*--gt-endpoint/);
    assert.match(String((await gt(cwd, ["--plan"])).stdout), /output tokens.*Warning: .*OPENAI_API_KEY is not set/s);
    await cli(["gt"], { cwd, env: { OPENAI_BASE_URL: `${mock.url}/v1`, OPENAI_API_KEY: "openai-key" } });
    await cli(["gt", "--refresh-gt"], { cwd, env: { ANTHROPIC_BASE_URL: mock.url, ANTHROPIC_API_KEY: "claude-key" } });
    assert.deepEqual(
      mock.requests.map((sent) => [
        sent.path,
        sent.headers.authorization ?? sent.headers["x-api-key"],
        partsOf(sent)[1]!.type,
      ]),
      [
        ["/v1/chat/completions", "Bearer openai-key", "image_url"],
        ["/v1/messages", "claude-key", "image"],
      ],
    );
  });

  it("reuses any model's, unless one is named, and pays once for two copies and two reviews", async () => {
    const [mock, cwd] = [await serve({ latencyMs: 500 }), await folderWithFootage({ dock: 20 })];
    copyFileSync(join(cwd, "videos/dock.mp4"), join(cwd, "videos/copy.mp4"));
    const both = await Promise.all([1, 2].map(() => cli(["gt", ...mock.args, "--gt-model", "gpt-4.1"], { cwd })));
    assert.deepEqual([both.map(({ exitCode }) => exitCode), mock.requests.length], [[0, 0], 2]);
    assert.match(String((await gt(cwd, [], withOnlyGit())).stderr), /already made for every scene, by gpt-4\.1/);
    assert.deepEqual(captionsIn(cwd), [0, 10]);
    await cli(["gt", ...mock.args, "--gt-model", "other"], { cwd });
    assert.equal(mock.requests.length, 4);
  });

  it("takes from the store only what the named endpoint, server or frame count would give", async () => {
    const [weak, strong] = [await serve(), await serve({ models: [{ id: "sage" }] })];
    const cwd = await folderWithFootage({ dock: 10 });
    const callsAfter = async (...args: string[]) => {
      assert.equal((await cli(["gt", ...args], { cwd })).exitCode, 0);
      return [weak.requests.length, strong.requests.length];
    };
    assert.deepEqual(await callsAfter(...weak.args, "--gt-frames", "2"), [1, 0]);
    assert.deepEqual(await callsAfter(...strong.args, "--gt-frames", "2"), [1, 1]);
    assert.deepEqual(await callsAfter(...weak.args, "--gt-frames", "8"), [2, 1]);
    assert.deepEqual(await callsAfter(...weak.args, "--gt-frames", "4"), [2, 1]);

    const planBy = async (url: string) =>
      JSON.parse(String((await gt(cwd, ["--gt-url", url, "--plan", "--json"])).stdout));
    assert.deepEqual((await planBy(strong.url)).truth.reusedFrom, ["sage"]);
    const other = await startModelMock({ models: [{ id: "other" }] });
    assert.equal((await planBy(other.url)).scenes[0].gt, "missing");
    await other.close();
    assert.deepEqual((await planBy(other.url)).truth.reusedFrom, ["seer"]);
  });

  it("says so before any call when ffmpeg is missing or a video cannot be read", async () => {
    const [mock, cwd] = [await serve(), await folderWithFootage({ dock: 20 })];
    await assertOneError(gt(cwd, mock.args, withOnlyGit()), /ffmpeg .* not on the PATH\. Install ffmpeg/);
    const yard = join(cwd, "videos/yard.mp4");
    writeFileSync(yard, "not a video");
    await assertOneError(gt(cwd, mock.args), /yard\.mp4.*complete video/);
    copyFileSync(await numberedVideo({ rate: "10", frames: 900, options: ["-movflags", "faststart"] }), yard);
    truncateSync(yard, Math.round(statSync(yard).size * 0.7));
    await assertOneError(gt(cwd, mock.args), /yard\.mp4.*complete video/);
    assert.equal(mock.requests.length, 0);
  });

  const blind: [string, MockReply, number][] = [
    ["OpenAI", refusal(400, "Invalid content type. image_url is only supported by certain models."), 1],
    ["llama.cpp", refusal(500, "image input is not supported - hint: you may need to provide the mmproj"), 1],
    ["a gateway that drops them", "I'm sorry, but I can't view images.", 2],
  ];
  for (const [server, reply, calls] of blind) {
    it(`stops before the GPU is used when the model takes no images, as ${server} says it`, async () => {
      const [mock, target] = [await serve({ reply: () => reply }), new SimulatorTarget()];
      const cwd = await folderWithFootage({ dock: 60, gate: 40 });
      await assert.rejects(review({ cwd, target, gtEndpoint: mock.url }), /seer gave no caption.*image.*--gt-model/);
      assert.deepEqual([mock.requests.length, target.roles], [calls, []]);
    });
  }

  it("asks once more for a chunk without a caption, and goes on past one that is always turned down", async () => {
    let empties = 0;
    const mock = await serve({
      reply: (request) =>
        startOf(request) === 10 && empties++ === 0
          ? ""
          : startOf(request) === 30
            ? refusal(400, "Content policy")
            : `<think>Let me look.</think>${captionFor(request)}`,
    });
    const cwd = await folderWithFootage({ dock: 50 });
    assert.match(String((await gt(cwd, mock.args)).stderr), /1 of 5 chunks hold nothing/);
    assert.deepEqual([captionsIn(cwd), mock.requests.length], [[0, 10, 20, 40], 7]);
    assert.doesNotMatch(stored(cwd), /think/);
  });

  it("warns of captions that ignore the sections, as SmolVLM-256M's do, or that ran out of tokens", async () => {
    const loop = { message: { content: "The scene is set in a forest. ".repeat(600) }, finish_reason: "length" };
    const mock = await serve({
      reply: (_, index) =>
        index === 0
          ? "The camera captures a scene that is not certain to be true."
          : { status: 200, body: JSON.stringify({ choices: [loop] }) },
    });
    const { stderr } = await gt(await folderWithFootage({ dock: 20 }), mock.args);
    assert.match(String(stderr), /2 of 2 chunks ignore the sections.*1 of 2 chunks ran out of tokens/s);
    assert.equal(mock.requests.length, 2);
  });

  it("is made while the arms are captured, and a pair is judged once its own is there", async () => {
    const captured = new EventTarget();
    const held = once(captured, "all");
    const mock = await serve({
      reply: (request, index) => (index > 0 ? held.then(() => captionFor(request)) : captionFor(request)),
    });
    const job = recordingJob((event) => {
      if (event.type === "scene-done" && event.stage === "capture") captured.dispatchEvent(new Event("all"));
    });
    const cwd = await folderWithFootage({ dock: 30 }, 30);
    const report = await review({ cwd, target: new SimulatorTarget(), gtEndpoint: mock.url }, job);
    const done = job.events.flatMap((event) => (event.type === "scene-done" ? event.stage : []));
    assert.deepEqual([done, report.total.chunks], [["capture", "gt", "judge"], 3]);
  });

  it("keeps the replies on their way when the capture fails, and the capture when it fails itself", async () => {
    let broke = false;
    const mock = await serve({
      reply: async (request, index) => {
        if (index > 0) await sleep(500);
        return broke ? refusal(402, "No credit") : captionFor(request);
      },
    });
    const options = { cwd: await folderWithFootage({ dock: 200 }, 6), gtEndpoint: mock.url, desc: "pr" };
    await assert.rejects(review({ ...options, target: faulty("missing-library", "hyp") }), /exited with code 1/);
    const truth = (await planReview(usual({ ...options, target: new SimulatorTarget() }))).truths[0]!.plan;
    assert.ok(mock.requests.length < 20);
    assert.equal(truth!.cost.tokens!.output, (20 - mock.requests.length) * 1000);

    const job = recordingJob((event) => {
      broke ||= event.type === "step" && event.stage === "capture";
    });
    await assert.rejects(review({ ...options, target: new SimulatorTarget() }, job), /No credit/);
    assert.ok("captions/dock/ref.txt" in readTree(join(options.cwd, "results/pr")));
  });
});
