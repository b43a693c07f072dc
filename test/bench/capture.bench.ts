import { startSimulator } from "../../src/simulator/simulator.ts";
import { FRAMES, folderWithVideos, GT_SERVER } from "../review/support.ts";
import { cliPath, scratchFolder } from "../support/harness.ts";
import { measureNode, type Row } from "./measure.ts";

const SIZES = {
  "6 scenes of 60 chunks": [6, 60],
  "60 scenes of 60 chunks": [60, 60],
  "1 scene of 10,000 chunks": [1, 10_000],
};
const ASSUMED_CHUNK_SECONDS = 2.5;

/** The commands' own cost: the simulators answer at once, though their work is counted too. */
export default async function* (): AsyncGenerator<Row> {
  for (const [size, [scenes, chunks]] of Object.entries(SIZES) as [string, [number, number]][]) {
    const servers = await Promise.all(
      [GT_SERVER, {}, { [FRAMES]: "10" }].map((env) => startSimulator(env, { onLog() {} })),
    );
    const urls = ["gt", "ref", "hyp"].flatMap((role, index) => [`--${role}-url`, servers[index]!.url]);
    const cwd = folderWithVideos(
      Object.fromEntries(Array.from({ length: scenes }, (_, index) => [`s${index}`, chunks])),
    );
    const options = { cwd, env: { CAPTION_REVIEW_HOME: scratchFolder() } };
    const commands = { gt: 1, "run --plan --judge offline": 0, capture: 2 };
    for (const [command, captures] of Object.entries(commands)) {
      const { ms, peakMb } = await measureNode([cliPath, ...command.split(" "), ...urls], options, 1);
      const gpuTime = { name: "assumed GPU time", value: captures * scenes * chunks * ASSUMED_CHUNK_SECONDS };
      yield {
        name: `${command}, ${size}`,
        value: ms / 1000,
        unit: "s",
        peakMb,
        ...(captures > 0 && { baseline: gpuTime }),
      };
    }
    await Promise.all(servers.map((server) => server.stop()));
  }
}
