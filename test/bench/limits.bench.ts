import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { cliPath, scratchFolder } from "../support/harness.ts";
import { busyScript, CROWDS, crowdedCaptions } from "../support/large-inputs.ts";
import { captionFileOf, referenceRun, write } from "../support/runs.ts";
import { measureNode, type Row } from "./measure.ts";

function inRun(root: string, name: string, ...args: string[]) {
  return [cliPath, ...args, "--results-root", root, "--desc", name];
}

async function* crowdedChunk(crowd: (typeof CROWDS)[number]): AsyncGenerator<Row> {
  const root = scratchFolder();
  const files = crowdedCaptions(crowd).flatMap((text, at) => {
    const source = ["gt", "ref", "hyp"][at];
    return [`--${source}`, write(join(root, "files", `${source}.txt`), captionFileOf([text]))];
  });
  const whole = await measureNode(inRun(root, "run", "compare", ...files, "--judge", "offline"), {}, 1);
  const { cpuMs, peakMb } = await measureNode(inRun(root, "run", "table"), {}, 3);
  yield {
    ...{ name: `table, one chunk of 300 items a section, ${crowd}`, value: cpuMs, unit: "ms", peakMb },
    baseline: { name: "compare, with the offline judge", value: whole.cpuMs },
    target: { text: "under 2 s", met: cpuMs < 2000 },
  };
}

/** A command that outgrows the heap that it is given dies, and so does the benchmark. */
async function* manyChunks(scenes: number, chunks: number, heapMb: number): AsyncGenerator<Row> {
  const run = referenceRun({ scenes, chunks, hypLoss: 0.2, script: busyScript });
  const scene = run.scene("scene-00");
  const commands = [["table", "--json"], ["export"]];
  if (scenes * chunks <= 10_000) commands.push(["judge", "--judge", "offline"], ["table", "--judge", "offline"]);
  if (scenes === 1 && chunks <= 10_000)
    commands.push(["compare", "--judge", "offline", "--gt", scene.gt, "--ref", scene.ref, "--hyp", scene.firstHyp]);
  for (const [command = "", ...args] of commands) {
    const line = inRun(dirname(run.path), command === "compare" ? "other" : run.name, command, ...args);
    const { cpuMs, peakMb } = await measureNode([`--max-old-space-size=${heapMb}`, ...line], {}, 1);
    const name = `${command}${args.includes("offline") ? " (offline judge)" : ""}, ${scenes} × ${chunks} chunks`;
    const target = { text: `${heapMb} MB in all`, met: peakMb <= heapMb };
    yield { name, value: cpuMs / 1000, unit: "s", peakMb, target };
  }
  rmSync(dirname(run.path), { recursive: true });
}

export default async function* (): AsyncGenerator<Row> {
  for (const crowd of CROWDS) yield* crowdedChunk(crowd);
  yield* manyChunks(20, 500, 300);
  yield* manyChunks(1, 10_000, 300);
  yield* manyChunks(200, 500, 1024);
  yield* manyChunks(1, 100_000, 1024);
}
