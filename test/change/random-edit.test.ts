import assert from "node:assert/strict";
import { execa } from "execa";
import fc from "fast-check";
import { parse } from "yaml";
import { readChange } from "../../src/change/read-change.ts";
import { UserError } from "../../src/platform/errors.ts";
import { describeTier } from "../support/harness.ts";
import { repositoryWith, writeFiles } from "./repository.ts";
import {
  AGENT,
  CHART,
  PROFILES,
  READERS,
  ROOT_COMPOSE,
  RULES,
  SCRIPT,
  SMALL_BLUEPRINT,
  useReaders,
  VERIFIER,
} from "./small-blueprint.ts";

const EDITS = {
  "raise its last number": (line: string) => line.replace(/\d+(?=\D*$)/, (digits) => `${Number(digits) + 1}`),
  "change its last word": (line: string) =>
    line.replace(/[A-Za-z]+(?=[^A-Za-z]*$)/, (word) => ({ true: "false", false: "true" })[word] ?? `${word}x`),
  "misspell its first word": (line: string) => line.replace(/\w+/, "$&x"),
  "delete it": () => "",
};

const LINES = Object.entries(SMALL_BLUEPRINT)
  .filter(([file]) => file !== ".gitignore")
  .flatMap(([file, text]) =>
    text
      .trimEnd()
      .split("\n")
      .map((_, index) => ({ file, index })),
  );

/** What RT-VLM gets, by Compose and Helm themselves and by the clients' parts of their configs. */
async function whatArrives(cwd: string, files: Record<string, string>) {
  const output = async (program: string, args: string[]) => parse((await execa(program, args, { cwd })).stdout);
  const byCompose = Object.values(PROFILES).map(async (folder) => {
    const layers = [".env", "overrides.env"].flatMap((name) => ["--env-file", `${folder}/${name}`]);
    const { services } = await output("docker-compose", ["--file", ROOT_COMPOSE, ...layers, "config"]);
    const service = Object.values<Record<string, object>>(services).find(({ image }) => /vss-rt-vlm/.test(`${image}`));
    // Ports, Compose profiles and the message bus decide where captions go, not what they say.
    const environment = Object.entries(service?.environment ?? {}).filter(([name]) => !name.startsWith("KAFKA"));
    return [environment, Object.entries(service ?? {}).filter(([key]) => !/^(environment|ports|profiles)$/.test(key))];
  });
  const byHelm = output("helm", ["template", CHART]).then(({ spec }) =>
    spec?.template?.spec?.containers?.map((container) => ({ ...container, name: null })),
  );
  const [agent, rules, verifier] = [AGENT, RULES, VERIFIER].map((file) => parse(files[file]!));
  const requests = [
    agent.functions,
    agent.llms?.rtvi_vlm,
    rules.always_on_rules?.map?.((rule) => rule.always_on_params),
    { ...verifier.vlm, timeout: null },
  ];
  const script = files[SCRIPT]!.split("\n").filter((line) => /^\s*[^#\s]/.test(line));
  return JSON.stringify([await Promise.all([...byCompose, byHelm]), requests, script]);
}

describeTier("an edit to a random line of a deployment", READERS, () => {
  useReaders();

  it("is reviewed, or blocks a pass, or is shown by Compose and Helm not to reach RT-VLM", async function () {
    this.timeout(600_000);
    const cwd = repositoryWith(SMALL_BLUEPRINT);
    const before = await whatArrives(cwd, SMALL_BLUEPRINT);
    const outcomes = { reviewed: 0, blocked: 0, harmless: 0 };
    async function holds({ file, index }, edit: keyof typeof EDITS) {
      const lines = SMALL_BLUEPRINT[file]!.split("\n");
      const files = { ...SMALL_BLUEPRINT, [file]: lines.with(index, EDITS[edit](lines[index]!)).join("\n") };
      writeFiles(cwd, files);
      const change = await readChange({ cwd }).catch((error) =>
        error instanceof UserError ? null : Promise.reject(error),
      );
      if (change?.groups.length) outcomes.reviewed++;
      else if (!change || change.summary.unread.length + change.summary.settings.length > 0) outcomes.blocked++;
      else {
        // What cannot be deployed at all gives no captions to compare.
        const after = await whatArrives(cwd, files).catch(() => before);
        assert.equal(after, before, `${file}:${index + 1} passed unread: ${edit}`);
        outcomes.harmless++;
      }
    }
    const edits = Object.keys(EDITS) as (keyof typeof EDITS)[];
    const numRuns = Number(process.env.CAPTION_REVIEW_EDITS ?? 40);
    await fc.assert(fc.asyncProperty(fc.constantFrom(...LINES), fc.constantFrom(...edits), holds), {
      seed: 12,
      numRuns,
      endOnFailure: true,
      unbiased: true,
    });
    assert.ok(
      Object.values(outcomes).every((count) => count >= numRuns / 10),
      JSON.stringify(outcomes),
    );
  });
});
