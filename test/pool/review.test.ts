import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readCaptionFile } from "../../src/captions/file.ts";
import { perform } from "../../src/core/lifecycle.ts";
import type { Report } from "../../src/report/types.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { runDoctor } from "../../src/review/doctor/doctor.ts";
import { prepareReview } from "../../src/review/jobs.ts";
import type { Simulator } from "../../src/simulator/simulator.ts";
import type { WorkerSpec } from "../../src/workers/kinds.ts";
import { killAndResume } from "../review/kill-points.ts";
import {
  FRAMES,
  folderWithVideos,
  GT_SERVER,
  readTree,
  recordingJob,
  SimulatorTarget,
  useOwnStore,
  usual,
} from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, describeTier, scratchFolder } from "../support/harness.ts";
import { folderWithFootage } from "../truth/support.ts";
import { poolOn, scoresOf } from "./support.ts";

const FEWER = { [FRAMES]: "10" };
const PACED = { SIM_CHUNK_MS: "10" };
const urlsOf = (servers: Simulator[]) => servers.map(({ url }) => url);
const flags = (flag: string, servers: Simulator[]) => servers.flatMap(({ url }) => [flag, url]);

async function review(
  cwd: string,
  { worker, ...options }: Omit<WorkerSpec, "target">,
  job = recordingJob(),
): Promise<Report> {
  return (await perform(prepareReview, { ...usual({ cwd, allFootage: true, ...options }), worker }, job)).result!;
}

describe("a review on a pool", () => {
  useOwnStore();
  const serve = useSimulators();
  const several = (envs: Record<string, string>[]) => Promise.all(envs.map((env) => serve({ ...PACED, ...env })));
  const byUrl = async (ref: Record<string, string>[], hyp: Record<string, string>[]) => ({
    refUrl: urlsOf(await several(ref)),
    hypUrl: urlsOf(await several(hyp)),
    gtUrl: (await serve(GT_SERVER)).url,
  });

  it("shares unequal scenes out, and scores as one worker does although one dies and one stalls", async () => {
    const cwd = folderWithVideos({ long: 33, short: 3 });
    const alone = await review(cwd, { worker: poolOn([new SimulatorTarget()]) });
    const faults = ["", "backend-dies:2", "", "stall:2"];
    const gpus = faults.map(
      (fault, at) =>
        new SimulatorTarget((role) => ({
          SIM_CHUNK_MS: "20",
          SIM_FAULT: role === (at === 1 ? "hyp" : "ref") ? fault : "",
        })),
    );
    const job = recordingJob();
    const pooled = await review(cwd, { worker: poolOn(gpus), stallTimeout: 1.5 }, job);
    assert.deepEqual(scoresOf(pooled), scoresOf(alone));
    assert.match(job.warnings(), /Worker 2 \(GPU 1\) is dropped.*closed[\s\S]*Worker 4 \(GPU 3\) is dropped.*stalled/);
    const parts = JSON.parse(readFileSync(new RunFolder(pooled.folder).scene("long").footage, "utf8"));
    assert.ok(parts.length > 2);
    for (const { ref, hyp } of parts)
      assert.ok(ref.origin.worker === hyp.origin.worker && /[02]/.test(ref.origin.worker));
    assert.ok(gpus.every(({ running }) => running.length === 0));
  });

  it("puts many short videos in flight together, each with its own log, unless the selector runs", async () => {
    const cwd = folderWithVideos(Object.fromEntries([..."abcdefgh"].map((name) => [name, 2])));
    const mostAtOnce = async (options: Omit<WorkerSpec, "target">) => {
      const target = new SimulatorTarget();
      let most = 0;
      const job = recordingJob(() => (most = Math.max(most, target.running[0]?.simulator.assets.size ?? 0)));
      const report = await review(cwd, { worker: poolOn([target]), ...options }, job);
      return { most, report };
    };
    const [together, inTurn] = [await mostAtOnce({}), await mostAtOnce({ requestsAtOnce: 1 })];
    assert.deepEqual(
      [together.most, inTurn.most, (await mostAtOnce({ set: ["CHOOSE_FSELECT=true"] })).most],
      [8, 1, 1],
    );
    assert.deepEqual(scoresOf(together.report), scoresOf(inTurn.report));
    const log = readFileSync(new RunFolder(together.report.folder).scene("c").log("hyp"), "utf8");
    assert.deepEqual([...new Set(log.match(/\w\.mp4/g))], ["c.mp4"]);
    assert.equal(log.match(/Processing completed/g)?.length, 1);
  });

  it("pairs URLs in order, goes on without a pair that is down, and shows each in the plan and in doctor", async () => {
    const cwd = folderWithVideos({ dock: 14 });
    const urls = await byUrl([{}, {}, {}], [FEWER, FEWER]);
    const down = await serve(FEWER);
    await down.stop();
    await assert.rejects(review(cwd, urls), /REF has 3 and HYP 2 servers, which cannot be paired/);
    await assert.rejects(review(cwd, { ...urls, hypUrl: [...urls.hypUrl, urls.refUrl[0]!] }), /named for two workers/);
    const [pool, job] = [{ ...urls, hypUrl: [down.url, ...urls.hypUrl] }, recordingJob()];
    const report = await review(cwd, pool, job);
    assert.deepEqual([report.total.chunks, report.change?.settings[0]?.status], [14, "applied"]);
    assert.match(job.warnings(), /Worker 1 .* is dropped.*No answer/);
    const [{ plan }] = job.events.filter((event) => event.type === "plan") as [{ type: "plan"; plan: never }];
    assert.equal((plan as { lines: string[] }).lines.filter((line) => /^Worker \d: REF at/.test(line)).length, 3);
    const checks = await runDoctor({ ...usual({ cwd }), ...pool }, job);
    assert.deepEqual(
      checks.filter(({ name }) => /^worker/.test(name)).map(({ status }) => status),
      ["fail", "pass", "pass"],
    );
  });

  it("refuses servers of one arm that differ, also when they differ only from an earlier sitting's", async () => {
    const cwd = folderWithVideos({ dock: 14 });
    const refused = async (odd: Record<string, string>, cause: RegExp) =>
      assert.rejects(review(cwd, { ...(await byUrl([{}, {}], [FEWER, { ...FEWER, ...odd }])), set: [] }), cause);
    await refused({ SIM_FAULT: "model-id:other" }, /The HYP servers differ in their model/);
    await refused({ [FRAMES]: "20" }, /The HYP servers differ in their frames for the same chunk/);
    await refused({ VLM_INPUT_WIDTH: "448", VLM_INPUT_HEIGHT: "224" }, /differ in their input tokens/);

    const gpus = (env = {}) => poolOn([1, 2].map(() => new SimulatorTarget(() => env)));
    await review(cwd, { worker: gpus(), desc: "pr" });
    const again = { worker: gpus({ SIM_FAULT: "model-id:other" }), resume: "pr", repeats: 2 };
    await assert.rejects(review(cwd, again), /servers differ in their model/);
  });

  it("gives a setting the worst status that it has on any member", async () => {
    const cwd = folderWithVideos({ a: 7, b: 7 });
    const blind = new SimulatorTarget(() => ({ SIM_CHUNK_MS: "30" }));
    const start = blind.start;
    Object.assign(blind, {
      start: async (...args: Parameters<typeof start>) => ({ ...(await start(...args)), environment: undefined }),
    });
    const worker = poolOn([new SimulatorTarget(() => ({ SIM_CHUNK_MS: "20" })), blind]);
    const { change, verdict } = await review(cwd, { worker, set: ["VLLM_DEFAULT_REPETITION_PENALTY=1.05"] });
    assert.deepEqual([change?.settings[0]?.status, verdict], ["unverified", "inconclusive"]);
    assert.match(String(change?.settings[0]?.evidence), /on one worker \(GPU 1\)/);
  });

  it("equals a clean run after kill -9 and a resume", async () => {
    const [ref, hyp] = [await several([{}, {}, {}]), await several([FEWER, FEWER, FEWER])];
    const args = [...flags("--ref-url", ref), ...flags("--hyp-url", hyp), "--gt-url", (await serve(GT_SERVER)).url];
    await killAndResume({
      cwd: folderWithVideos({ dock: 20, gate: 4 }),
      args: [...args, "--set", `${FRAMES}=10`, "--all-footage"],
      kills: Number(process.env.CAPTION_REVIEW_KILLS ?? 1),
      assertClean: () =>
        assert.deepEqual(
          [...ref, ...hyp].flatMap(({ assets }) => [...assets.keys()]),
          [],
        ),
    });
  });

  it("asks a chart's questions of both arms on one pair, and again elsewhere when that dies", async () => {
    const smaller = { VLM_INPUT_WIDTH: "448", VLM_INPUT_HEIGHT: "224" };
    const [ref, hyp] = [await several([{}, {}]), await several([smaller, smaller])];
    const check = async (pairs: number, onStep = () => {}) => {
      const urls = [...flags("--ref-url", ref.slice(0, pairs)), ...flags("--hyp-url", hyp.slice(0, pairs))];
      const running = cli(
        ["charxiv", "run", "--data", "demo", "--limit", "16", "--judge", "offline", "--json", ...urls],
        { cwd: scratchFolder() },
      );
      running.stderr!.on("data", (text) => /Asking/.test(String(text)) && onStep());
      const { stdout, stderr } = await running;
      return { subsets: JSON.parse(String(stdout) || assert.fail(String(stderr))).subsets, stderr: String(stderr) };
    };
    const [alone, pooled] = [await check(1), await check(2, () => void hyp[1]?.stop())];
    assert.deepEqual(pooled.subsets, alone.subsets);
    assert.match(pooled.stderr, /Worker 2 .* is dropped/);
    hyp[1] = await serve();
    await assert.rejects(check(2), /The HYP servers differ in their input tokens/);
  });
});

describeTier("one video on a pool", ["ffmpeg"], () => {
  const serve = useSimulators();

  it("is indexed, and gets its ground truth, in parts that add up to what one server gives", async () => {
    const cwd = await folderWithFootage({ dock: 655 }, 1);
    const made = async (envs: Record<string, string>[]) => {
      const [servers, home] = [
        await Promise.all(envs.map((env) => serve({ SIM_CHUNK_MS: "3", ...env }))),
        scratchFolder(),
      ];
      const run = (...args: string[]) => cli([...args, "--json"], { cwd, env: { CAPTION_REVIEW_HOME: home } });
      const [index, gt] = [
        await run("index", "videos/dock.mp4", ...flags("--url", servers)),
        await run("gt", "--desc", "gt", ...flags("--gt-url", servers)),
      ];
      const [indexed, truth] = [index, gt].map(({ stdout, stderr }) =>
        new RunFolder(JSON.parse(String(stdout) || assert.fail(String(stderr))).folder).scene("dock"),
      );
      assert.ok(servers.every(({ requests }) => requests.length >= 2));
      assert.deepEqual(
        Object.keys(readTree(home)).filter((path) => /indexing|partial/.test(path)),
        [],
      );
      return [readCaptionFile(indexed!.lone), readCaptionFile(truth!.gt)];
    };
    const alone = await made([{}]);
    assert.equal(alone[0]?.length, 66);
    assert.deepEqual(await made([{}, {}]), alone);
  });
});
