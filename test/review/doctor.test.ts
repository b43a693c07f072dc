import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readConfig } from "../../src/change/config.ts";
import { runDoctor } from "../../src/review/doctor/doctor.ts";
import { writeFirstConfig } from "../../src/review/init.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import type { Spec } from "../../src/spec/options.ts";
import { hasFfmpeg } from "../../src/video/ffmpeg.ts";
import { repositoryWith, useEnvironment, writeFiles } from "../change/repository.ts";
import { describeWithEngine } from "../container/engine.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, projectRoot, quietJob, scratchFolder } from "../support/harness.ts";
import { startModelMock } from "../support/model-mock.ts";

const VIDEOS = { "videos/dock.mp4": scriptedVideo({ seconds: 20, seed: "doctor" }) };

async function doctor(options: Spec) {
  const checks = await runDoctor({ judge: "offline", maxWorkers: 1, ...options }, quietJob());
  return Object.fromEntries(checks.map(({ name, status, detail, fix }) => [name, `${status} ${detail} ${fix ?? ""}`]));
}

describe("doctor", () => {
  const start = useSimulators();

  it("reports every check with a fix for each failure, and writes nothing", async () => {
    const [cwd, home] = [scratchFolder(), join(scratchFolder(), "store")];
    const { stdout, exitCode } = await cli(["doctor", "--json", "--judge", "openai"], {
      cwd,
      env: { CAPTION_REVIEW_HOME: home },
    });
    const { checks } = JSON.parse(stdout) as { checks: { name: string; status: string; fix: string | null }[] };
    assert.equal(exitCode, 0);
    assert.equal(
      checks.map(({ name }) => name).join(),
      "git,engine,container,GPU,model,selector,videos,disk,ffmpeg,judge,keys",
    );
    assert.equal(
      checks
        .filter(({ status, fix }) => status === "fail" && fix)
        .map(({ name }) => name)
        .join(),
      "engine,videos,judge,keys",
    );
    assert.ok(!existsSync(home));
  });

  it("reads no folder for an editor that has none open", async () => {
    const checks = await doctor({ cwd: repositoryWith(VIDEOS), withoutFolder: true });
    for (const found of [checks.git, checks.videos]) assert.match(found!, /^skip No folder is open/);
  });

  it("goes on past a change that cannot be read", async () => {
    const cwd = repositoryWith({ ".env": "" }, { ".env": "VLM_INPUT_WIDTH='1" });
    const checks = await doctor({ cwd, dedupDir: join(projectRoot, "media/demo") });
    assert.match(checks.git!, /^fail Line 1 of .env/);
    assert.match(checks.videos!, /^pass 3 scenes, 66 chunks/);
  });

  it("warns of a model's shutdown date, and fails once it has passed", async () => {
    const models = [
      { id: "leaving", shutdown_date: "2999-01-14" },
      { id: "gone", shutdown_date: "2020-01-14" },
      { id: "staying", shutdown_date: null },
    ];
    const mock = await startModelMock({ models });
    const withModel = (name: string) =>
      doctor({
        cwd: scratchFolder(),
        judge: "openai",
        judgeModel: name,
        judgeUrl: mock.url,
        gtModel: name,
        gtEndpoint: mock.url,
      });
    const [leaving, gone, staying] = await Promise.all(models.map(({ id }) => withModel(id))).finally(mock.close);
    assert.match(leaving!.judge!, /^warn .*shuts leaving down on 2999-01-14.*--judge-model/);
    assert.match(gone!.judge!, /^fail .*2020-01-14/);
    assert.match(staying!.judge!, /^pass/);
    if (!hasFfmpeg()) return assert.match(leaving!.keys!, /^fail .*ffmpeg/);
    assert.match(leaving!.keys!, /^warn .*2999-01-14.*--gt-model/);
    assert.match(staying!.keys!, /^pass .*staying at 127.*without a key/);
    assert.equal(mock.requests.length, 0);
  });

  it("captions one chunk only under --deep, and calls the judge only under --live", async () => {
    const [server, mock] = [await start(), await startModelMock()];
    try {
      const judge = { judge: "openai" as const, judgeModel: "m", judgeUrl: `${mock.url}/v1` };
      const options = { cwd: repositoryWith(VIDEOS), refUrl: server.url, hypUrl: server.url, ...judge };
      assert.match((await doctor(options)).model!, /^pass REF runs nim_/);
      assert.deepEqual([server.requests.length, mock.requests.length], [0, 0]);
      await doctor({ ...options, live: true });
      const checks = await doctor({ ...options, deep: true, live: true });
      assert.match(checks.caption!, /^pass .* from 20 frames/);
      assert.match(checks["judge call"]!, /^pass/);
      assert.deepEqual([server.requests.length, server.assets.size, mock.requests.length], [1, 0, 2]);
    } finally {
      await mock.close();
    }
    const broken = await start({ SIM_FAULT: "error-text" });
    const checks = await doctor({ cwd: repositoryWith(VIDEOS), refUrl: broken.url, hypUrl: broken.url, deep: true });
    assert.match(checks.caption!, /^fail .*error text/);
  });
});

describe("init", () => {
  it("writes a valid file for the videos that it finds, and never replaces one", async () => {
    const cwd = repositoryWith({}, { "clips/007.mp4": "", "clips/двор: #2.mkv": "", "clips/notes.txt": "" });
    const { path } = await writeFirstConfig(cwd, "clips");
    const { videos, scenes, margin } = readConfig(path);
    assert.deepEqual([videos, margin], [join(cwd, "clips"), 0.03]);
    assert.deepEqual(
      scenes.map(({ name, video }) => [name, video]),
      [
        ["007", "007.mp4"],
        ["двор: #2", "двор: #2.mkv"],
      ],
    );
    await assert.rejects(writeFirstConfig(cwd), /exists already/);
    assert.deepEqual(readConfig((await writeFirstConfig(scratchFolder())).path).scenes, []);
  });
});

describeWithEngine("doctor and init on a real engine", ["docker-compose"], (engine) => {
  useEnvironment(() => engine().env);

  it("looks at the Compose service where there is no container", async () => {
    const service = "{image: absent/rt-vlm, environment: {VLM_MODEL_TO_USE: openai-compat, MODEL_PATH: 'ngc:a'}}";
    const checks = await doctor({ cwd: repositoryWith({ "compose.yaml": `services: {vlm: ${service}}` }) });
    assert.match(checks.container!, /^warn The image absent\/rt-vlm is not on the engine/);
    assert.match(checks.GPU!, /^(warn|pass) The engine has/);
    assert.match(checks.model!, /^warn .*can hang the start/);
  });

  it("looks inside the development container", async () => {
    const tools = scratchFolder();
    writeFiles(tools, {
      "nvidia-smi": "#!/bin/sh\necho 'L40S, 45012 MiB, 46068 MiB'\n",
      "libgstnvdsframeselector.so": "",
    });
    chmodSync(join(tools, "nvidia-smi"), 0o755);
    const env = { PATH: "/opt/nvidia:/usr/bin:/bin", MODEL_PATH: "/opt/nvidia" };
    const { name } = await engine().devContainer({ env, binds: [`${tools}:/opt/nvidia:ro`] });
    const cwd = repositoryWith(VIDEOS);
    const checks = await doctor({ cwd, rtviContainer: name, preset: "frame-selection", deep: true });
    for (const key of ["engine", "container", "GPU", "model", "selector", "caption"])
      assert.match(checks[key]!, /^pass/);
    assert.match(checks.GPU!, /L40S \(45012 MiB of 46068 MiB free\)/);
    assert.match(
      readFileSync((await writeFirstConfig(cwd)).path, "utf8"),
      new RegExp(`RTVI_CONTAINER.* to one of: ${name}`),
    );
  });

  it("says what a container lacks", async () => {
    const { name, container } = await engine().devContainer({ env: { MODEL_PATH: "/models/absent" } });
    const options = { cwd: repositoryWith(VIDEOS), rtviContainer: name, preset: "frame-selection" as const };
    const checks = await doctor(options);
    for (const key of ["GPU", "model", "selector", "keys"]) assert.match(checks[key]!, /^fail/);
    await container.kill();
    await container.wait();
    assert.match((await doctor(options)).container!, /^fail .*not running.*docker start/);
  });
});
