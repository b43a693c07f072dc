import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { devContainerWorker } from "../../src/workers/container/dev-container.ts";
import { listProcesses } from "../../src/workers/docker/processes.ts";
import { commit, repositoryWith, writeFiles } from "../change/repository.ts";
import { killAndResume } from "../review/kill-points.ts";
import { FRAMES, folderWithVideos, GT_SERVER, readTree, useOwnStore } from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, findProgram, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";
import { describeWithEngine, START_SCRIPT, writeStartScript } from "./engine.ts";
import { assertAsStartedByHand, KILLS, openContainer, startByHand } from "./support.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}

describeWithEngine("the development container", [], function (engine) {
  this.timeout((KILLS + 1) * 120_000);
  useOwnStore();
  const serve = useSimulators();
  let truth: string[];
  beforeEach(async () => {
    truth = ["--gt-url", (await serve(GT_SERVER)).url];
  });
  const FEWER_FRAMES = ["--set", `${FRAMES}=6`];
  const run = (name: string, args: string[], cwd = folderWithVideos({ dock: 3 }), env = {}) =>
    cli(["run", ...truth, "--judge", "offline", "--json", ...args], {
      cwd,
      env: { ...engine().env, RTVI_CONTAINER: name, ...env },
    });
  const report = ({ stdout, stderr, exitCode }: Awaited<ReturnType<typeof run>>): Report => {
    assert.equal(exitCode, 0, String(stderr));
    return JSON.parse(String(stdout));
  };
  const assertRefused = ({ stderr, exitCode }: Awaited<ReturnType<typeof run>>, message: RegExp) => {
    assert.equal(exitCode, 2);
    assert.match(String(stderr).split("\n").at(-1)!, message);
  };

  it("is reached through exec, and none of its secrets gets out", async () => {
    const secrets = { HF_TOKEN: "planted-in-container", NGC_API_KEY: "planted-key" };
    const workspace = scratchFolder();
    chmodSync(workspace, 0o755);
    writeStartScript(workspace, START_SCRIPT.replace('echo "', 'echo "$HF_TOKEN $NGC_API_KEY '));
    const { name } = await engine().devContainer({ workspace, env: secrets, create: { User: "1001:1001" } });
    const env = { MODEL_PATH: "git:https://user:planted-in-path@example.invalid/model" };
    const cwd = folderWithVideos({ dock: 3 });
    const done = await run(name, ["--preset", "frame-selection"], cwd, env);
    const { total, change, scenes } = report(done);
    assert.equal(total.chunks, 3);
    assert.deepEqual(
      change?.settings.map(({ status }) => status),
      ["applied", "applied"],
    );
    assert.ok(scenes[0]!.perChunk[0]!.hyp.frames.times!.length > 0);

    const failed = await run(name, ["--set", "SIM_FAULT=out-of-memory"], cwd, env);
    assertRefused(failed, /HYP server exited with code 1.*ValueError: Free memory/);
    const stored = JSON.stringify(readTree(process.env.CAPTION_REVIEW_HOME!));
    assert.match(stored, /\[redacted\] \[redacted\] Starting RTVI server with the model git:https/);
    assert.doesNotMatch([stored, done.stdout, done.stderr, failed.stderr].join(), /planted/);
    assert.deepEqual(
      (await listProcesses(await openContainer(engine(), name))).filter(({ ours }) => ours),
      [],
    );
  });

  it("is reached by its port, registers mounted videos by path, and is judged through the claude CLI", async function () {
    if (!findProgram("claude")) return this.skip();
    const [cwd, mock] = [folderWithVideos({ dock: 2 }), await startModelMock()];
    const binds = [`${join(cwd, "videos")}:/footage:ro`];
    // Without bash's relay, only the port can work.
    const noBash = `/dev/null:/usr/bin/bash:ro`;
    const workspace = scratchFolder();
    writeStartScript(workspace, "#!/bin/sh\nexec /opt/rtvi/node /opt/rtvi/simulator.mjs\n");
    const { name } = await engine().devContainer({
      workspace,
      network: "host",
      env: { BACKEND_PORT: await freePort() },
      binds: [...binds, noBash],
    });
    const env = {
      ...mock.claudeEnv(),
      DOCKER_HOST: engine().env.DOCKER_HOST,
      CAPTION_REVIEW_HOME: process.env.CAPTION_REVIEW_HOME,
    };
    const args = ["run", ...truth, "--rtvi-container", name, "--judge", "claude", "--json", ...FEWER_FRAMES];
    const { folder, total } = report(await cli(args, { cwd, env, extendEnv: false }).finally(mock.close));
    assert.deepEqual([total.chunks, total.hyp.frames?.mean], [2, 6]);
    assert.ok(mock.requests.length > 0);
    assert.match(readTree(folder)["server_logs/ref_dock.log"]!, /file=\/footage\/dock\.mp4/);
  });

  it("gives each arm its own revision of the start script", async () => {
    const script = (frames: number) =>
      START_SCRIPT.replace("\n", `\nexport ${FRAMES}=$(( ${frames} + $(cat extra) ))\n`);
    const cwd = repositoryWith({ extra: "1" });
    writeStartScript(cwd, script(11));
    commit(cwd, {});
    writeStartScript(cwd, script(4));
    const { name } = await engine().devContainer({ workspace: cwd });
    assertRefused(
      await run(name, [], folderWithVideos({ dock: 2 }, cwd)),
      /start_rtvi_vlm\.sh changes the code.*--allow-unsafe/,
    );
    const { total, reasons } = report(await run(name, ["--allow-unsafe"], cwd));
    assert.deepEqual([total.ref.frames?.mean, total.hyp.frames?.mean], [12, 5]);
    assert.doesNotMatch(reasons.join(), /own revision/);

    const elsewhere = await engine().devContainer();
    assert.match(
      String((await run(elsewhere.name, ["--plan"], cwd)).stdout),
      /own revision of it. This review cannot pass/,
    );
  });

  it("stops a developer's server only with consent, and puts it back, also after kill -9", async () => {
    const { name } = await engine().devContainer();
    await startByHand(engine(), name);
    assertRefused(await run(name, FEWER_FRAMES), /already running.*--allow-unsafe/);
    await killAndResume({
      cwd: folderWithVideos({ dock: 2 }),
      args: [...truth, "--rtvi-container", name, "--allow-unsafe", ...FEWER_FRAMES],
      env: engine().env,
      kills: KILLS,
      assertClean: () => assertAsStartedByHand(engine(), name),
    });
  });

  it("is put back after Ctrl-C, and after a crash by the next review of any server", async () => {
    const { name } = await engine().devContainer({ env: { SIM_CHUNK_MS: "60000" } });
    await startByHand(engine(), name);
    const interrupt = async (signal: NodeJS.Signals) => {
      const child = run(name, [...FEWER_FRAMES, "--allow-unsafe"]);
      child.stderr!.on("data", (text) => String(text).includes("Starting the HYP server") && child.kill(signal));
      return child;
    };
    assertRefused(await interrupt("SIGINT"), /Cancelled/);
    await assertAsStartedByHand(engine(), name);
    await interrupt("SIGKILL");
    const next = await cli(["index", "videos/dock.mp4", "--url", (await serve()).url], {
      cwd: folderWithVideos(),
    });
    assert.match(String(next.stderr), /Putting back/);
    await assertAsStartedByHand(engine(), name);
  });

  it("is not waited for when a command in it never answers", async () => {
    const container = await openContainer(engine(), (await engine().devContainer()).name);
    await assert.rejects(container.run("sleep 1000", [], { seconds: 0.3 }), /gave no answer/);
  });

  it("is not shared with another user's review", async () => {
    const { name } = await engine().devContainer();
    const theirs = await devContainerWorker(await openContainer(engine(), name), "/workspace", null);
    await theirs.acquire!();
    assertRefused(await run(name, FEWER_FRAMES).finally(theirs.release), /Another review is using container/);
  });

  it("says what to do about a stopped, missing or released container", async () => {
    const stopped = await engine().devContainer();
    await stopped.container.kill();
    await stopped.container.wait();
    assertRefused(
      await run(stopped.name, FEWER_FRAMES),
      /^Error: Container rtvi_vlm-\w+ is not running\. Start it with "docker start/,
    );
    assertRefused(await run("nobody", FEWER_FRAMES), /no container named nobody.*--rtvi-container/);
    const released = await engine().devContainer({ create: { Cmd: ["/opt/rtvi/start_rtvi_vlm.sh"] } });
    assertRefused(await run(released.name, [...FEWER_FRAMES, "--allow-unsafe"]), /main process.*--target compose/);
    const wrapped = await engine().devContainer({ create: { Cmd: ["sh", "-c", "/opt/rtvi/start_rtvi_vlm.sh; true"] } });
    assertRefused(await run(wrapped.name, [...FEWER_FRAMES, "--allow-unsafe"]), /main process.*--target compose/);
    assert.equal((await wrapped.container.inspect()).State.Running, true);
  });

  it("is found through a Docker context whose ssh host goes to the system's ssh", async () => {
    const [{ name }, home] = [await engine().devContainer(), scratchFolder()];
    const relay = `const engine = require("node:net").connect({ path: ${JSON.stringify(engine().socket)}, allowHalfOpen: true });
      require("node:fs").appendFileSync(__filename + ".log", process.argv.slice(2).join(" ") + "\\n");
      process.stdin.pipe(engine).on("end", () => process.stdout.write("", process.exit)).pipe(process.stdout);`;
    writeFileSync(join(home, "ssh"), `#!${process.execPath}\n${relay}`);
    chmodSync(join(home, "ssh"), 0o755);
    writeFiles(home, {
      "config.json": JSON.stringify({ currentContext: "gpu" }),
      [`contexts/meta/${hash("sha256", "gpu")}/meta.json`]: JSON.stringify({
        Endpoints: { docker: { Host: "ssh://me@gpu.invalid:2222" } },
      }),
    });
    const env = { DOCKER_HOST: "", DOCKER_CONFIG: home, PATH: `${home}:${process.env.PATH}` };
    const indexed = await cli(["index", "videos/gate.mp4", "--json", "--rtvi-container", name], {
      cwd: folderWithVideos(),
      env,
    });
    assert.match(String(indexed.stdout), /"chunks":2/, String(indexed.stderr));
    assert.match(readTree(home)["ssh.log"]!, /-l me -p 2222 -- gpu\.invalid docker system dial-stdio/);
  });
});
