import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { nameInEditor } from "../../src/editor/option-names.ts";
import { COMMAND_NAMES } from "../../src/spec/commands.ts";
import { flagOf } from "../../src/spec/naming.ts";
import { OPTION_IDS, OPTIONS, optionsOf, parseSpec, rememberedPart } from "../../src/spec/options.ts";
import { readTree } from "../review/support.ts";
import { cli, projectRoot, scratchFolder } from "../support/harness.ts";

const { contributes, capabilities } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));

describe("the options", () => {
  it("have exactly the settings that package.json declares, none of which a repository can set", () => {
    const { properties } = contributes.configuration;
    const withSetting = OPTION_IDS.filter((id) => OPTIONS[id].setting);
    const names = [...new Set(withSetting.map((id) => nameInEditor(id)))].sort();
    assert.deepEqual(Object.keys(properties).sort(), names);
    assert.deepEqual(capabilities.untrustedWorkspaces.restrictedConfigurations.toSorted(), names);
    for (const id of withSetting) {
      const { type, variable } = OPTIONS[id];
      const declared = properties[nameInEditor(id)];
      assert.equal(declared.scope, "machine", id);
      assert.deepEqual(declared.enum, type.choices && ["auto", ...type.choices], id);
      if (variable) assert.ok(declared.markdownDescription.includes(variable), id);
      if (!type.choices) assert.equal(declared.type.includes("integer"), type.read("10") === 10, id);
      if (!declared.type.includes("integer")) continue;
      const { minimum, maximum = 1e6 } = declared;
      const taken = [minimum - 1, minimum, maximum, maximum + 1].map((value) => type.read(value) !== undefined);
      assert.deepEqual(taken, [false, true, true, declared.maximum === undefined], id);
    }
  });

  it("name only buttons and options that exist, and no flag twice in a command", () => {
    const sources = ["src/editor", "webview"].flatMap((folder) => Object.values(readTree(join(projectRoot, folder))));
    const labels = [JSON.stringify(contributes.commands).replaceAll("...", ""), ...sources].join();
    for (const { inEditor, conflicts = [] } of Object.values(OPTIONS)) {
      assert.ok(!inEditor || [`${inEditor}"`, `>${inEditor} `].some((label) => labels.includes(label)), inEditor);
      for (const other of conflicts) assert.ok(other in OPTIONS, other);
    }
    for (const command of COMMAND_NAMES) {
      const flags = optionsOf(command).map((id) => flagOf(id));
      assert.equal(new Set(flags).size, flags.length, command);
    }
  });

  it("cover each flag that the docs name, and each variable is in the docs' table", () => {
    const page = readFileSync(join(projectRoot, "docs/cli.md"), "utf8");
    const known = [
      ...OPTION_IDS.map((id) => flagOf(id)),
      "--json",
      "--progress",
      "--help",
      "--version",
      "--global",
      "--body-file",
    ];
    assert.deepEqual(
      page.match(/(?<![\w-])--[a-z][a-z-]*/g)!.filter((flag) => !known.includes(flag)),
      [],
    );
    assert.deepEqual(
      [...page.matchAll(/^\| `([A-Z_]+)` \|/gm)].map(([, name]) => name).sort(),
      Object.values(OPTIONS)
        .flatMap(({ variable }) => variable ?? [])
        .sort(),
    );
  });

  it("are named as each front end's user knows them", () => {
    assert.deepEqual(
      [
        flagOf("judgeUrl"),
        flagOf("storedJudge", "x"),
        nameInEditor("judge", "offline"),
        nameInEditor("set", "A=1"),
        nameInEditor("sfc"),
      ],
      ["--judge-url", "--judge x", "captionReview.judge.kind = offline", '"Review a Setting" (A=1)', "the CLI's --sfc"],
    );
  });

  it("are never spelled as flags in the engine's messages, which the editor shows too", () => {
    const flags = OPTION_IDS.map((id) => flagOf(id)).join("|");
    const spelled = new RegExp(`([a-z,:] |^ *["'\`]|: ")(${flags})(?![\\w=-])`);
    const lines = Object.entries(readTree(join(projectRoot, "src")))
      .filter(([file]) => !/^(spec|terminal|commands|simulator|editor.editor-words)\b/.test(file))
      .flatMap(([, source]) => source.split("\n"))
      .filter((line) => !/^ *(\/\/|\/?\*)|caption-review run --/.test(line));
    assert.deepEqual(
      lines.filter((line) => spelled.test(line)),
      [],
    );
  });

  it("read what version 0.1.0 stored for a resume", () => {
    const stored = {
      cwd: "/r",
      base: "abc",
      set: ["A=1"],
      profile: "lvs",
      keepDeployed: true,
      judge: "openai",
      judgeUrl: "",
    };
    assert.deepEqual(parseSpec({ ...stored, unknown: 1 }), { ...stored, profile: ["lvs"] });
    assert.throws(() => parseSpec({ set: [1] }), /stored option set is \[1\]\. Give a list/);
  });

  it("remember paths that hold anywhere, and neither consent nor a key", () => {
    const spec = { dedupDir: "v", modelPath: "m", attest: ["A"], allowUnsafe: true, yes: true, apiKey: "k", desc: "d" };
    assert.deepEqual(rememberedPart(spec, "/r"), {
      cwd: resolve("/r"),
      dedupDir: resolve("/r/v"),
      modelPath: "m",
      attest: ["A"],
    });
  });

  it("read back from JSON whatever they took from typed text", () => {
    const typed = fc.oneof(
      fc.string(),
      fc.nat(600).map(String),
      fc.double().map(String),
      fc.constantFrom("ref", "claude"),
    );
    const property = fc.property(fc.constantFrom(...OPTION_IDS), typed, (id, text) => {
      const value = OPTIONS[id].type.read(text);
      if (value !== undefined)
        assert.deepEqual(parseSpec(JSON.parse(JSON.stringify({ [id]: value }))), { [id]: value });
    });
    fc.assert(property, { seed: 13, numRuns: 3000 });
  });

  const mistakes: [string[], Record<string, string>, RegExp][] = [
    [["find", "x", "--top", "1.5"], {}, /^Error: --top is "1.5"\. Give a whole number of 1 or more\.$/],
    [["run"], { MAX_WORKERS: "many" }, /^Error: MAX_WORKERS is "many"\. Give a whole number/],
    [["gt", "--gt-frames", "513"], {}, /--gt-frames is "513"\. Give a whole number from 1 to 512/],
    [["accept", "dock", "--chunk", "0"], {}, /^Error: --note is required/],
    [["find", "x", "--scenes", "a", "--captions", "b"], {}, /'--scenes <file>' cannot be used with option '--captions/],
    [["table", "--desc", "flag"], { DESC: "variable" }, /no run named flag/],
    [["table"], { DESC: "" }, /There are no runs/],
  ];
  for (const [args, env, message] of mistakes) {
    it(`refuse ${args.join(" ")} with ${JSON.stringify(env)}`, async () => {
      const { stderr, exitCode } = await cli(args, { env: { RESULTS_ROOT: scratchFolder(), ...env } });
      assert.match(String(stderr), message);
      assert.equal(exitCode, 2);
    });
  }
});
