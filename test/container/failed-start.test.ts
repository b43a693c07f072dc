import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWithVideos, useOwnStore } from "../review/support.ts";
import { cli, findProgram, scratchFolder } from "../support/harness.ts";
import { describeWithEngine, writeStartScript } from "./engine.ts";

/** As RT-VLM's does, it starts a daemon beside the server, and on its way out kills that daemon's process group. */
const script = (victim: string) => `#!/bin/bash
sleep 1000 &
daemon=$!
trap 'kill -9 ${victim}; echo "Killed process with PID $daemon"' EXIT
/opt/rtvi/node /opt/rtvi/simulator.mjs
exit 1
`;
const WHOLE_GROUP = `-- -$(cut -d" " -f5 /proc/$daemon/stat)`;
const TOOLS = "sh bash env sleep cat cut grep ls stat tr tail head mkdir rm".split(" ");

describeWithEngine("a start in the development container", [], function (engine) {
  this.timeout(120_000);
  useOwnStore();

  /** A start that goes unnoticed ends in the timeout's message. */
  const index = async (startScript: string, env: Record<string, string>, tools = TOOLS) => {
    const workspace = scratchFolder();
    writeStartScript(workspace, startScript);
    for (const tool of tools) symlinkSync(findProgram(tool)!, join(workspace, tool));
    const { name } = await engine().devContainer({ workspace, env: { ...env, PATH: "/workspace" } });
    const args = ["index", "videos/gate.mp4", "--json", "--rtvi-container", name, "--start-timeout", "15"];
    const { stdout, stderr } = await cli(args, { cwd: folderWithVideos(), env: engine().env });
    return `${stdout}\n${stderr}`;
  };

  it("is seen to fail, with its cause, when the script kills its own process group", async () => {
    const output = await index(script(WHOLE_GROUP), { SIM_FAULT: "out-of-memory" }, [...TOOLS, "awk"]);
    assert.match(output, /server was killed before it was ready.*ValueError: Free memory/);
  });

  it("is not blamed on the script's tidying up", async () => {
    const output = await index(script("$daemon"), { SIM_FAULT: "out-of-memory" }, [...TOOLS, "awk"]);
    assert.match(output, /server exited with code 1 before it was ready.*ValueError: Free memory/);
  });

  it("needs no awk, and names a tool that the script or the review lacks", async () => {
    assert.match(await index(script(WHOLE_GROUP), {}), /"chunks":2/);
    const needsAwk = "#!/bin/bash\nawk 1 /dev/null\necho Giving up\nexit 1\n";
    assert.match(await index(needsAwk, {}), /exited with code 1.*awk: command not found/);
    const noGrep = TOOLS.filter((tool) => tool !== "grep");
    assert.match(await index(script(WHOLE_GROUP), {}, noGrep), /it has no grep/);
  });
});
