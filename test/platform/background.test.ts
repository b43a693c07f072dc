import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { judgeOffline } from "../../src/judge/offline/judge-task.ts";
import { createOfflineJudge } from "../../src/judge/offline/offline-judge.ts";
import { inBackground } from "../../src/platform/background.ts";
import { checkRunSearch } from "../../src/search/check-run.ts";
import { caption, compareArgs } from "../judge/sample-captions.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { type ModelMock, startModelMock } from "../support/model-mock.ts";
import { referenceRun, write } from "../support/runs.ts";

describe("work in the background thread", () => {
  const task = { chunkId: 0, window: null, gt: caption(4), ref: caption(3), hyp: caption(2), context: "", repeat: 1 };
  const judge = createOfflineJudge();
  let mock: ModelMock;
  before(async () => {
    mock = await startModelMock();
  });
  after(() => mock.close());

  it("leaves this thread free, and gives the same judgement", async () => {
    let done = false;
    const judging = judge.judge(task, new AbortController().signal).finally(() => (done = true));
    await Promise.resolve().then(() => setImmediate());
    assert.equal(done, false);
    assert.deepEqual(await judging, judgeOffline(task));
  });

  it("drops the calls that still wait when a job is cancelled, and serves the next job", async () => {
    const job = new AbortController();
    const calls = Array.from({ length: 500 }, () => judge.judge(task, job.signal));
    job.abort();
    const finished = (await Promise.allSettled(calls)).filter(({ status }) => status === "fulfilled");
    assert.ok(finished.length < 100);
    assert.ok("judgement" in (await judge.judge(task, new AbortController().signal)));
  });

  it("is done on this thread where that feeds nothing, which still hears a cancel", async () => {
    const here = createOfflineJudge(true);
    assert.deepEqual(await here.judge(task, new AbortController().signal), judgeOffline(task));
    const signal = AbortSignal.timeout(5);
    const calls = await Promise.allSettled(Array.from({ length: 5000 }, () => here.judge(task, signal)));
    assert.equal(calls.at(-1)!.status, "rejected");
  });

  it("gives the same report from source as from the bundles, and lets the process end", async () => {
    const args = ["demo", "--no-open", "--json"];
    const fromSource = execa(process.execPath, ["--import", "tsx", "src/cli.ts", ...args], { cwd: projectRoot });
    const [source, bundle] = [await fromSource, await cli(args)].map(({ stdout }) => JSON.parse(stdout));
    assert.deepEqual([bundle.verdict, bundle.judge.name], ["worse", "offline"]);
    assert.ok(bundle.search.queries > 0);
    assert.deepEqual([source.total.delta, source.search], [bundle.total.delta, bundle.search]);
  });

  it("ends the thread when it has had nothing to do, and starts another for the next call", async () => {
    const ask = () => judge.judge(task, new AbortController().signal);
    await ask();
    await setTimeout(1200);
    const started = once(process, "worker");
    assert.deepEqual(await ask(), judgeOffline(task));
    await once((await started)[0], "exit");
  });

  it("reports a fault in the queries as it would here", async () => {
    const input = { folder: referenceRun().path, queries: write(join(scratchFolder(), "queries.jsonl"), "{") };
    const fault = await inBackground("checkRunSearch", input, new AbortController().signal);
    assert.match(fault, /queries\.jsonl/);
    assert.equal(fault, checkRunSearch(input));
    const compare = (queries) => cli(["compare", ...compareArgs(2), ...mock.judgeArgs, "--queries", queries]);
    const damaged = await compare(write(join(scratchFolder(), "queries.jsonl"), "{"));
    assert.deepEqual([damaged.exitCode, /The search check was left out/.test(damaged.stderr)], [0, true]);
    assert.match((await compare(join(scratchFolder(), "missing"))).stderr, /no such file or folder: .*missing/);
  });
});
