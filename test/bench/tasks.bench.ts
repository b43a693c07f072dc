import { join } from "node:path";
import { cliPath, scratchFolder } from "../support/harness.ts";
import { captionFileOf, write } from "../support/runs.ts";
import { TIMED } from "../support/wrappers.ts";
import { measureNode, type Row } from "./measure.ts";

const WHAT = ["lifts a box", "pushes a cart", "opens the door", "carries a bag", "sweeps the floor", "tapes a carton"];
const sentences = (id: number) => [
  ...[0, 1, 2].map((at) => `Worker ${id % 97} in an orange vest ${WHAT[(id + at) % 6]}.`),
  ...(id % 20 === 0 ? ["A roofer falls from the ladder."] : []),
];

async function compare(chunks: number, caption: (id: number) => string, labelled = false) {
  const folder = scratchFolder();
  const file = write(
    join(folder, "captions.txt"),
    captionFileOf(Array.from({ length: chunks }, (_, id) => caption(id))),
  );
  const rows = Array.from({ length: chunks / 10 }, (_, at) => `dock,${100 * at + 2},${100 * at + 4},fall`);
  const truth = labelled
    ? ["--labels", write(join(folder, "labels.csv"), `scene,start,end,label\n${rows.join("\n")}`)]
    : ["--gt", file];
  const run = ["--results-root", join(folder, "runs"), "--desc", "bench"];
  const args = ["compare", "--scene", "dock", "--ref", file, "--hyp", file, "--judge", "offline", ...truth, ...run];
  return {
    compare: await measureNode([cliPath, ...args], {}, 1),
    table: await measureNode([cliPath, "table", ...run], {}, 3),
  };
}

export default async function* (): AsyncGenerator<Row> {
  for (const chunks of [100, 10_000]) {
    const plain = await compare(chunks, (id) => sentences(id).join(" "));
    const json = await compare(chunks, (id) =>
      TIMED["nested JSON"]!(sentences(id).map((text, at) => ({ text, start: id * 10 + at, end: id * 10 + at + 1 }))),
    );
    const answers = await compare(chunks, (id) => (id % 10 === 0 ? "Yes" : "No"), true);
    const size = `${chunks.toLocaleString("en")} chunks`;
    for (const command of ["compare", "table"] as const) {
      const baseline = { name: "plain prose", value: plain[command].ms };
      for (const [name, { ms, peakMb }] of [
        ["timed JSON", json[command]],
        ["answers and labels", answers[command]],
      ] as const)
        yield { name: `${command}, ${size} of ${name}`, value: ms, unit: "ms", peakMb, baseline };
    }
  }
}
