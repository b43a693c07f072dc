import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { poll } from "../../src/capture/poll.ts";
import type { Report } from "../../src/report/types.ts";
import { orMissing } from "../../src/workers/docker/engine.ts";
import { commit, writeFiles } from "../change/repository.ts";
import { killAndResume } from "../review/kill-points.ts";
import { FRAMES, folderWithVideos, GT_SERVER, readTree, useOwnStore } from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { describeWithEngine } from "./engine.ts";
import { assertOnlyDeployed, composeRepository, DEPLOYED, deploy, KILLS } from "./support.ts";

describeWithEngine("the throw-away Compose service", ["docker-compose"], function (engine) {
  this.timeout((KILLS + 1) * 120_000);
  useOwnStore();
  const serve = useSimulators();
  let truth: string[];
  beforeEach(async () => {
    truth = ["--gt-url", (await serve(GT_SERVER)).url];
  });
  const run = (cwd: string, ...args: string[]) =>
    cli(["run", "dock", ...truth, "--judge", "offline", "--json", ...args], { cwd, env: engine().env });

  it("runs each revision's service beside the deployed one's name, and leaks no secret", async () => {
    const cwd = composeRepository(
      "HF_TOKEN=planted-in-file\nRTVI_VLM_MODEL_PATH=git:https://u:planted-in-path@example.invalid/m\n",
    );
    await deploy(engine());
    assert.match(String((await run(cwd)).stderr), new RegExp(`${DEPLOYED} is running.*--allow-unsafe`));
    const { stdout, stderr } = await run(cwd, "--allow-unsafe");
    const { total, change }: Report = JSON.parse(String(stdout) || assert.fail(String(stderr)));
    assert.deepEqual([total.ref.frames?.mean, total.hyp.frames?.mean], [20, 6]);
    assert.deepEqual(
      change?.settings.map(({ name, serverName, status }) => [name, serverName, status]),
      [["RTVI_FRAMES", FRAMES, "applied"]],
    );
    assert.doesNotMatch(JSON.stringify([stdout, stderr, readTree(process.env.CAPTION_REVIEW_HOME!)]), /planted/);
    await assertOnlyDeployed(engine());
  });

  it("runs a copy on each GPU, stops the deployed service once, and goes on without a host that is down", async () => {
    const cwd = folderWithVideos({ dock: 80 }, composeRepository());
    await deploy(engine());
    const hosts = [`unix://${scratchFolder()}/none.sock`, engine().env.DOCKER_HOST].flatMap((host) => [
      "--docker-host",
      host,
    ]);
    const running = run(cwd, "--gpus", "0,3", ...hosts, "--all-footage", "--allow-unsafe");
    const seen = new Set<string>();
    await poll(async () => {
      for (const { Id } of await engine().docker.listContainers()) {
        const info = await orMissing(engine().docker.getContainer(Id).inspect());
        for (const entry of info?.Config.Env ?? []) if (entry.startsWith("NVIDIA_VISIBLE")) seen.add(entry);
      }
      return seen.size === 2 || running.exitCode !== null;
    }, 100);
    const { stdout, stderr } = await running;
    const { total, change }: Report = JSON.parse(String(stdout) || assert.fail(String(stderr)));
    assert.deepEqual([total.chunks, total.hyp.frames?.mean, change?.settings[0]?.status], [80, 6, "applied"]);
    assert.deepEqual([...seen].sort(), ["NVIDIA_VISIBLE_DEVICES=0", "NVIDIA_VISIBLE_DEVICES=3"]);
    assert.match(
      String(stderr),
      /Worker 1: .*left out. No container engine answers[\s\S]*Worker 3: a Compose copy on GPU 3/,
    );
    await assertOnlyDeployed(engine());
  });

  it("tries a host's variables and the service's own fields apart across a kill -9, and reads GPU memory", async () => {
    const cwd = folderWithVideos({ dock: 24 }, composeRepository());
    const tools = scratchFolder();
    writeFileSync(join(tools, "nvidia-smi"), "#!/bin/sh\necho 1000; echo 24\n", { mode: 0o755 });
    const compose = JSON.parse(readFileSync(join(cwd, "compose.yaml"), "utf8"));
    const service = compose.services["rtvi-vlm"];
    service.volumes.push(`${tools}:/opt/gpu:ro`);
    Object.assign(service.environment, { PATH: "/opt/gpu:/usr/bin:/bin", VLM_BATCH_SIZE: "$".concat("{RTVI_BATCH}") });
    commit(cwd, { "compose.yaml": JSON.stringify(compose, null, 2), ".env": "RTVI_FRAMES=20\nRTVI_BATCH=8\n" });
    service.shm_size = "128m";
    writeFiles(cwd, { "compose.yaml": JSON.stringify(compose, null, 2), ".env": "RTVI_FRAMES=2\nRTVI_BATCH=4\n" });
    const reviewed = await run(cwd);
    const { savings }: Report = JSON.parse(String(reviewed.stdout) || assert.fail(String(reviewed.stderr)));
    assert.deepEqual(savings.peakMemoryMiB, { ref: 1024, hyp: 1024 });

    const explain = () => cli(["explain", "--json"], { cwd, env: engine().env });
    const killed = explain();
    killed.stderr!.on("data", (text) => String(text).includes("Starting the RTVI_BATCH") && killed.kill("SIGKILL"));
    assert.equal((await killed).signal, "SIGKILL");
    const { stdout, stderr } = await explain();
    const { settings } = JSON.parse(String(stdout) || assert.fail(String(stderr)));
    assert.deepEqual(Object.fromEntries(settings.map(({ name, finding }) => [name, finding])), {
      RTVI_FRAMES: "guilty",
      RTVI_BATCH: "clear",
      shm_size: "clear",
    });
    assert.doesNotMatch(String(stderr), /Starting the RTVI_FRAMES server/);
    assert.deepEqual(await engine().docker.listContainers({ all: true }), []);
  });

  it("stops at the first crash of a service that would restart for ever", async () => {
    const { stderr, exitCode } = await run(composeRepository("FAULT=missing-library\n"));
    assert.equal(exitCode, 2);
    assert.match(String(stderr), /exited with code 1 before it was ready.*libnvbufsurface/);
    assert.deepEqual(await engine().docker.listContainers({ all: true }), []);
  });

  it("is removed, and the deployed one started again, after kill -9", async () => {
    await deploy(engine());
    const assertClean = () => assertOnlyDeployed(engine());
    await killAndResume({
      cwd: composeRepository(),
      args: ["dock", "--allow-unsafe", ...truth],
      env: engine().env,
      kills: KILLS,
      assertClean,
    });
  });
});
