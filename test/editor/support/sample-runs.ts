import assert from "node:assert/strict";
import { join } from "node:path";
import type { Report } from "../../../src/report/types.ts";
import { cli, scratchFolder } from "../../support/harness.ts";
import { captionFileOf, captionOf, type Script, write } from "../../support/runs.ts";

export async function reportOf(args: string[], options: Parameters<typeof cli>[1] = {}) {
  const { stdout, stderr, exitCode } = await cli([...args, "--json"], options);
  assert.equal(exitCode, 0, String(stderr));
  return JSON.parse(String(stdout)) as Report;
}

let demo: Promise<Report> | undefined;

/** The harmful demo's run, made once. Do not write to it. */
export function demoRun() {
  demo ??= reportOf(["demo", "--no-open", "--results-root", scratchFolder()]);
  return demo;
}

/** The `compare` command for these captions, a chunk each. */
export function compareArgs(captions: Record<"gt" | "ref" | "hyp", string[]>) {
  const folder = scratchFolder();
  const files = Object.entries(captions).map(
    ([name, texts]) => `--${name}=${write(join(folder, name), captionFileOf(texts))}`,
  );
  return ["compare", "--scene=dock", ...files];
}

export function compared(captions: Parameters<typeof compareArgs>[0], more: string[] = []) {
  return reportOf([...compareArgs(captions), "--judge=offline", `--results-root=${scratchFolder()}`, ...more]);
}

export function scriptAt(start: number, changes: Partial<Script> = {}) {
  return captionOf({
    entities: [["E1", "person", "worker", "orange vest"]],
    events: [[start + 2, start + 4, "E1 open the gate"]],
    interactions: [],
    critical: [],
    ...changes,
  });
}

/** Three chunks. In the second, HYP words the event in a way that the offline judge does not match. */
export const REWORDED = {
  gt: [0, 10, 20].map((start) => scriptAt(start)),
  ref: [0, 10, 20].map((start) => scriptAt(start)),
  hyp: [scriptAt(0), scriptAt(10, { events: [[12, 14, "E1 gesture"]] }), scriptAt(20)],
};
