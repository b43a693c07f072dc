import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import type { Report } from "../../../src/report/types.ts";
import { cli, projectRoot, scratchFolder } from "../../support/harness.ts";

/** A machine that has git and nothing else, and a user whose git settings get in the way. */
function bareMachine() {
  const [PATH, home] = [scratchFolder(), join(scratchFolder(), "мой дом")];
  symlinkSync(which.sync("git"), join(PATH, "git"));
  writeFileSync(join(PATH, "ignore"), "*.env\n");
  writeFileSync(join(PATH, "config"), `[commit]\ngpgsign=true\n[core]\nexcludesFile=${PATH}/ignore\nautocrlf=true\n`);
  return { PATH, CAPTION_REVIEW_HOME: home, GIT_CONFIG_GLOBAL: join(PATH, "config") };
}

describe("the demo", () => {
  it("finds that selecting frames by motion loses a fall, and opens the result in VS Code", async () => {
    const env = bareMachine();
    writeFileSync(join(env.PATH, "code"), `#!/bin/sh\nprintf '%s\\n' "$@" > "${env.PATH}/arguments"\n`, {
      mode: 0o755,
    });
    const { stdout, stderr, exitCode } = await cli(["demo", "--json"], { env });
    assert.equal(exitCode, 0, stderr);
    const report: Report = JSON.parse(stdout);
    assert.deepEqual([report.verdict, report.simulated, report.total.chunks], ["worse", true, 66]);
    assert.deepEqual(
      report.oneArmCriticalEvents.map(({ scene, arm, type, time }) => [scene, arm, type, time]),
      [["warehouse", "ref", "fall", { start: 42, end: 44 }]],
    );
    assert.ok(report.total.hyp.frames!.mean < report.total.ref.frames!.mean / 4);
    assert.equal(readFileSync(join(env.CAPTION_REVIEW_HOME, "open-request"), "utf8"), report.folder);
    assert.deepEqual(readFileSync(join(env.PATH, "arguments"), "utf8").split("\n").slice(0, 2), [
      `--extensionDevelopmentPath=${projectRoot}`,
      report.change?.repository,
    ]);
  });

  it("passes the harmless PR, whose captions differ, and says how to open it", async () => {
    const env = bareMachine();
    const { stdout, stderr } = await cli(["demo", "--harmless"], { env });
    assert.match(stdout, /^Unchanged: /);
    assert.match(stderr, /To read the result in VS Code, run this.*\n {2}code /);
    assert.ok(!existsSync(join(env.CAPTION_REVIEW_HOME, "open-request")));
    const folder = join(env.CAPTION_REVIEW_HOME, "results/demo-smaller-frames/captions/dock");
    const captions = (name: string) => readFileSync(join(folder, name), "utf8").replace(/^.*caption=/gm, "");
    assert.notEqual(captions("ref.txt"), captions("hyp_demo-smaller-frames_v1.txt"));

    const cwd = /"([^"]+)"$/.exec(stderr)![1]!;
    const unchanged = await cli(["run", "--base", "HEAD"], { env, cwd });
    assert.equal(unchanged.exitCode, 0);
    assert.match(unchanged.stdout, /^Nothing to review/);
  });

  it("has clips of under 1.5 MB in all", () => {
    const folder = join(projectRoot, "media/demo");
    assert.ok(readdirSync(folder).reduce((bytes, name) => bytes + statSync(join(folder, name)).size, 0) < 1.5e6);
  });
});
