import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join } from "node:path";
import { openRun } from "../../src/report/open-run.ts";
import type { Report } from "../../src/report/types.ts";
import { findRun } from "../../src/results/run-folder.ts";
import { repositoryWith } from "../change/repository.ts";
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
} from "./support.ts";

const problems = (report: Report) => report.problems.map(({ message }) => message).join("\n");

/** The review stops with this cause, leaves no server running and leaves no run that passes. */
async function assertStops(options: ReviewOptions, cause: RegExp) {
  const cwd = folderWithVideos();
  await assert.rejects(review({ ...options, cwd }), { name: "UserError", message: cause });
  if (options.target instanceof SimulatorTarget) assert.deepEqual(options.target.running, []);
  const { report } = await openRun(findRun({ resultsRoot: join(cwd, "results") }));
  assert.equal(report.verdict, "inconclusive");
  return report;
}

function assertComplete(report: Report) {
  assert.equal(report.total.chunks, 5);
  assert.deepEqual(report.pendingScenes, []);
}

describe("field reports from RT-VLM deployments", () => {
  useOwnStore();
  const serve = useSimulators();
  const serveUrls = async (hyp: Record<string, string>) => {
    const servers = await Promise.all([serve(GT_SERVER), serve(), serve(hyp)]);
    return { servers, urls: { gtUrl: servers[0].url, refUrl: servers[1].url, hypUrl: servers[2].url, set: [] } };
  };

  it("1: names a refused request field and does not retry", async () => {
    let refused = 0;
    const count = ({ response }) => response.statusCode === 422 && refused++;
    subscribe("undici:request:headers", count);
    const options = { target: new SimulatorTarget(), set: ["verify_ssl=false"] };
    await assertStops(options, /verify_ssl.*Extra inputs.*remove that request field/).finally(() => {
      unsubscribe("undici:request:headers", count);
    });
    assert.equal(refused, 1);
  });

  it("2: asks each server for its own model id", async () => {
    const target = new SimulatorTarget((role) => ({ SIM_FAULT: `model-id:nim_${role}_0303-fp8` }));
    assertComplete(await review({ target }));
    const asked = target.starts.flatMap(({ simulator }) => simulator.requests.map(({ model }) => model));
    assert.deepEqual([...new Set(asked)], ["nim_hyp_0303-fp8", "nim_ref_0303-fp8"]);
  });

  it("3: takes a model id with a slash, for the arms and for GT", async () => {
    const target = faulty("model-id:nvidia/Cosmos-Reason1-7B", "ref", "hyp");
    assertComplete(await review({ target, gtModel: "openai/gpt-4.1" }));
  });

  it("4: warns of long chunks seen through one frame", async () => {
    const job = recordingJob();
    const report = await review({ target: faulty("one-frame", "ref") }, job);
    assert.match(job.warnings(), /dock: REF: 3 of 3 chunks were captioned from one frame/);
    assert.match(problems(report), /one frame/);
  });

  it("5: calls a variable that Compose does not forward not applied", async () => {
    const compose = "services:\n  rtvi-vlm:\n    image: vss-rt-vlm\n    environment:\n      LOG_LEVEL: INFO\n";
    const cwd = repositoryWith({ "compose.yaml": compose, ".env": `${FRAMES}=20\n` }, { ".env": `${FRAMES}=4\n` });
    const report = await review({ cwd: folderWithVideos({ dock: 3 }, cwd), set: [], target: new SimulatorTarget() });
    assert.deepEqual(report.groups, []);
    assert.equal(report.change?.settings[0]?.status, "not applied");
    assert.equal(report.verdict, "inconclusive");
    assert.match(report.reasons.join(), /not applied/);
  });

  it("5: calls a setting that a running server lacks not applied", async () => {
    const report = await review({ ...(await serveUrls({})).urls, set: [`${FRAMES}=4`] });
    assert.equal(report.change?.settings[0]?.status, "not applied");
    assert.equal(report.verdict, "inconclusive");
  });

  it("6: stops a crash loop early and shows its log line", async () => {
    const cause = /HYP server keeps restarting.*ValueError: Free memory on device cuda:0/;
    const report = await assertStops({ target: faulty("crash-loop", "hyp") }, cause);
    assert.match(Object.values(readTree(join(report.folder, "failed"))).join(), /Free GPU memory is/);
  });

  it("7: reports an exit before the port opens", async () => {
    await assertStops({ target: faulty("missing-library", "hyp") }, /exited with code 1.*libnvbufsurface\.so\.1\.0\.0/);
  });

  it("8: reports a death during warm-up", async () => {
    await assertStops({ target: faulty("warmup-crash", "ref") }, /REF server exited.*Segmentation fault/);
  });

  it("9: waits past the start timeout while the log moves", async () => {
    const target = new SimulatorTarget((_, start) => (start === 0 ? { SIM_FAULT: "slow-start:1400" } : {}));
    assertComplete(await review({ target, startTimeout: 1 }));
  });

  it("10: applies the deadline to a start that neither ends nor logs", async () => {
    const options = { target: faulty("hang", "hyp"), startTimeout: 0.2 };
    await assertStops(options, /HYP server was not ready within the start timeout.*--start-timeout/);
  });

  it("11: notices a stall while pings go on", async () => {
    const target = new SimulatorTarget(() => ({ SIM_FAULT: "stall:2", SIM_PING_MS: "10" }));
    await assertStops({ target, stallTimeout: 1 }, /stalled after 2 chunks/);
  });

  it("11: notices a socket that closes without [DONE]", async () => {
    await assertStops({ target: faulty("backend-dies:2", "ref") }, /closed after 2 chunks.*backend is unavailable/);
  });

  it("12: counts empty captions as collapsed", async () => {
    const report = await review({ target: faulty("empty-captions:1", "hyp") });
    assert.deepEqual([report.total.ref.collapsed, report.total.hyp.collapsed], [0, 3]);
    assert.match(report.verdict, /worse|inconclusive/);
  });

  it("13: reports captions that ignore the schema", async () => {
    const report = await review({ target: faulty("off-schema", "hyp") });
    assert.match(problems(report), /HYP.*(sections|schema|structure)/i);
  });

  it("14: falls back to the route of release 3.1", async () => {
    const gt = await serve({ ...GT_SERVER, SIM_FAULT: "old-route" });
    assertComplete(await review({ target: faulty("old-route", "ref", "hyp"), gtUrl: gt.url }));
  });

  it("15: retries a delete that is refused", async () => {
    const { urls, servers } = await serveUrls({ SIM_FAULT: "delete-busy:3" });
    assertComplete(await review(urls));
    assert.deepEqual(
      servers.map(({ assets }) => assets.size),
      [0, 0, 0],
    );
  });

  it("15: keeps a finished capture whose file cannot be deleted", async () => {
    assertComplete(await review({ target: faulty("delete-busy:1000000", "ref", "hyp") }));
  });

  it("16: finds the reason behind a bare failure record, even without a log", async () => {
    const { urls, servers } = await serveUrls({ SIM_FAULT: "context-overflow" });
    await assertStops(urls, /HYP of dock.*Input exceeds model limits.*VLM_MAX_MODEL_LEN/);
    assert.equal(servers[2].assets.size, 0);
  });

  it("17: does not call a server that disagrees with itself improved", async () => {
    const cwd = folderWithVideos({ dock: 21, gate: 21, yard: 21 });
    for (const seed of [1, 2, 3]) {
      const target = new SimulatorTarget((_, start) => ({ SIM_FAULT: `erratic:${seed}${start + 1}` }));
      const report = await review({ cwd, target, set: ["VLM_BATCH_SIZE=8"] });
      assert.notEqual(report.total.delta.combined, 0);
      assert.notEqual(report.verdict, "improved");
    }
  });

  it("never takes a stream with a chunk missing for a whole one", async () => {
    await assertStops({ target: faulty("drops-chunk:2", "hyp") }, /failed the request after 2 chunks, at chunk 2/);
    await assertStops({ target: faulty("decode-error:2", "hyp") }, /Decode error: decoded 0 frame/);
  });

  it("stores no ground truth that is made of error texts", async () => {
    const cwd = folderWithVideos();
    const [broken, gt] = [await serve({ ...GT_SERVER, SIM_FAULT: "error-text" }), await serve(GT_SERVER)];
    const target = new SimulatorTarget();
    await assert.rejects(review({ cwd, target, gtUrl: broken.url }), /3 of 3 chunks came back as "Error/);
    assertComplete(await review({ cwd, target, gtUrl: gt.url }));
    assert.equal(gt.requests.length, 2);
  });
});
