import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";
import { scratchRoot } from "../support/isolate.ts";
import { filesUnder, referenceRun } from "../support/runs.ts";

const NOBODY = 65534;

function contents(folder: string) {
  return filesUnder(folder)
    .sort()
    .map((path) => [path, statSync(path).isFile() && readFileSync(path, "utf8")]);
}

describe("a results folder that cannot be written (needs root on Linux)", () => {
  before(function () {
    if (process.platform !== "linux" || process.getuid?.() !== 0) this.skip();
  });

  it("owned by root: one clear line, and no file changes", async () => {
    const run = referenceRun({ chunks: 5 });
    const program = scratchFolder();
    for (const part of ["dist", "package.json"])
      cpSync(join(projectRoot, part), join(program, part), { recursive: true });
    for (const folder of [scratchRoot, program, dirname(run.path)]) chmodSync(folder, 0o755);
    const before = contents(run.path);
    const asNobody = ["--import", `data:text/javascript,process.setuid(${NOBODY})`, join(program, "dist/cli.js")];
    const start = (command: string) =>
      execa(process.execPath, [...asNobody, command, "--results-root", dirname(run.path)], {
        cwd: program,
        reject: false,
      });
    const { stderr, exitCode } = await start("table");
    assert.match(stderr, /^Error: Permission denied: .*run.*\. Check who owns it, or choose another folder\.$/);
    assert.deepEqual([exitCode, contents(run.path)], [2, before]);
    assert.match((await start("export")).stdout, /^## Caption Review/);
  });

  it("on a full disk: one clear line, no file is damaged, and the command works once there is room", async function () {
    const disk = scratchFolder();
    if ((await execa("mount", ["-t", "tmpfs", "-o", "size=1m", "tmpfs", disk], { reject: false })).failed) this.skip();
    try {
      const [run, filler] = [join(disk, "run"), join(disk, "filler")];
      cpSync(referenceRun({ chunks: 20 }).path, run, { recursive: true });
      await cli(["table", "--results-root", disk]);
      const before = contents(run);
      const judge = () => cli(["judge", "--judge", "offline", "--results-root", disk, "--progress", "none"]);
      // Room for the lock and the first small files, but not for the judgements.
      writeFileSync(join(disk, "room"), Buffer.alloc(12_000));
      assert.throws(() => writeFileSync(filler, Buffer.alloc(2 ** 20)), /ENOSPC/);
      rmSync(join(disk, "room"));
      const { stderr, exitCode } = await judge();
      assert.match(stderr, /^Error: The disk is full.*Free some space/);
      assert.deepEqual([exitCode, contents(run).filter(([, text]) => text)], [2, before.filter(([, text]) => text)]);
      rmSync(filler);
      assert.equal((await judge()).exitCode, 0);
    } finally {
      await execa("umount", [disk]);
    }
  });
});
