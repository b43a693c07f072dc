import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { RtvlmClient } from "../../src/capture/client.ts";
import { CAPTION_PROMPT } from "../../src/capture/prompt.ts";
import { FRAMES_FIELD } from "../../src/change/names.ts";
import { perform } from "../../src/core/lifecycle.ts";
import { prepareTruth } from "../../src/review/jobs.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import { repositoryWith, writeFiles } from "../change/repository.ts";
import { useSimulators } from "../simulator/client.ts";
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
  usual,
} from "./support.ts";

const timedRequests = (target: SimulatorTarget, role: string) =>
  target.starts
    .filter((start) => start.role === role)
    .flatMap(({ simulator }) => simulator.requests.filter((request) => !request.media_info));

describe("a review", () => {
  useOwnStore();
  const serve = useSimulators();

  it("captures a few scenes on two starts, and stores the reference's files", async () => {
    const target = new SimulatorTarget();
    const report = await review({ cwd: folderWithVideos({ a: 2, b: 2, c: 2 }), target, desc: "pr" });
    assert.deepEqual(target.roles, ["hyp", "ref"]);
    assert.deepEqual(target.running, []);
    assert.deepEqual([report.total.chunks, report.total.ref.frames?.mean, report.total.hyp.frames?.mean], [6, 20, 10]);
    assert.equal(report.simulated, true);
    assert.equal(report.change?.settings[0]?.status, "applied");
    const files = readTree(report.folder);
    for (const path of [
      "captions/b/gt.txt",
      "captions/b/ref.txt",
      "captions/b/hyp_pr_v1.txt",
      "summary.md",
      "search/result.json",
    ]) {
      assert.ok(path in files, path);
    }
    assert.equal(files["server_logs/ref_b.log"]!.match(/Created video file query/g)!.length, 1);
    assert.doesNotMatch(files["server_logs/hyp_a.log"]!, /Warmup/);
  });

  it("sends GT its fixed settings, and the arms no field that would hide a variable", async () => {
    const target = new SimulatorTarget();
    const gt = await serve(GT_SERVER);
    await review({ target, gtUrl: gt.url, set: [`${FRAMES}=10`, "prompt=List the ENTITIES."] });
    const [hyp] = target.starts;
    assert.deepEqual([gt.requests[0]!.prompt, gt.requests[0]![FRAMES_FIELD]], [CAPTION_PROMPT, 60]);
    assert.deepEqual([hyp!.env.GST_DEBUG, hyp!.env.MESSAGE_BUS], ["nvdsframeselector:4", ""]);
    const sent = timedRequests(target, "ref")[0]!;
    const protocol = { id: sent.id, model: sent.model, stream: true, stream_options: { include_usage: true } };
    assert.deepEqual(sent, {
      ...protocol,
      prompt: CAPTION_PROMPT,
      chunk_duration: 10,
      temperature: 0,
      top_p: 1,
      top_k: 1,
      seed: 1,
      max_tokens: 4096,
    });
  });

  it("warms each server up, so that a cold one is not timed", async () => {
    const target = new SimulatorTarget((role) => ({ SIM_COLD_MS: role === "ref" ? "1500" : "0" }));
    const report = await review({ cwd: folderWithVideos({ dock: 2 }), target });
    assert.ok(report.total.ref.seconds! < 1.5);
  });

  it("needs one start for a change to request fields", async () => {
    const cwd = folderWithVideos({ a: 1, b: 1, c: 1 });
    const one = new SimulatorTarget();
    const requestOnly = await review({ cwd, target: one, set: [`${FRAMES_FIELD}=5`] });
    assert.deepEqual(one.roles, ["hyp"]);
    assert.deepEqual([requestOnly.total.ref.frames?.mean, requestOnly.total.hyp.frames?.mean], [20, 5]);
  });

  it("judges a finished scene while the next is captured", async () => {
    const job = recordingJob();
    await review({ target: new SimulatorTarget(() => ({ SIM_CHUNK_MS: "1500" })) }, job);
    const done = job.events.flatMap((event) => (event.type === "scene-done" ? `${event.stage} ${event.scene}` : []));
    assert.deepEqual(done.slice(2), ["capture dock", "judge dock", "capture gate", "judge gate"]);
  });

  it("gives repeat k seed k in both arms", async () => {
    const target = new SimulatorTarget();
    const report = await review({ cwd: folderWithVideos({ dock: 2 }), target, repeats: 3 });
    for (const arm of ["ref", "hyp"])
      assert.deepEqual(
        timedRequests(target, arm).map(({ seed }) => seed),
        [1, 2, 3],
      );
    assert.equal(report.repeats, 3);
    assert.ok(existsSync(join(report.folder, "repeats/3/captions/dock/ref.txt")));
  });

  it("measures the noise floor on REF alone, with the restarts of a real review", async () => {
    const [cwd, target] = [folderWithVideos(), new SimulatorTarget()];
    const noise = await review({ cwd, target, noiseFloor: true });
    assert.deepEqual(target.roles, ["ref", "ref"]);
    assert.equal(noise.total.hyp.frames?.mean, 20);
    assert.equal((await review({ cwd, target: new SimulatorTarget() })).noise?.name, noise.name);
  });

  it("skips a missing video with a warning, and one that the server cannot read without a pass", async () => {
    const cwd = folderWithVideos({ dock: 2 });
    writeFiles(cwd, { "videos/broken.mp4": "not a video" });
    const job = recordingJob();
    const report = await review({ cwd, target: new SimulatorTarget(), scenes: ["broken", "dock", "gone"] }, job);
    assert.match(job.warnings(), /Scene gone is skipped/);
    assert.match(job.warnings(), /cannot read .*broken\.mp4/);
    assert.deepEqual([report.total.chunks, report.pendingScenes, report.verdict], [2, ["broken"], "inconclusive"]);
    assert.equal((await review({ cwd, target: new SimulatorTarget() })).total.chunks, 2);
    await assert.rejects(review({ cwd, target: new SimulatorTarget(), scenes: ["broken"] }), /cannot read.*H\.264/);
  });

  it("stays under a server's own token limit, and sees what that cuts off", async () => {
    const job = recordingJob();
    const report = await review({ target: new SimulatorTarget(), set: ["VLM_MAX_GENERATION_TOKENS=60"] }, job);
    assert.match(job.warnings(), /HYP: 3 of 3 chunks were cut off at 60 tokens/);
    assert.equal(report.total.hyp.collapsed, 5);
  });

  it("takes frame counts from the replies of running servers, and leaves no upload there", async () => {
    const [gt, ref, hyp] = await Promise.all([serve(GT_SERVER), serve(), serve({ [FRAMES]: "8" })]);
    const cwd = folderWithVideos({ "склад 1": 2 });
    const report = await review({ cwd, set: [], gtUrl: gt.url, refUrl: `${ref.url}/v1/`, hypUrl: hyp.url });
    assert.deepEqual(report.scenes[0]!.perChunk[0]!.hyp.frames, { count: 8, times: null });
    assert.deepEqual(
      [gt, ref, hyp].map(({ assets }) => assets.size),
      [0, 0, 0],
    );
    assert.equal((await review({ cwd, set: [], refUrl: ref.url, hypUrl: hyp.url })).total.chunks, 2);
  });

  it("lets no second review onto a server, however its address is spelt", async () => {
    const [gt, ref, hyp] = await Promise.all([serve(GT_SERVER), serve(), serve({ SIM_FAULT: "stall:1" })]);
    const urls = { gtUrl: gt.url, refUrl: ref.url, hypUrl: hyp.url, set: [] };
    let second: Promise<unknown> | undefined;
    const job = recordingJob((event) => {
      if (event.type !== "step" || event.message !== "Captioning HYP") return;
      const elsewhere = { ...urls, refUrl: ref.url.replace("127.0.0.1", "localhost"), hypUrl: gt.url };
      second = review(elsewhere).catch(String).finally(hyp.stop);
    });
    await assert.rejects(review(urls, job));
    assert.match(String(await second), /Another review is using/);
  });

  describe("of a change that never reaches the server", () => {
    const statuses = async (options: ReviewOptions) => {
      const report = await review({ cwd: folderWithVideos({ dock: 2 }), target: new SimulatorTarget(), ...options });
      return { report, found: Object.fromEntries(report.change!.settings.map(({ name, status }) => [name, status])) };
    };

    it("tells an image with the frame selector from one without", async () => {
      const preset = { preset: "frame-selection" as const, set: [] };
      const working = await statuses(preset);
      assert.deepEqual(working.found, { CHOOSE_FSELECT: "applied", FSELECT_FULL_STREAM: "applied" });
      assert.ok(working.report.scenes[0]!.perChunk[0]!.hyp.frames.times!.length > 0);
      const lacking = await statuses({ ...preset, target: faulty("no-selector", "hyp") });
      assert.deepEqual(lacking.found, { CHOOSE_FSELECT: "not applied", FSELECT_FULL_STREAM: "not applied" });
      assert.equal(lacking.report.verdict, "inconclusive");
    });

    it("is no pass when a request field masks the variable", async () => {
      const cwd = repositoryWith({ "caption-review.yaml": `request:\n  ${FRAMES_FIELD}: 12\n` });
      const { report, found } = await statuses({ cwd: folderWithVideos({ dock: 2 }, cwd) });
      assert.deepEqual([found[FRAMES], report.verdict], ["not applied", "inconclusive"]);
    });

    it("is no pass when the name is misspelt", async () => {
      const { report, found } = await statuses({ set: ["VLM_BATCH_SIZ=8"] });
      assert.deepEqual([found.VLM_BATCH_SIZ, report.verdict], ["unverified", "inconclusive"]);
    });

    it("is no pass when the server has the frame count but does not use it", async () => {
      const { report, found } = await statuses({ target: faulty(`ignores:${FRAMES}`, "hyp") });
      assert.deepEqual([found[FRAMES], report.verdict], ["not applied", "inconclusive"]);
    });
  });

  describe("and its ground truth", () => {
    const madeTruth = async (options: ReviewOptions) => {
      const job = recordingJob();
      await review({ ...options, target: new SimulatorTarget() }, job);
      return job.events.filter((event) => event.type === "scene-done" && event.stage === "gt").length;
    };
    const breakOff = async (cwd: string) => {
      const gtUrl = (await serve({ ...GT_SERVER, SIM_FAULT: "backend-dies:9" })).url;
      await assert.rejects(review({ cwd, target: new SimulatorTarget(), gtUrl }), /closed after 9 chunks/);
      return serve(GT_SERVER);
    };

    it("follows the footage, the prompt and the model, whatever the file is called", async () => {
      const cwd = folderWithVideos();
      assert.equal(await madeTruth({ cwd }), 2);
      renameSync(join(cwd, "videos/dock.mp4"), join(cwd, "videos/quay.mp4"));
      assert.equal(await madeTruth({ cwd }), 0);
      writeFiles(cwd, {
        "videos/gate.mp4": scriptedVideo({ seconds: 20, seed: "other" }),
        "own.yaml": "prompt: Describe it.\n",
      });
      assert.equal(await madeTruth({ cwd }), 1);
      assert.equal(await madeTruth({ cwd, gtModel: "gpt-5" }), 2);
      assert.equal(await madeTruth({ cwd, config: join(cwd, "own.yaml") }), 2);
    });

    it("comes from GT_SRC, unless that run saw other footage", async () => {
      const cwd = folderWithVideos();
      await perform(prepareTruth, usual({ cwd, target: new SimulatorTarget(), desc: "truth" }), recordingJob());
      assert.equal(await madeTruth({ cwd, gtSrc: "truth", gtModel: "gpt-5" }), 0);
      writeFiles(cwd, { "videos/gate.mp4": scriptedVideo({ seconds: 20, seed: "other" }) });
      await assert.rejects(madeTruth({ cwd, gtSrc: "truth" }), /other footage/);
    });

    it("is dropped when it came from the simulator and the arms are real", async () => {
      const cwd = folderWithVideos();
      await madeTruth({ cwd });
      const { version } = RtvlmClient.prototype;
      RtvlmClient.prototype.version = async () => "3.2.0";
      try {
        await assert.rejects(madeTruth({ cwd }), /This server is real, but .* from the simulator/);
        assert.equal(await madeTruth({ cwd }), 2);
      } finally {
        RtvlmClient.prototype.version = version;
      }
    });

    it("keeps each caption with its footage on a server that ignores media_info", async () => {
      const cwd = folderWithVideos({ dock: 12 });
      const gt = await breakOff(cwd);
      const { streamCaptions } = RtvlmClient.prototype;
      RtvlmClient.prototype.streamCaptions = function (fields, signal) {
        return streamCaptions.call(this, { ...fields, media_info: undefined }, signal);
      };
      try {
        const resumed = await review({ cwd, target: new SimulatorTarget(), gtUrl: gt.url });
        const whole = await review({ cwd, target: new SimulatorTarget(), refreshGt: true });
        assert.deepEqual([resumed.problems, resumed.total.ref.combined], [whole.problems, whole.total.ref.combined]);
      } finally {
        RtvlmClient.prototype.streamCaptions = streamCaptions;
      }
    });

    it("is not paid for twice when its capture breaks off", async () => {
      const cwd = folderWithVideos({ dock: 12 });
      const gt = await breakOff(cwd);
      const resumed = await review({ cwd, target: new SimulatorTarget(), gtUrl: gt.url });
      assert.ok(gt.requests[0]!.media_info!.start_offset >= 50);
      const whole = await review({ cwd, target: new SimulatorTarget(), refreshGt: true });
      assert.deepEqual([resumed.total.chunks, resumed.total.ref.combined], [12, whole.total.ref.combined]);
    });
  });
});
