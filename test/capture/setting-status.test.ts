import assert from "node:assert/strict";
import { digestEnvironment, type Evidence, settleStatus } from "../../src/capture/setting-status.ts";
import { armRequest, armServer } from "../../src/capture/settings.ts";
import { FRAMES_VARIABLE } from "../../src/change/names.ts";
import type { ChangedSetting } from "../../src/change/types.ts";
import { importedCapture } from "../../src/results/captures.ts";

interface Seen {
  env?: Record<string, string> | null;
  frames?: number;
  tokens?: number;
}

function setting(name: string, ref: string | null, hyp: string | null): ChangedSetting {
  const kind = name === name.toLowerCase() ? "request" : "env";
  return { name, kind, serverName: name, ref, hyp, source: null, status: "unverified", evidence: "" };
}

/** Each server has its arm's value unless `env` says otherwise; null stands for a server reached by URL. */
function settle(changed: ChangedSetting, seen: { ref?: Seen; hyp?: Seen } = {}) {
  const settings = (value: string | null) => ({
    env: changed.kind === "env" && value !== null ? { [changed.name]: value } : {},
    request: changed.kind === "request" && value !== null ? { [changed.name]: JSON.parse(value) } : {},
  });
  const arms = { ref: settings(changed.ref), hyp: settings(changed.hyp) };
  const evidence = (arm: "ref" | "hyp"): Evidence => {
    const { env = {}, frames = 20, tokens = 1000 } = seen[arm] ?? {};
    const chunk = { id: 0, window: null, text: "", frameCount: frames, inputTokens: tokens };
    return {
      request: armRequest(arms, arm, 1),
      env: digestEnvironment(env && { ...arms[arm].env, ...env }, [changed]),
      capture: { ...importedCapture([chunk]), sampling: env ? "uniform" : "unknown" },
    };
  };
  return settleStatus(changed, { ref: evidence("ref"), hyp: evidence("hyp") });
}

describe("a changed setting's status", () => {
  const both = (seen: Seen) => ({ ref: seen, hyp: seen });
  const byUrl = both({ env: null });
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
      setting("VLLM_MAX_NUM_SEQS", "1", "2"),
      both({ env: { RTVI_VLLM_MAX_NUM_SEQS: "9" } }),
      "not applied",
    ],
    ["a switch that any value turns on", setting("VLM_USE_FPS_FOR_CHUNKING", "true", "false"), {}, "not applied"],
    ["a width without a height", setting("VLM_INPUT_WIDTH", null, "320"), {}, "not applied"],
    [
      "a width with a height",
      setting("VLM_INPUT_WIDTH", null, "320"),
      both({ env: { VLM_INPUT_HEIGHT: "200" } }),
      "applied",
    ],
    ["a selector switch in the wrong case", setting("CHOOSE_FSELECT", null, "True"), {}, "not applied"],
    ["top_k under our temperature of 0", setting("top_k", null, "5"), {}, "not applied"],
    ["a temperature equal to ours", setting("temperature", null, "0"), {}, "applied"],
    ["a field that some releases ignore", setting("media_io_kwargs", null, '{"video":{"fps":1}}'), {}, "unverified"],
    ["the default frame count, spelt out", setting(FRAMES_VARIABLE, null, "20"), {}, "applied"],
    ["a variable behind a URL", setting("VLM_BATCH_SIZE", "3", "8"), byUrl, "unverified"],
    [
      "pruning that shows in the tokens",
      setting("VLM_VIDEO_PRUNING_RATE", null, "0.5"),
      { ...byUrl, hyp: { env: null, tokens: 500 } },
      "applied",
    ],
    [
      "pruning beside fewer frames",
      setting("VLM_VIDEO_PRUNING_RATE", null, "0.5"),
      { ...byUrl, hyp: { env: null, tokens: 500, frames: 10 } },
      "unverified",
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

  it("rests on an arm unsetting what only the other sets", () => {
    const arms = { ref: { env: { A: "1" }, request: {} }, hyp: { env: {}, request: {} } };
    assert.deepEqual([armServer(arms, "ref").env.A, armServer(arms, "hyp").env.A], ["1", null]);
  });
});
