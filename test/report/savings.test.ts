import assert from "node:assert/strict";
import { join } from "node:path";
import { parseGpuMemory } from "../../src/capture/gpu-memory.ts";
import { parseConfig } from "../../src/change/config.ts";
import { describeTimeSaved, savingsLines } from "../../src/report/savings-wording.ts";
import { savedInterval } from "../../src/score/time-saved.ts";
import { seededRandom } from "../../src/simulator/random.ts";
import { startSimulator } from "../../src/simulator/simulator.ts";
import { writeFiles } from "../change/repository.ts";
import { FRAMES, folderWithVideos, GT_SERVER, review, SimulatorTarget, useOwnStore } from "../review/support.ts";

describe("what a change saves", () => {
  useOwnStore();

  it("has an interval that holds the true saving, with few sittings or many", () => {
    const random = seededRandom("timings");
    const noisy = (seconds, spread) => seconds * Math.exp(random.between(-spread, spread));
    for (const count of [2, 3, 6, 20]) {
      const covered = Array.from({ length: 400 }, () => {
        const sittings = Array.from({ length: count }, () => ({ ref: noisy(50, 0.2), hyp: noisy(35, 0.2) }));
        const latencies = Array.from({ length: count * 20 }, () => ({ ref: noisy(4, 0.3), hyp: noisy(2.8, 0.3) }));
        const total = (arm) => sittings.reduce((sum, sitting) => sum + sitting[arm], 0);
        const [low, high] = savedInterval(1 - total("hyp") / total("ref"), sittings, latencies)!;
        assert.ok(high < 1);
        return low <= 0.3 && high >= 0.3;
      }).filter(Boolean).length;
      assert.ok(covered >= 360 && covered < 400, `${covered} of 400 with ${count} sittings`);
    }
  });

  it("claims no difference from timings that are too short or too few", () => {
    const sittings = [
      { ref: 0.009, hyp: 0.02 },
      { ref: 0.009, hyp: 0.02 },
    ];
    const time = { saved: -1.22, interval: savedInterval(-1.22, sittings, []) };
    assert.match(describeTimeSaved({ time, unfair: [] }), /^no clear difference in time/);
    assert.equal(savedInterval(0.5, [{ ref: 60, hyp: 30 }], []), null);
    assert.equal(
      describeTimeSaved({ time: { saved: -0.5, interval: [-0.6, -0.4] }, unfair: [] }),
      "50% more time (40% to 60%)",
    );
  });

  it("reads nvidia-smi's memory for one GPU or several, and none from a shared memory", () => {
    assert.deepEqual(["512\n", "40000\n 2000\n", "[N/A]\n", ""].map(parseGpuMemory), [512, 42000, null, null]);
  });

  function paced(chunkMs) {
    const target = new SimulatorTarget(() => ({ SIM_CHUNK_MS: String(chunkMs) }));
    const { start } = target;
    return Object.assign(target, {
      start: async (settings, signal) => ({
        ...(await start(settings, signal)),
        gpuMemory: async () => (settings.role === "ref" ? 20480 : 30720),
      }),
    });
  }

  it("gives latency, tokens and memory, and makes a change that is over its budget worse", async () => {
    const cwd = folderWithVideos({ dock: 10 });
    writeFiles(cwd, { "caption-review.yaml": "budget: {slowdown: 10%, latency: 0.03, memory: 24}" });
    const { verdict, savings, reasons, headline } = await review({ cwd, set: [`${FRAMES}=100`], target: paced(25) });
    assert.deepEqual(savings.latency, { ref: { median: 0.025, p95: 0.025 }, hyp: { median: 0.08, p95: 0.08 } });
    assert.ok(savings.inputTokens!.hyp > 3 * savings.inputTokens!.ref);
    assert.ok(savingsLines(savings).includes("Peak GPU memory: 20.0 GiB → 30.0 GiB"));
    assert.equal(verdict, "worse");
    assert.match(reasons.join("\n"), /allows 10% more time.*\n.*latency of 30 ms.*80 ms.*\n.*24.0 GiB.*30.0 GiB/);
    assert.match(headline, /^Worse/);
  });

  it("does not pass a budget that could not be measured, and refuses an ambiguous one", async () => {
    const cwd = folderWithVideos({ dock: 3 });
    writeFiles(cwd, { "caption-review.yaml": "budget: {memory: 24}" });
    const options = { cwd, set: ["max_tokens=4000"], attest: ["max_tokens"] };
    const { verdict, reasons } = await review({ ...options, target: new SimulatorTarget() });
    assert.equal(verdict, "inconclusive");
    assert.match(reasons[0]!, /budget for GPU memory, which was not measured/);
    assert.throws(() => parseConfig("budget: {slowdown: 10}", "config", cwd), /slowdown.*such as 10%/);
  });

  it("says so when a running server has other work", async () => {
    const cwd = folderWithVideos({ dock: 2 });
    const [idle, busy, truth] = await Promise.all(
      [{}, { SIM_LIVE_STREAMS: "2" }, GT_SERVER].map((env) => startSimulator(env)),
    );
    try {
      const urls = { refUrl: idle!.url, hypUrl: busy!.url, gtUrl: truth!.url };
      const { savings } = await review({ cwd, ...urls, set: ["max_tokens=2000"], resultsRoot: join(cwd, "runs") });
      assert.deepEqual(savings.unfair, ["the server had live streams or requests of others."]);
      assert.match(describeTimeSaved(savings), /not timed fairly/);
    } finally {
      await Promise.all([idle, busy, truth].map((server) => server!.stop()));
    }
  });
});
