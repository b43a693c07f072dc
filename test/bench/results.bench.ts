import { closeSync, openSync, rmSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunFolder } from "../../src/results/layout.ts";
import { cliPath, scratchFolder } from "../support/harness.ts";
import { busyScript } from "../support/large-inputs.ts";
import { captionFileOf, referenceRun, write } from "../support/runs.ts";
import { measureNode, type Row } from "./measure.ts";

const READ_FILES = join(import.meta.dirname, "read-files.cjs");

function command(run: RunFolder, ...args: string[]) {
  return [cliPath, ...args, "--results-root", dirname(run.path), "--desc", run.name];
}

function row(name: string, { ms, peakMb }: { ms: number; peakMb: number }, baseline: Row["baseline"]): Row {
  return { name, value: ms, unit: "ms", peakMb, baseline };
}

async function* commandsAt(scenes: number, chunks: number): AsyncGenerator<Row> {
  const run = referenceRun({ scenes, chunks, hypLoss: 0.2, script: busyScript });
  const size = `${scenes} × ${chunks} chunks`;
  const read = await measureNode([READ_FILES, run.path]);
  const floor = { name: "reading the files", value: read.ms };
  const table = await measureNode(command(run, "table", "--json"));
  const target = { text: "3 times, under 300 MB", met: table.ms <= 3 * floor.value && table.peakMb < 300 };
  yield { ...row(`table, ${size}`, table, floor), ...(scenes * chunks === 10_000 && { target }) };
  if (scenes * chunks === 10_000)
    yield { name: "the same, in CPU time", value: table.cpuMs, unit: "ms", baseline: { ...floor, value: read.cpuMs } };
  const out = join(scratchFolder(), "report.html");
  for (const [name, ...args] of [["frames"], ["show", "scene-00"], ["export"], ["export", "--out", out]] as [
    string,
    ...string[],
  ][]) {
    const title = args.includes(out) ? "export to HTML" : name;
    yield row(`${title}, ${size}`, await measureNode(command(run, name, ...args), {}, 3), floor);
  }
  yield row(`judge (offline), ${size}`, await measureNode(command(run, "judge", "--judge", "offline"), {}, 1), floor);
}

async function hugeLog(): Promise<Row> {
  const run = referenceRun();
  const lines = [
    "0:00:20.0 812 0x7f3c INFO nvdsframeselector <fselect0> EOS OF-only -> 1 frame(s)",
    "0:00:20.0 812 0x7f3c INFO nvdsframeselector <fselect0> OUT [eos_cached] frame=3 PTS=0:00:12.000000000",
    ...Array(18).fill(
      "2026-09-01 09:58:10,000 INFO Status for query 37299e17-b49c-445d is processing, percent complete is 50.00",
    ),
  ];
  const block = Buffer.from(`${lines.join("\n")}\n`.repeat(500));
  const file = openSync(run.scene("scene-00").log("hyp"), "a");
  for (let written = 0; written < 2 ** 30; written += block.length) writeSync(file, block);
  closeSync(file);
  const streamOnly = `require("node:fs").createReadStream(process.argv[1], "latin1").on("data", (text) => text.split("\\n"))`;
  const floor = await measureNode(["-e", streamOnly, run.scene("scene-00").log("hyp")], {}, 1);
  const measured = await measureNode(command(run, "table"), {}, 1);
  rmSync(run.path, { recursive: true });
  const target = { text: "bounded memory", met: measured.peakMb < 300 };
  return { ...row("table with a 1 GB log", measured, { name: "splitting its lines", value: floor.ms }), target };
}

async function loopingCaption(): Promise<Row> {
  const compare = async (repeats: number) => {
    const folder = scratchFolder();
    const plain = write(join(folder, "gt.txt"), captionFileOf(["A worker in a vest lifts a box onto the rack."]));
    const looping = write(
      join(folder, "hyp.txt"),
      captionFileOf(["A worker lifts a box and then puts it down again. ".repeat(repeats)]),
    );
    return measureNode(
      [cliPath, "compare", "--gt", plain, "--ref", plain, "--hyp", looping, "--judge", "offline"],
      {},
      3,
    );
  };
  const [tenth, whole] = [await compare(2_000), await compare(20_000)];
  const target = { text: "at most 10 times", met: whole.ms <= 10 * tenth.ms };
  return { ...row("compare with a 1 MB looping caption", whole, { name: "a tenth as long", value: tenth.ms }), target };
}

export default async function* (): AsyncGenerator<Row> {
  const bare = await measureNode([write(join(scratchFolder(), "empty.cjs"), "")], {}, 21);
  const help = await measureNode([cliPath, "--help"], {}, 21);
  yield {
    ...row("--help", help, { name: "a bare Node start", value: bare.ms }),
    target: { text: "2 times", met: help.ms <= 2 * bare.ms },
  };
  yield* commandsAt(6, 60);
  yield* commandsAt(6, 600);
  yield* commandsAt(20, 500);
  yield await hugeLog();
  yield await loopingCaption();
}
