import assert from "node:assert/strict";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { repositoryWith } from "../change/repository.ts";
import {
  FRAMES,
  faulty,
  folderWithVideos,
  GT_SERVER,
  type ReviewOptions,
  readTree,
  recordingJob,
  review,
  SimulatorTarget,
  useOwnStore,
} from "../review/support.ts";
import { chunks, useSimulators } from "../simulator/client.ts";
import { cli, scratchFolder } from "../support/harness.ts";

type Env = Record<string, string>;
const EARLY = { SIM_RELEASE: "3.2.0" };

describe("a review, on a server that behaves as RT-VLM's source does,", () => {
  useOwnStore();
  const serve = useSimulators();
  const on = (env: Env) => new SimulatorTarget(() => env);
  const reviewed = (options: ReviewOptions, job = recordingJob()) =>
    review({ cwd: folderWithVideos({ dock: 6 }), ...options }, job);
  const statuses = ({ change }: Report) => change!.settings.map(({ status }) => status);
  const identical = ({ folder }: Report) => {
    const files = Object.entries(readTree(join(folder, "captions/dock")));
    const [ref, hyp] = [/^ref\.txt$/, /^hyp_.*\.txt$/].map((name) => files.find(([path]) => name.test(path))![1]);
    const items = (text = "") => text.match(/^ *- .*/gm)!.join();
    return items(ref) === items(hyp);
  };
  const byUrl = async (ref: Env, hyp: Env) => ({
    gtUrl: (await serve(GT_SERVER)).url,
    refUrl: (await serve(ref)).url,
    hypUrl: (await serve(hyp)).url,
  });
  const withRequest = (request: string) =>
    folderWithVideos({ dock: 6 }, repositoryWith({ "caption-review.yaml": `request: {${request}}\n` }));

  it("meets release 3.2.0, which at temperature 0 varies and loses actions unless top_k is 1", async () => {
    const server = await serve(EARLY);
    const captions = async (fields: object) =>
      (await chunks(server, { temperature: 0, top_p: 1, max_tokens: 4096, ...fields }, { seconds: 600 }))
        .map(({ content }) => content)
        .join();
    const actions = (text: string) => text.match(/s\] E\d/g)!.length;
    const [sampled, greedy] = [await captions({}), await captions({ top_k: 1 })];
    assert.notEqual(await captions({}), sampled);
    assert.equal(await captions({ top_k: 1 }), greedy);
    assert.ok(actions(sampled) < 0.85 * actions(greedy));
  });

  it("decodes greedily on 3.2.0, also when the reviewer asks only for temperature 0", async () => {
    const set = ["VLM_BATCH_SIZE=8"];
    assert.ok(identical(await reviewed({ target: on(EARLY), set })));
    assert.ok(!identical(await reviewed({ target: on(EARLY), set, cwd: withRequest("temperature: 0.4") })));
    assert.ok(identical(await reviewed({ target: on(EARLY), set, cwd: withRequest("temperature: 0") })));
  });

  for (const change of ["top_k=5", "top_p=0.3", "VLLM_DEFAULT_TOP_K=5"]) {
    it(`lets ${change} show in the captions`, async () => {
      const report = await reviewed({ target: on({}), set: [change] });
      assert.deepEqual([statuses(report), identical(report)], [["applied"], false]);
    });
  }

  it("calls top_k at temperature 0 tested only on the release where it acts", async () => {
    const options = { set: ["top_k=5"], cwd: withRequest("temperature: 0") };
    const [early, later] = [
      await reviewed({ ...options, target: on(EARLY) }),
      await reviewed({ ...options, target: on({}) }),
    ];
    assert.deepEqual([statuses(early), identical(early)], [["applied"], false]);
    assert.deepEqual([statuses(later), identical(later)], [["not applied"], true]);
  });

  it("does not take the complaint about a missing selector for the selector", async () => {
    const report = await reviewed({ target: faulty("no-selector", "hyp"), set: ["CHOOSE_FSELECT=true"] });
    assert.deepEqual(statuses(report), ["not applied"]);
  });

  it("says which settings arrived and were ignored", async () => {
    const set = ["VLLM_MAX_NUM_SEQS=8", "VLLM_MM_PROCESSOR_CACHE_GB=4", "NVDS_FSELECT_MIN_CHANGED_PIXELS=500"];
    const report = await reviewed({ target: on({ CHOOSE_FSELECT: "true" }), set: [...set, "KAFKA_ENABLED=true"] });
    assert.deepEqual(statuses(report), ["ignored", "ignored", "ignored", "ignored"]);
    const remote = await reviewed({ target: on(GT_SERVER), set: ["VLM_VIDEO_PRUNING_RATE=0.9"] });
    assert.deepEqual([statuses(remote), identical(remote)], [["ignored"], true]);
  });

  it("keeps one server's prefix cache from speeding up the second arm", async () => {
    const latency = async (...args: Parameters<typeof chunks>) => Object((await chunks(...args))[0]).chunk_latency_ms;
    const caching = await serve({ SIM_CHUNK_MS: "2" });
    assert.deepEqual([await latency(caching), await latency(caching, { prompt: "Describe it." })], [2, 0.9]);

    const [target, job] = [on({}), recordingJob()];
    await reviewed({ target, set: ["prompt=List the ENTITIES."] }, job);
    const { env } = target.starts.find(({ role }) => role === "hyp")!;
    const started = await serve({ ...env, SIM_CHUNK_MS: "2" });
    assert.deepEqual([await latency(started), await latency(started, { prompt: "Describe it." })], [2, 2]);
    assert.doesNotMatch(job.warnings(), /cache/);
  });

  it("warns of the cache where one running server sees the same frames twice", async () => {
    const urls = await byUrl({}, {});
    const warnings = async (refUrl: string, change: string) => {
      const job = recordingJob();
      await reviewed({ ...urls, refUrl, set: [change] }, job);
      return job.warnings();
    };
    assert.match(await warnings(urls.hypUrl, "prompt=List the ENTITIES."), /REF: .*unfair.*cache/);
    assert.doesNotMatch(await warnings(urls.refUrl, "prompt=List the ENTITIES."), /cache/);
    assert.doesNotMatch(await warnings(urls.hypUrl, "num_frames_per_second_or_fixed_frames_chunk=5"), /cache/);
  });

  it("says that a chart check leaves the system prompt out", async () => {
    const { refUrl, hypUrl } = await byUrl({}, { VLM_SYSTEM_PROMPT: "Be brief." });
    const args = ["charxiv", "run", "--data", "demo", "--judge", "offline", "--limit", "4", "--json"];
    const change = ["--ref-url", refUrl, "--hyp-url", hypUrl, "--set", "VLM_SYSTEM_PROMPT=Be brief."];
    const { stdout } = await cli([...args, ...change], { cwd: scratchFolder() });
    assert.match(String(stdout), /chat route does not use VLM_SYSTEM_PROMPT/);
  });

  const LONG_PROMPT = "You watch a loading dock. ".repeat(8);
  const running: [name: string, change: [string, string], ran: [string, string], status: string][] = [
    [FRAMES, ["8", "18"], ["8", "18"], "applied"],
    [FRAMES, ["8", "18"], ["20", "18"], "not applied"],
    ["VLM_VIDEO_PRUNING_RATE", ["", "0.5"], ["", "0.5"], "applied"],
    ["VLM_VIDEO_PRUNING_RATE", ["", "0.5"], ["0.5", ""], "not applied"],
    ["VLM_VIDEO_PRUNING_RATE", ["", "0.9"], ["", "0.4"], "unverified"],
    ["VLM_SYSTEM_PROMPT", ["", LONG_PROMPT], ["", LONG_PROMPT], "applied"],
    ["VLM_SYSTEM_PROMPT", ["", LONG_PROMPT], ["", "Be brief."], "unverified"],
    ["MODEL_PATH", ["ngc:a/b:1", "/models/c"], ["ngc:a/b:1", "/models/c"], "applied"],
    ["MODEL_PATH", ["ngc:a/b:1", "/models/c"], ["/models/c", "ngc:a/b:1"], "not applied"],
    ["MODEL_PATH", ["ngc:a/b:1", "/models/c"], ["/models/d", "/models/c"], "unverified"],
    ["CHOOSE_FSELECT", ["", "true"], ["", "true"], "applied"],
    ["CHOOSE_FSELECT", ["", "true"], ["true", ""], "not applied"],
  ];
  for (const [name, [before, after], ran, status] of running) {
    const show = (values: string[]) => values.map((value) => value.slice(0, 12) || "unset").join(" and ");
    it(`finds ${name} of ${show([before, after])} ${status} on running servers with ${show(ran)}`, async () => {
      const compose = `services:\n  rtvi-vlm:\n    image: vss-rt-vlm\n    environment:\n      ${name}: \${VALUE:-}\n`;
      const files = { "compose.yaml": compose, ".env": `VALUE="${before}"\n` };
      const cwd = folderWithVideos({ dock: 6 }, repositoryWith(files, { ".env": `VALUE="${after}"\n` }));
      const report = await reviewed({
        ...(await byUrl({ [name]: ran[0] }, { [name]: ran[1] })),
        cwd,
        set: [],
        allowUnsafe: true,
      });
      assert.deepEqual(statuses(report), [status]);
    });
  }
});
