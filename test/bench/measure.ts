import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa, type Options } from "execa";
import { scratchFolder } from "../support/harness.ts";

/** One line of the table. Each `*.bench.ts` default-exports an async generator of these. */
export interface Row {
  name: string;
  value: number;
  unit?: string;
  baseline?: { name: string; value: number };
  peakMb?: number;
  target?: { text: string; met: boolean };
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

export async function medianMs(work: () => unknown, runs = 5) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

/** The median wall time, and the last run's peak memory and CPU time, of `node ...args`. */
export async function measureNode(args: string[], options: Options = {}, runs = 5) {
  const peakFile = join(scratchFolder(), "peak");
  const preload = ["--require", join(import.meta.dirname, "record-peak.cjs")];
  const env = { ...options.env, BENCH_PEAK_FILE: peakFile };
  const ms = await medianMs(
    () => execa(process.execPath, [...preload, ...args], { stdout: "ignore", stdin: "ignore", ...options, env }),
    runs,
  );
  return {
    ms,
    peakMb: Number(readFileSync(peakFile, "utf8")) / 1024,
    cpuMs: Number(readFileSync(`${peakFile}.cpu`, "utf8")) / 1000,
  };
}
