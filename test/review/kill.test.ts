import assert from "node:assert/strict";
import { useSimulators } from "../simulator/client.ts";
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
});
