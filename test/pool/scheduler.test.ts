import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ServerFailure } from "../../src/capture/launch.ts";
import { WorkerLost } from "../../src/capture/target.ts";
import type { Arm } from "../../src/core/arms.ts";
import { describeStep } from "../../src/core/job.ts";
import { Laggards } from "../../src/core/laggards.ts";
import { runItems, type StartedServer, type WorkItem } from "../../src/core/scheduler.ts";
import { UserError } from "../../src/platform/errors.ts";
import { poolOf } from "../../src/workers/pool.ts";
import { simulatorWorker } from "../../src/workers/simulator/worker.ts";
import type { Worker } from "../../src/workers/worker.ts";
import { faulty, recordingJob, SimulatorTarget, useOwnStore } from "../review/support.ts";
import { poolOn } from "./support.ts";

const arm = (name: string, env = {}): Arm => ({
  name,
  server: { role: "hyp", env },
  serverKey: name,
  intended: {},
  request: {},
});
const ARMS = ["A", "B", "C"].map((name) => arm(name));
const targets = (count: number) => Array.from({ length: count }, () => new SimulatorTarget());
const crash = () => new ServerFailure("It crashed.", "Fix that.", "");

/** Runs every arm on every unit. `results` has, by unit and arm, the member whose result counts. */
async function schedule(
  worker: Worker,
  units: number,
  { arms = ARMS, chunks = Infinity, act = (_name: string, _server: StartedServer): unknown => {}, spec = {} } = {},
) {
  const [job, results, failures, runs] = [recordingJob(), new Map<string, string>(), [] as string[], [] as string[]];
  const items = arms.flatMap((arm) =>
    Array.from({ length: units }, (_, unit): WorkItem => {
      const name = `${unit}${arm.name}`;
      return {
        ...{ worker, arm, chunks, unit: String(unit) },
        async run(server) {
          runs.push(name);
          await sleep(15);
          await act(name, server);
          results.set(name, server.member.description);
        },
        onUndone: () => results.delete(name),
        onFailure: (error) => failures.push(`${name} ${(error as UserError).reason}`),
      };
    }),
  );
  await runItems(items, spec, job, { stage: "capture" });
  for (const [name, member] of results) assert.equal(member, results.get(name.replace(/\D$/, "B")) ?? member, name);
  const steps = job.events.flatMap((event) => (event.type === "step" ? describeStep(event) : [])).join("\n");
  return { results, failures, runs, steps, warnings: job.warnings() };
}

/** Members that share fewer GPUs, which go to whoever asks first. */
function sharingGpus(members: number, gpus: number) {
  const holders = new Set<SimulatorTarget>();
  const member = (inner: SimulatorTarget, at: number): Worker => ({
    ...simulatorWorker({
      log: inner.log,
      async start(settings, signal) {
        const server = await inner.start(settings, signal);
        const hasGpu = () => holders.has(inner) || (holders.size < gpus && Boolean(holders.add(inner)));
        return {
          url: async () => (hasGpu() ? server.url() : null),
          waiting: async () => (hasGpu() ? null : new UserError("No node has a free GPU.", "Wait.")),
        };
      },
      async stop() {
        holders.delete(inner);
        await inner.stop();
        // Long enough for one that waits to take it.
        await sleep(40);
      },
    }),
    description: `slot ${at}`,
  });
  return { pool: poolOf(targets(members).map(member)), holders };
}

describe("the scheduler on a pool", () => {
  useOwnStore();

  it("runs each unit on one member, and each arm on one start of every member", async () => {
    const gpus = targets(3);
    const { results, runs, steps } = await schedule(poolOn(gpus), 12);
    assert.deepEqual([results.size, runs.length, new Set(results.values()).size], [36, 36, 3]);
    assert.deepEqual(
      gpus.map(({ starts, running }) => [starts.length, running.length]),
      [
        [3, 0],
        [3, 0],
        [3, 0],
      ],
    );
    assert.match(steps, /\[Worker 3\] Starting the B server/);
  });

  it("takes on only the members that repay their start, and a spare for one that fails", async () => {
    const gpus = [faulty("out-of-memory", "hyp"), ...targets(3)];
    const pool = poolOn(gpus, { simulated: { start: 180, chunk: 2.5 } });
    const { results, warnings } = await schedule(pool, 10, { chunks: 5 });
    assert.deepEqual([results.size, gpus.map(({ starts }) => starts.length)], [30, [1, 3, 3, 0]]);
    assert.match(warnings, /^Worker 1 \(GPU 0\) is dropped.*exited with code 1/);
  });

  for (const [what, error] of [
    ["is lost", new WorkerLost("It is gone.", "Wait.")],
    ["crashes", crash()],
  ] as const) {
    it(`does all of a unit again where its member ${what}`, async () => {
      const act = (name: string, { member }: StartedServer) =>
        member.description === "GPU 1" && name.endsWith("C") && Promise.reject(error);
      const { results, failures, runs } = await schedule(poolOn(targets(3)), 6, { act });
      assert.deepEqual([results.size, failures], [18, []]);
      assert.ok(runs.length > 19 && ![...results.values()].includes("GPU 1"));
    });
  }

  it("renews a lone member that can have another GPU, twice at most", async () => {
    let [losses, renewals] = [2, 0];
    const worker = poolOn(targets(1), { renew: () => renewals++ });
    const act = (name: string) =>
      name === "0B" && losses-- > 0 && Promise.reject(new WorkerLost("It is gone.", "Wait."));
    const { runs } = await schedule(worker, 1, { act });
    assert.deepEqual([runs.join(" "), renewals], ["0A 0B 0A 0B 0A 0B 0C", 2]);
    losses = 3;
    await assert.rejects(schedule(worker, 1, { act }), /It is gone/);
  });

  it("tries work that crashes a server on two members, and a refused one on one, and keeps them all", async () => {
    const errors: Record<string, Error> = { "0A": crash(), "1A": new UserError("It is refused.", "Fix that.") };
    const act = (name: string) => errors[name] && Promise.reject(errors[name]);
    const { failures, runs, results } = await schedule(poolOn(targets(4)), 24, { act, arms: ARMS.slice(0, 1) });
    assert.deepEqual(failures.sort(), ["0A It crashed.", "1A It is refused."]);
    assert.deepEqual([runs.length, results.size], [25, 22]);
  });

  it("fails an arm that starts nowhere without trying the spares, and does nothing else again", async () => {
    const gpus = targets(5);
    const arms = [arm("A"), arm("X", { SIM_FAULT: "out-of-memory" }), arm("B")];
    const pool = poolOn(gpus, { simulated: { start: 10, chunk: 1 } });
    const { failures, runs } = await schedule(pool, 8, { arms, chunks: 1 });
    assert.deepEqual([failures.length, runs.length], [8, 16]);
    assert.ok(gpus.filter(({ starts }) => starts.some(({ env }) => env.SIM_FAULT)).length <= 3);
  });

  it("is not held up by a member that hangs, or that never gets a GPU", async () => {
    const hanging = faulty("hang", "hyp");
    assert.equal((await schedule(poolOn([hanging, ...targets(1)]), 4)).results.size, 12);
    assert.deepEqual([hanging.starts.length, hanging.running.length], [1, 0]);
    const { pool, holders } = sharingGpus(3, 2);
    const { runs, steps, warnings } = await schedule(pool, 12);
    assert.deepEqual([runs.length, warnings, holders.size], [36, "", 0]);
    assert.match(steps, /\[Worker \d\] The HYP server is waiting. No node has a free GPU/);
  });

  it("gives the cause where no member gets a GPU, or none is left", async () => {
    const { failures } = await schedule(sharingGpus(2, 0).pool, 1, {
      arms: ARMS.slice(0, 1),
      spec: { startTimeout: 0.2 },
    });
    assert.match(failures.join(), /still waiting after 0.2 s. No node has a free GPU/);
    const act = () => Promise.reject(new WorkerLost("It is gone.", "Wait."));
    await assert.rejects(schedule(poolOn(targets(2)), 2, { act }), /No worker is left. It is gone/);
  });

  it("takes an item from a silent member once, and only when another is idle and has finished one", async () => {
    let isIdle = true;
    const [laggards, item] = [new Laggards(() => isIdle, 20), {} as WorkItem];
    const wait = (ms: number, of = item) =>
      laggards.watch(of, recordingJob(), ({ signal }) => sleep(ms, undefined, { signal }));
    await wait(30);
    await assert.rejects(wait(20_000), (error) => error instanceof WorkerLost && /stalled/.test(error.message));
    await wait(200);
    isIdle = false;
    await wait(800, {} as WorkItem);
  });

  it("holds a host once for all its members, until the last is done", async () => {
    const calls: string[] = [];
    const note = (call: string) => async () => void calls.push(call);
    const host = {
      ...simulatorWorker(new SimulatorTarget()),
      locks: ["host"],
      acquire: note("hold"),
      release: note("free"),
    };
    await schedule(poolOn(targets(2), { host, acquire: note("in"), release: note("out") }), 2);
    assert.equal(calls.join(" "), "hold in in out out free");
  });
});
