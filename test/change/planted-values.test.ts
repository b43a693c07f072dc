import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { describeWithEngine, START_SCRIPT, writeStartScript } from "../container/engine.ts";
import { folderWithVideos, GT_SERVER, readTree } from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, scratchFolder } from "../support/harness.ts";
import { repositoryWith } from "./repository.ts";

const sample = (pattern: RegExp, count: number, seed: number) => [
  ...new Set(fc.sample(fc.stringMatching(pattern), { seed, numRuns: count, unbiased: true })),
];

/** Each holds the value at `%`. */
const CARRIERS: [name: string, form: string][] = [
  ...sample(/^[A-Z]{3,8}_[A-Z]{3,8}$/, 12, 1).map((name): [string, string] => [name, "%"]),
  ...sample(/^VLM_[A-Z]{4,8}$/, 4, 2).map((name): [string, string] => [name, "%"]),
  ["PGPASSWORD", "%"],
  ["REDIS_AUTH", "%"],
  ["HF_TOKEN_READ", "%"],
  ["ALERT_WEBHOOK", "https://hooks.example.invalid/services/T01/%"],
  ["RTVI_EXTRA_ARGS", "--api-key %"],
  ["STORAGE", "AccountName=clips;AccountKey=%"],
  ["VLM_OPTIONS", '{"key": "%"}'],
  ["MODEL_PATH", "git:https://me:%@example.invalid/model"],
  ["VIA_VLM_ENDPOINT", "https://example.invalid/v1?key=%"],
  ["VLM_SYSTEM_PROMPT", "Describe the video. token=%"],
  ["VLM_INPUT_WIDTH", "%"],
];

describeWithEngine("a value planted under any name, or inside another setting", ["docker-compose"], (engine) => {
  const serve = useSimulators();

  it("reaches no output and no stored file", async function () {
    this.timeout(120_000);
    const [before, after] = [3, 4].map((seed) => sample(/^[a-z]{4}[0-9][A-Z]{3}[a-z]{4}$/, CARRIERS.length, seed));
    const envFile = (values: string[]) =>
      CARRIERS.map(([name, form], index) => `${name}='${form.replace("%", values[index]!)}'\n`).join("");
    const service = {
      image: "vss-rt-vlm",
      environment: Object.fromEntries(CARRIERS.map(([name]) => [name, `\${${name}:-}`])),
    };
    const script = (value: string) => `#!/bin/sh\nexport RTVI_VLM_LICENCE=${value}\n`;
    const base = {
      "compose.yaml": JSON.stringify({ services: { "rtvi-vlm": service } }),
      ".env": envFile(before!),
      "up.sh": script(before![0]!),
    };
    const cwd = folderWithVideos(
      { dock: 2 },
      repositoryWith(base, { ".env": envFile(after!), "up.sh": script("only4THEscript") }),
    );
    const [workspace, home] = [scratchFolder(), scratchFolder()];
    // A start script that prints its environment, and then leaves the simulator none of the nonsense.
    writeStartScript(workspace, START_SCRIPT.replace("cd /\n", "env\nunset VLM_INPUT_WIDTH RTVI_EXTRA_ARGS\ncd /\n"));
    const { name } = await engine().devContainer({ workspace });
    const env = { ...engine().env, RTVI_CONTAINER: name, CAPTION_REVIEW_HOME: home };
    const review = [
      "run",
      "--judge",
      "offline",
      "--gt-url",
      (await serve(GT_SERVER)).url,
      "--set",
      "OWN_FLAG=only4THEflag",
    ];
    const outputs: Record<string, string> = {};
    for (const args of [
      [...review, "--plan", "--json"],
      [...review, "--allow-unsafe", "--json"],
      ["table"],
      ["export"],
      ["export", "--out", join(home, "report.html")],
    ]) {
      const { all, exitCode } = await cli(args, { cwd, env, all: true });
      assert.equal(exitCode, 0, String(all));
      outputs[args.join(" ")] = String(all);
    }
    const texts = Object.entries({ ...outputs, ...readTree(home) });
    assert.match(readTree(home)["report.html"]!, /PGPASSWORD[^}]*redacted/);
    const leaks = [...before!, ...after!, "only4THEscript", "only4THEflag"].flatMap((value) =>
      texts.flatMap(([place, text]) =>
        text.includes(value)
          ? `${place}: ${text
              .split("\n")
              .find((line) => line.includes(value))!
              .slice(0, 200)}`
          : [],
      ),
    );
    assert.deepEqual(leaks, []);
  });
});
