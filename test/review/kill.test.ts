import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { poll } from "../../src/capture/poll.ts";
import { runsOfKind, statusOf } from "../../src/results/run-folder.ts";
import { scriptedVideo } from "../../src/simulator/video.ts";
import { writeFiles } from "../change/repository.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { killAndResume } from "./kill-points.ts";
import { FRAMES, folderWithVideos, GT_SERVER } from "./support.ts";

describe("kill -9", () => {
  const serve = useSimulators();

  it("at 20 seeded points changes no caption, score or verdict, and leaves no upload", async function () {
    this.timeout(400_000);
    const pace = { SIM_CHUNK_MS: "8" };
    const servers = await Promise.all([serve(GT_SERVER), serve(pace), serve({ ...pace, [FRAMES]: "6" })]);
    const [gt, ref, hyp] = servers;
    await killAndResume({
      cwd: folderWithVideos({ dock: 6, gate: 6, yard: 6 }),
      args: ["--gt-url", gt.url, "--ref-url", ref.url, "--hyp-url", hyp.url, "--set", `${FRAMES}=6`],
      kills: 20,
      assertClean: () =>
        assert.deepEqual(
          servers.map(({ assets }) => assets.size),
          [0, 0, 0],
        ),
    });
  });

  it("in any round of a review that samples changes nothing either", async function () {
    this.timeout(400_000);
    const [gt, ref, hyp] = await Promise.all([
      serve(GT_SERVER),
      serve({ SIM_CHUNK_MS: "4" }),
      serve({ SIM_INCIDENT_RECALL: "0" }),
    ]);
    const cwd = scratchFolder();
    const incidents = [{ type: "fall", start: 1234, end: 1235.5 } as const];
    writeFiles(cwd, { "videos/dock.mp4": scriptedVideo({ seconds: 2000, seed: "dock", incidents }) });
    await killAndResume({
      cwd,
      args: ["--gt-url", gt.url, "--ref-url", ref.url, "--hyp-url", hyp.url],
      kills: 6,
      assertClean: () => assert.equal(ref.assets.size + hyp.assets.size, 0),
    });
  });

  it("changes nothing in a noise floor either", async function () {
    this.timeout(200_000);
    const [gt, ref] = await Promise.all([serve(GT_SERVER), serve({ SIM_CHUNK_MS: "8" })]);
    await killAndResume({
      cwd: folderWithVideos({ dock: 6, gate: 6 }),
      args: ["--noise-floor", "--gt-url", gt.url, "--ref-url", ref.url, "--hyp-url", ref.url],
      kills: 4,
      assertClean: () => assert.equal(ref.assets.size, 0),
    });
  });

  it("leaves an index stopped, and the same command finishes that run without the chunks that it has", async () => {
    const [server, cwd, resultsRoot] = [
      await serve({ SIM_CHUNK_MS: "50" }),
      folderWithVideos({ dock: 60 }),
      scratchFolder(),
    ];
    const args = [
      "index",
      "videos/dock.mp4",
      "--url",
      server.url,
      "--results-root",
      resultsRoot,
      "--json",
      "--progress",
      "json",
    ];
    const statuses = () => runsOfKind({ resultsRoot }, "index").map(({ run, manifest }) => statusOf(run, manifest));
    const killed = cli(args, { cwd });
    await poll(async () => server.requests.length > 0, 20);
    await sleep(1000);
    killed.kill("SIGKILL");
    await killed;
    assert.deepEqual(statuses(), ["stopped"]);
    assert.equal(JSON.parse(String((await cli(args, { cwd })).stdout)).chunks, 60);
    assert.deepEqual(statuses(), ["finished"]);
    assert.ok(server.requests.at(-1)!.media_info!.start_offset >= 50);
  });
});
