import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { readTree } from "./support.ts";

export interface KillTrial {
  cwd: string;
  args: string[];
  env?: Record<string, string>;
  kills: number;
  /** Throws if a finished review left a server, container or upload behind. */
  assertClean(): Promise<void> | void;
}

function outcome(stdout: string) {
  const { folder, verdict, total, scenes, change }: Report = JSON.parse(stdout);
  const files = Object.entries(readTree(join(folder, "captions"))).filter(([path]) => path.endsWith(".txt"));
  const captions = files.map(([path, text]) => [path, text.replace(/^\S+ \S+ INFO/gm, "")]).sort();
  return {
    verdict,
    delta: total.delta,
    chunks: scenes.map(({ perChunk }) => perChunk),
    settings: change?.settings,
    captions,
  };
}

/**
 * Sends SIGKILL to the CLI at seeded points between the run's first event and its end. Each review is resumed, and
 * killed again, until it finishes; it must then equal one that was never interrupted. Gives the number of reviews.
 */
export async function killAndResume({ cwd, args, env, kills, assertClean }: KillTrial) {
  const attempt = async (home: string, resumed: boolean, killAfterMs: number | null) => {
    const start = resumed ? ["--resume", "pr", "--allow-unsafe"] : ["--desc", "pr", "--judge", "offline", ...args];
    const child = cli(["run", ...start, "--json", "--progress", "json"], {
      cwd,
      env: { ...env, CAPTION_REVIEW_HOME: home },
    });
    let [began, timer]: [number, NodeJS.Timeout?] = [0];
    child.stderr!.on("data", (text) => {
      if (began || !String(text).includes('"type":"run"')) return;
      began = performance.now();
      if (killAfterMs !== null) timer = setTimeout(() => child.kill("SIGKILL"), killAfterMs);
    });
    const result = await child;
    clearTimeout(timer);
    if (result.signal !== "SIGKILL") assert.equal(result.exitCode, 0, String(result.stderr));
    return { killed: result.signal === "SIGKILL", stdout: String(result.stdout), ms: performance.now() - began };
  };
  const whole = await attempt(scratchFolder(), false, null);
  const expected = outcome(whole.stdout);
  let [killed, point, reviews] = [0, 0, 0];
  const nextPoint = () => (hash("sha1", `kill ${point++}`, "buffer").readUInt16BE() / 2 ** 16) * whole.ms;
  for (; killed < kills; reviews++) {
    const home = scratchFolder();
    let last = await attempt(home, false, nextPoint());
    while (last.killed) last = await attempt(home, true, ++killed < kills ? nextPoint() : null);
    assert.deepEqual(outcome(last.stdout), expected);
    await assertClean();
  }
  return reviews;
}
