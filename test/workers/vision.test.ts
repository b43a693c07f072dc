import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { readCaptionFile } from "../../src/captions/file.ts";
import { FRAMES_FIELD, FRAMES_VARIABLE } from "../../src/change/names.ts";
import type { ChangeSummary } from "../../src/change/types.ts";
import { planReview } from "../../src/review/plan.ts";
import { frameBox, frameCount } from "../../src/workers/vision/asking.ts";
import { findVisionServers } from "../../src/workers/vision/recognise.ts";
import { open } from "../../src/workers/vision/worker.ts";
import { repositoryWith } from "../change/repository.ts";
import { useOwnStore } from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, describeTier } from "../support/harness.ts";
import type { MockRequest } from "../support/model-mock.ts";
import { folderWithFootage, partsOf, refusal, startOf, useVisionMocks } from "../truth/support.ts";
import { withoutFfmpeg } from "../video/numbered-video.ts";

const timesOf = (request: MockRequest) =>
  partsOf(request).flatMap(({ text }) => (text?.endsWith(" s:") ? Number.parseFloat(text) : []));
const statuses = ({ settings }: ChangeSummary) =>
  settings.map(({ name, status, evidence }) => `${name} ${status}: ${evidence}`);

/** Something brief happens in the middle of every chunk, and only a frame from then shows it. */
function watching(request: MockRequest) {
  const start = startOf(request);
  const seen = timesOf(request).some((time) => time >= start + 4 && time <= start + 6);
  const event = seen ? `- [${start + 4}.0–${start + 6}.0 s] E1 pick_up box` : "none";
  return `## ENTITIES\n- id: E1\n- category: person\n- subtype: worker\n## TIMELINE\n${event}\n## CRITICAL_EVENTS\nnone\n## UNCERTAIN\nnone`;
}

async function sizeOf(request: MockRequest) {
  const input = Buffer.from(partsOf(request)[1]!.image_url!.url.split(",")[1]!, "base64");
  return (await execa("ffprobe", "-v error -show_entries stream=width,height -of csv=p=0 -".split(" "), { input }))
    .stdout;
}

describeTier("an OpenAI-compatible vision server as an arm", ["ffmpeg"], function () {
  this.timeout(120_000);
  useOwnStore();
  const [serve, simulate] = [useVisionMocks(), useSimulators()];
  const both = (url: string) => ["--ref-url", url, "--hyp-url", url];

  async function review(cwd: string, args: string[], env = {}) {
    const common = [
      ..."run --yes --json --judge offline --desc t --results-root out".split(" "),
      ...(await serve({ reply: watching })).args,
    ];
    const { exitCode, stdout, stderr } = await cli([...common, ...args], { cwd, env });
    return { exitCode, stderr: String(stderr), report: stdout ? JSON.parse(String(stdout)) : null };
  }

  async function planned(url: string, more: object) {
    const { groups } = await planReview(
      { cwd: await folderWithFootage({ dock: 10 }), refUrl: url, hypUrl: url, ...more },
      "capture",
    );
    return groups;
  }

  it("finds that one frame loses what many see, and traces it to the exact frames", async () => {
    const [mock, cwd] = [await serve({ reply: watching }), await folderWithFootage({ dock: 150 }, 10)];
    const { report, stderr } = await review(cwd, [...both(mock.url), "--set", `${FRAMES_VARIABLE}=1`]);
    assert.equal(report?.verdict, "worse", stderr);
    assert.deepEqual(statuses(report.change), [
      `${FRAMES_VARIABLE} applied: The arms were sent 20 and 1 frames a chunk.`,
    ]);
    assert.match(stderr, /video frames, for captions/);
    assert.doesNotMatch(stderr, /message bus|prefix cache/);
    const second = mock.requests.filter((request) => startOf(request) === 10);
    assert.deepEqual(second.map((request) => timesOf(request).length).sort(), [1, 20]);
    const { messages: _messages, ...fields } = second[0]!.body;
    assert.deepEqual(fields, { model: "seer", temperature: 0, seed: 1, max_tokens: 4096, stream: false });
    const stored = readCaptionFile(join(cwd, "out/t/captions/dock/ref.txt"))[1]!;
    assert.deepEqual(stored.frameTimes, timesOf(second.find((request) => timesOf(request).length > 1)!));
    const shown = String((await cli("show dock --chunk 1 --desc t --results-root out".split(" "), { cwd })).stdout);
    assert.match(shown, /It saw 1 frame \(10\.0\), none inside the event; REF saw 5 inside it/);
    assert.doesNotMatch(shown, /inferred/);
  });

  it("waits for ground truth that the same server makes, which would slow one arm", async () => {
    const mock = await serve({ latencyMs: 100 });
    const args = [...both(mock.url.replace("127.0.0.1", "localhost")), ...mock.args, "--set", "max_frames=1"];
    await review(await folderWithFootage({ dock: 200 }), args);
    assert.equal(
      mock.requests.findIndex(({ body }) => "seed" in body),
      20,
    );
  });

  it("gives no time where the server had the frames in its cache, as llama.cpp has on a second review", async () => {
    const reply = (request: MockRequest) => {
      const cached_tokens = timesOf(request).length > 1 ? 600 : 20;
      const usage = { prompt_tokens: 601, completion_tokens: 20, prompt_tokens_details: { cached_tokens } };
      return { status: 200, body: JSON.stringify({ choices: [{ message: { content: watching(request) } }], usage }) };
    };
    const args = [...both((await serve({ reply })).url), "--set", "max_frames=1"];
    const { report, stderr } = await review(await folderWithFootage({ dock: 10 }), args);
    assert.equal(report.total.timeSaved, null);
    assert.deepEqual(stderr.match(/\w+: Its time is left out/g), ["REF: Its time is left out"]);
  });

  it("scales the frames, and does not count a size that the footage never reaches", async () => {
    const mock = await serve({ reply: watching });
    const smaller = await review(await folderWithFootage({ dock: 10 }), [
      ...both(mock.url),
      "--set",
      "vlm_input_width=64",
    ]);
    assert.match(statuses(smaller.report.change)[0]!, /applied: The arms were sent 128×128 and 64×64 pixels/);
    const sizes = await Promise.all(mock.requests.filter((request) => startOf(request) === 0).map(sizeOf));
    assert.deepEqual(sizes.sort(), ["128,128", "64,64"]);
    const larger = await review(await folderWithFootage({ dock: 10 }), [
      ...both(mock.url),
      "--set",
      "vlm_input_width=640",
    ]);
    assert.match(statuses(larger.report.change)[0]!, /unverified: Both arms were sent 128×128/);
    assert.equal(larger.report.verdict, "inconclusive");
  });

  it("leaves REF the server's own sampling when that is the change, and never drops a field that is refused", async () => {
    const reply = (request: MockRequest) =>
      "temperature" in request.body ? refusal(400, "temperature is not supported") : watching(request);
    const mock = await serve({ reply });
    const { exitCode, stderr } = await review(await folderWithFootage({ dock: 10 }), [
      ...both(mock.url),
      "--set",
      "temperature=0.7",
    ]);
    assert.equal(exitCode, 2);
    assert.match(stderr, /Error: HYP of dock: seer turned down chunk 0.*temperature is not supported/);
    assert.ok(mock.requests.every(({ body }) => body.temperature === undefined || body.temperature === 0.7));
  });

  it("says after one call that the model takes no images, and skips a video that cannot be read", async () => {
    const blind = await serve({ reply: () => refusal(500, "image input is not supported") });
    const cwd = await folderWithFootage({ dock: 30 });
    const { exitCode, stderr } = await review(cwd, [...both(blind.url), "--set", "max_frames=1"]);
    assert.deepEqual([exitCode, blind.requests.length], [2, 1]);
    assert.match(stderr, /image input is not supported.*Check that the model takes images/);
    writeFileSync(join(cwd, "videos/broken.mp4"), "no video");
    const captured = await cli(["capture", "--yes", ...both((await serve()).url), "--set", "max_frames=1"], { cwd });
    assert.equal(captured.exitCode, 0, String(captured.stderr));
    assert.match(String(captured.stderr), /Scene broken is skipped/);
  });

  it("gives each server its own key and model, and no provider's key", async () => {
    const [ref, hyp] = [await serve({ models: [{ id: "old" }] }), await serve({ models: [{ id: "new" }] })];
    const env = { OPENAI_API_KEY: "for-openai-only", CAPTION_REVIEW_HYP_KEY: "for-hyp-only" };
    await review(await folderWithFootage({ dock: 10 }), ["--ref-url", ref.url, "--hyp-url", `${hyp.url}/v1/`], env);
    const asked = [ref, hyp].map(({ requests }) => [requests[1]!.body.model, requests[1]!.headers.authorization]);
    assert.deepEqual(asked, [
      ["old", undefined],
      ["new", "Bearer for-hyp-only"],
    ]);
  });

  it("indexes a video, and passes doctor's trial of one chunk", async () => {
    const [mock, cwd] = [await serve(), await folderWithFootage({ dock: 25 })];
    const indexed = await cli(["index", "videos/dock.mp4", "--url", mock.url, "--json"], { cwd });
    assert.equal(JSON.parse(String(indexed.stdout)).chunks, 3);
    assert.deepEqual(mock.requests.map((request) => timesOf(request).length).sort(), [10, 20, 20]);
    const doctor = await cli(["doctor", "--deep", "--judge", "offline", ...both(mock.url)], { cwd });
    assert.match(String(doctor.stdout), /seer captioned the start of dock from 20 frames/);
    assert.equal(mock.requests.length, 4);
  });

  it("is told from RT-VLM, and needs a name where it lists several models or none", async () => {
    const [rtvlm, several, unlisted] = [
      await simulate(),
      await serve({ models: [{ id: "a" }, { id: "b" }] }),
      await serve({ models: undefined }),
    ];
    assert.equal(await findVisionServers({ refUrl: rtvlm.url, hypUrl: rtvlm.url, visionModel: "a" }), null);
    assert.equal(await findVisionServers({ hypUrl: unlisted.url }), null);
    await assert.rejects(findVisionServers({ hypUrl: several.url }), /serves a, b\..*--vision-model/);
    const named = await findVisionServers({ refUrl: unlisted.url, hypUrl: several.url, visionModel: "b" });
    assert.deepEqual(
      named?.flatMap((pair) => Object.values(pair).map(({ model }) => model)),
      ["b", "b"],
    );
    await assert.rejects(findVisionServers({ refUrl: rtvlm.url, hypUrl: several.url, visionModel: "b" }), /one kind/);
    const spec = {
      refUrl: several.url,
      hypUrl: unlisted.url,
      visionModel: "b",
    };
    await withoutFfmpeg(() => assert.rejects(open(spec, []), /Install ffmpeg/));
  });

  it("knows beforehand which settings it cannot apply", async () => {
    const { url } = await serve();
    const cases: [string, RegExp][] = [
      ["max_frames=60", /not applied: A chunk of 10 s has 20 frames with either value/],
      ["CHOOSE_FSELECT=true", /not applied: Both arms use the same running server/],
      ["enable_reasoning=true", /not applied: A vision server is sent pictures/],
      ["model=other", /not applied: The server does not list that model/],
      ["max_fps=1", /unverified/],
    ];
    for (const [set, status] of cases)
      assert.match(statuses((await planned(url, { set: [set] }))[0]!.group.summary)[0]!, status);
    await assert.rejects(planned(url, { set: ["max_frames=many"] }), /max_frames is "many"/);
  });

  describe("the blueprint's video_understanding tool", () => {
    const path = "p/vss-agent/configs/config.yml";
    const agent = (limits: string) => `functions:
  video_understanding:
    _type: video_understanding
    vlm_name: \${VLM_MODEL_TYPE:-nim}_vlm
    system_prompt: Watch closely.
    ${limits}
llms:
  nim_vlm: {_type: nim, max_tokens: 4096}
  rtvi_vlm:
    model_kwargs: {extra_body: {${FRAMES_FIELD}: 7}}
`;
    async function change(route: string, before: string, after: string) {
      const cwd = repositoryWith(
        {
          "p/.env": `VLM_MODEL_TYPE=${route}\nVLM_MAX_MODEL_LEN=8192\n`,
          [path]: agent(before),
          ".gitignore": "videos\nout\n",
        },
        { [path]: agent(after) },
      );
      cpSync(await folderWithFootage({ dock: 10 }), cwd, { recursive: true });
      return cwd;
    }

    for (const route of ["nim", "rtvi"]) {
      it(`has its limits and system prompt applied, in a profile that is deployed with ${route}`, async () => {
        const mock = await serve({ reply: watching });
        const { report, stderr } = await review(await change(route, "max_fps: 2", "max_fps: 1"), both(mock.url));
        assert.deepEqual(
          statuses(report.change),
          ["max_fps applied: The arms were sent 20 and 10 frames a chunk."],
          stderr,
        );
        assert.deepEqual([report.change.unread, report.change.client], [[], "video_understanding without RT-VLM"]);
        assert.ok(mock.requests.every(({ system, body }) => system === "Watch closely." && !("max_fps" in body)));
      });
    }

    it("stays an unread edit on RT-VLM, which is never sent those limits, as does a key that is not applied", async () => {
      for (const [{ url }, key] of [
        [await simulate(), "max_frames"],
        [await serve(), "min_pixels"],
      ] as const) {
        const cwd = await change("rtvi", `${key}: 30`, `${key}: 4`);
        const { change: read } = await planReview({ cwd, refUrl: url, hypUrl: url }, "capture");
        assert.deepEqual([read.groups.length, read.summary.unread.map(({ source }) => source.line)], [0, [6]]);
      }
    });
  });
});

describe("the frames that a vision server is sent", () => {
  it("number what RT-VLM or the agent would take", () => {
    const cases: [object, object, number, number][] = [
      [{}, {}, 10, 20],
      [{}, {}, 60, 24],
      [{}, {}, 0.4, 1],
      [{}, { max_frames: 60, max_fps: 2 }, 12.9, 24],
      [{ [FRAMES_VARIABLE]: "40" }, {}, 10, 40],
      [{ [FRAMES_VARIABLE]: "40" }, { max_frames: 30, max_fps: 1 }, 10, 10],
      [{ [FRAMES_VARIABLE]: "3", VLM_USE_FPS_FOR_CHUNKING: "true" }, {}, 10, 30],
      [{ [FRAMES_VARIABLE]: "3", VLM_USE_FPS_FOR_CHUNKING: "true" }, { [FRAMES_FIELD]: 5 }, 10, 5],
      [{}, { [FRAMES_FIELD]: 0.5, use_fps_for_chunking: true }, 10, 5],
      [{}, { [FRAMES_FIELD]: 40, max_frames: 8 }, 10, 8],
    ];
    for (const [env, request, seconds, count] of cases) {
      assert.equal(
        frameCount({ env: { ...env }, request: { ...request } }, seconds),
        count,
        JSON.stringify([env, request]),
      );
    }
    assert.throws(() => frameCount({ env: {}, request: { [FRAMES_FIELD]: 9999 } }, 10), /at most 512/);
  });

  it("share max_pixels over the clip for Cosmos Reason 2, and have it each for other models", () => {
    const box = (model: string) =>
      frameBox({ env: {}, request: { max_pixels: 960 * 540 } }, { width: 1920, height: 1080 }, model, 4);
    assert.deepEqual([box("nvidia/cosmos-reason1-7b").width, box("nvidia/cosmos-reason2-8b").width], [960, 480]);
  });
});
