import assert from "node:assert/strict";
import { type Evidence, settleStatus } from "../../src/capture/setting-status.ts";
import { armRequest, armServer } from "../../src/capture/settings.ts";
import { FRAMES_FIELD, FRAMES_VARIABLE } from "../../src/change/names.ts";
import type { ArmSettings, ChangedSetting } from "../../src/change/types.ts";
import { importedCapture } from "../../src/results/captures.ts";

interface Seen {
  env?: Record<string, string> | null;
  /** A list gives each chunk's, of which the last is two seconds long. */
  frames?: number | number[];
  tokens?: number;
  model?: string;
  version?: string;
  log?: string;
  /** What the arm sets besides the changed setting. */
  also?: Partial<ArmSettings>;
}

function setting(name: string, ref: string | null, hyp: string | null): ChangedSetting {
  const kind = name === name.toLowerCase() ? "request" : "env";
  return { name, kind, serverName: name, ref, hyp, source: null, status: "unverified", evidence: "" };
}

/** Each server has its arm's value unless `env` says otherwise; null stands for a server reached by URL. */
function settle(changed: ChangedSetting, seen: { ref?: Seen; hyp?: Seen } = {}) {
  const settings = (value: string | null, { also }: Seen = {}) => ({
    env: { ...also?.env, ...(changed.kind === "env" && value !== null && { [changed.name]: value }) },
    request: {
      ...also?.request,
      ...(changed.kind === "request" && value !== null && { [changed.name]: JSON.parse(value) }),
    },
  });
  const arms = { ref: settings(changed.ref, seen.ref), hyp: settings(changed.hyp, seen.hyp) };
  const evidence = (arm: "ref" | "hyp"): Evidence => {
    const { env = {}, frames = 20, tokens = 2000, model = "m", version = "3.3.0", log = "" } = seen[arm] ?? {};
    const chunks = [frames].flat().map((frameCount, id, all) => {
      const window = { start: id * 10, end: id * 10 + (id > 0 && id === all.length - 1 ? 2 : 10) };
      return { id, window, text: "", frameCount, inputTokens: tokens };
    });
    return {
      request: { ...armRequest(arms, arm), prompt: "" },
      intended: arms[arm].env,
      server: { env: env && { ...arms[arm].env, ...env }, model, version, startLog: env && log },
      capture: { ...importedCapture(chunks), sampling: !env ? "unknown" : log ? "selector" : "uniform" },
    };
  };
  return settleStatus(changed, { ref: evidence("ref"), hyp: evidence("hyp") });
}

describe("a changed setting's status", () => {
  const both = (seen: Seen) => ({ ref: seen, hyp: seen });
  const byUrl = both({ env: null });
  const ran = (ref: Seen, hyp: Seen, common: Seen = {}) => ({ ref: { ...common, ...ref }, hyp: { ...common, ...hyp } });
  const [url, remote] = [{ env: null }, { env: { VLM_MODEL_TO_USE: "openai-compat" } }];
  const perSecond = { env: null, also: { env: { VLM_USE_FPS_FOR_CHUNKING: "1" } } };
  const selector = (options: string) => ({ log: `[fselect] nvdsframeselector configured: ${options}\n`, frames: 5 });
  const cacheSize = setting("VLLM_MM_PROCESSOR_CACHE_GB", "1", "0");
  const cacheOn = { env: { VLLM_DISABLE_MM_PREPROCESSOR_CACHE: "false" } };
  const cold = { also: { request: { temperature: 0 } } };
  const width = setting("VLM_INPUT_WIDTH", "600", "300");
  const height = { env: { VLM_INPUT_HEIGHT: "300" } };
  const cases: [string, ChangedSetting, Parameters<typeof settle>[1], string][] = [
    ["a variable that the server reads", setting("VLM_BATCH_SIZE", "3", "8"), {}, "applied"],
    [
      "a variable that the start script overwrites",
      setting("VLM_BATCH_SIZE", "3", "8"),
      both({ env: { VLM_BATCH_SIZE: "4" } }),
      "not applied",
    ],
    [
      "a variable that its RTVI_ twin overrides",
      setting("VLLM_MAX_NUM_BATCHED_TOKENS", "1", "2"),
      both({ env: { RTVI_VLLM_MAX_NUM_BATCHED_TOKENS: "9" } }),
      "not applied",
    ],
    ["a switch that any value turns on", setting("VLM_USE_FPS_FOR_CHUNKING", "true", "false"), {}, "not applied"],
    ["a width without a height", setting("VLM_INPUT_WIDTH", null, "320"), {}, "not applied"],
    [
      "a width with a height",
      setting("VLM_INPUT_WIDTH", null, "320"),
      ran({}, { tokens: 700 }, { env: { VLM_INPUT_HEIGHT: "200" } }),
      "applied",
    ],
    ["a selector switch in the wrong case", setting("CHOOSE_FSELECT", null, "True"), {}, "not applied"],
    ["a temperature equal to ours", setting("temperature", null, "0"), {}, "applied"],
    ["a field that this release ignores", setting("media_io_kwargs", null, '{"video":{"fps":1}}'), {}, "not applied"],
    ["a field that some releases ignore", setting("response_format", null, "{}"), {}, "unverified"],
    ["the default frame count, spelt out", setting(FRAMES_VARIABLE, null, "20"), {}, "applied"],
    ["a variable behind a URL", setting("VLM_BATCH_SIZE", "3", "8"), byUrl, "unverified"],
    [
      "pruning that shows in the tokens",
      setting("VLM_VIDEO_PRUNING_RATE", null, "0.5"),
      { ...byUrl, hyp: { env: null, tokens: 1100 } },
      "applied",
    ],
    [
      "pruning whose tokens fewer frames explain",
      setting("VLM_VIDEO_PRUNING_RATE", null, "0.5"),
      { ...byUrl, hyp: { env: null, tokens: 1000, frames: 10 } },
      "unverified",
    ],
    [
      "values that differ but are not the arms'",
      setting("VLM_BATCH_SIZE", "3", "8"),
      ran({ env: { VLM_BATCH_SIZE: "4" } }, {}),
      "not applied",
    ],
    [
      "a value in the arm that sets none",
      setting("VLM_MAX_MODEL_LEN", null, "8"),
      ran({ env: { VLM_MAX_MODEL_LEN: "4" } }, {}),
      "unverified",
    ],
    [
      "the start script's default, spelt out",
      setting("VLLM_GPU_MEMORY_UTILIZATION", null, "0.7"),
      both({ env: { VLLM_GPU_MEMORY_UTILIZATION: "0.7" } }),
      "applied",
    ],
    [
      "a twin, on a release without twins",
      setting("VLLM_ENFORCE_EAGER", "false", "true"),
      both({ env: { RTVI_VLLM_ENFORCE_EAGER: "false" }, version: "3.2.0" }),
      "applied",
    ],
    [
      "frames that the environment has and REF does not use",
      setting(FRAMES_VARIABLE, "8", "18"),
      ran({}, { frames: 18 }),
      "not applied",
    ],
    [
      "fewer frames than the other arm shows there to be",
      setting(FRAMES_VARIABLE, "8", "18"),
      ran({ frames: 4 }, { frames: 18 }, url),
      "not applied",
    ],
    [
      "frames that slow footage may cap",
      setting(FRAMES_VARIABLE, "8", "18"),
      ran({ frames: 8 }, { frames: 10 }, url),
      "unverified",
    ],
    [
      "frames with a short last chunk",
      setting(FRAMES_VARIABLE, "8", "18"),
      ran({ frames: [8, 5] }, { frames: [18, 5] }, url),
      "applied",
    ],
    [
      "frames a second",
      setting(FRAMES_VARIABLE, "2", "0.5"),
      ran({ frames: [20, 4] }, { frames: [5, 1] }, perSecond),
      "applied",
    ],
    [
      "a rate that only the short last chunk meets",
      setting(FRAMES_VARIABLE, "2", "0.5"),
      ran({ frames: [20, 4] }, { frames: [1, 1] }, perSecond),
      "not applied",
    ],
    ["a frame field that the server does not follow", setting(FRAMES_FIELD, "8", "18"), byUrl, "not applied"],
    [
      "frames under the selector",
      setting(FRAMES_VARIABLE, "80", "180"),
      both(selector("selection-count=10")),
      "applied",
    ],
    [
      "a doubtful field that shows",
      setting("media_io_kwargs", null, '{"video":{"fps":1}}'),
      ran({}, { frames: 10 }),
      "applied",
    ],
    ["the selector switch spelt out as off", setting("CHOOSE_FSELECT", null, "false"), {}, "applied"],
    [
      "a selector behind a URL that may be fewer frames",
      setting("CHOOSE_FSELECT", null, "true"),
      ran({}, { frames: [8, 8, 2] }, url),
      "unverified",
    ],
    [
      "a selector that logs another count",
      setting("NVDS_FSELECT_SELECTION_COUNT", "10", "6"),
      both(selector("selection-count=10")),
      "unverified",
    ],
    [
      "a selector build that has the pixel threshold",
      setting("NVDS_FSELECT_MIN_CHANGED_PIXELS", null, "50"),
      ran(selector("a=1, min-changed-pixels=0"), selector("a=1, min-changed-pixels=50")),
      "applied",
    ],
    ["a width that halves the tokens", width, ran({}, { tokens: 1100 }, { ...url, also: height }), "applied"],
    ["a width that raises the tokens", width, ran({}, { tokens: 4000 }, { ...url, also: height }), "not applied"],
    ["a width in the environment that leaves the tokens alone", width, both(height), "unverified"],
    ["the size of a cache that is off", cacheSize, {}, "ignored"],
    ["the size of a cache that is on", cacheSize, both(cacheOn), "applied"],
    ["the size of a cache that one arm has on", cacheSize, ran(cacheOn, {}), "applied"],
    ["the size of a cache that 3.2.0 passes on while off", cacheSize, both({ version: "3.2.0" }), "applied"],
    ["the size of a cache behind a URL", cacheSize, byUrl, "unverified"],
    ["an engine setting with one remote arm", setting("VLLM_ENFORCE_EAGER", null, "true"), ran(remote, {}), "applied"],
    [
      "a remote model's name beside a local model",
      setting("VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME", "a", "b"),
      {},
      "ignored",
    ],
    [
      "a remote model's name",
      setting("VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME", "a", "b"),
      ran({ model: "a" }, { model: "b" }, remote),
      "applied",
    ],
    [
      "models whose folders are named otherwise",
      setting("MODEL_PATH", "ngc:n/a:v1.0", "hf:o/b@12ab"),
      ran({ model: "n_a_v1_0" }, { model: "b" }),
      "applied",
    ],
    ["a model that the environment has and the server lacks", setting("MODEL_PATH", "/m", "/n"), {}, "not applied"],
    ["a live stream's setting", setting("RTVI_RTSP_LATENCY", "1", "2"), byUrl, "ignored"],
    ["top_k for a remote model", setting("top_k", null, "5"), both(remote), "ignored"],
    ["top_k for an unknown backend", setting("top_k", null, "5"), byUrl, "unverified"],
    [
      "top_p at temperature 0 on a release not known",
      setting("top_p", null, "0.5"),
      both({ ...cold, version: "3.2.1" }),
      "unverified",
    ],
    ["top_p while top_k is 1", setting("top_p", null, "0.5"), both({ also: { request: { top_k: 1 } } }), "not applied"],
    [
      "a default top_k under the requests' own",
      setting("VLLM_DEFAULT_TOP_K", null, "5"),
      both({ also: { request: { top_k: 9 } } }),
      "not applied",
    ],
    [
      "a default top_k under a top_k of 20",
      setting("VLLM_DEFAULT_TOP_K", null, "5"),
      both({ also: { request: { top_k: 20 } } }),
      "applied",
    ],
  ];
  for (const [name, changed, seen, status] of cases) {
    it(`is ${status} for ${name}`, () => assert.equal(settle(changed, seen).status, status));
  }

  it("is proved by any one scene, in either order, when a slow video hides the frame count", () => {
    const changed = setting(FRAMES_VARIABLE, "30", "20");
    const [slow, normal] = [both({ frames: 10 }), { ref: { frames: 30 } }];
    assert.equal(settle(changed, slow).status, "not applied");
    assert.equal(settle(settle(changed, slow), normal).status, "applied");
    assert.equal(settle(settle(changed, normal), slow).status, "applied");
  });

  it("stays attested until the evidence settles it", () => {
    const attested = (changed: ChangedSetting, seen = {}) => settle({ ...changed, status: "attested" }, seen).status;
    assert.equal(attested(setting("VLM_BATCH_SIZE", "3", "8"), byUrl), "attested");
    assert.equal(attested(setting("VLM_BATCH_SIZE", "3", "8")), "applied");
    assert.equal(attested(setting("VLLM_MAX_NUM_SEQS", "3", "8")), "ignored");
    assert.equal(attested(setting(FRAMES_VARIABLE, "3", "8"), byUrl), "not applied");
  });

  it("rests on an arm unsetting what only the other sets", () => {
    const arms = { ref: { env: { A: "1" }, request: {} }, hyp: { env: {}, request: {} } };
    assert.deepEqual([armServer(arms, "ref").env.A, armServer(arms, "hyp").env.A], ["1", null]);
  });
});
