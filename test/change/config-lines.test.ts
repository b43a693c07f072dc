import assert from "node:assert/strict";
import fc from "fast-check";
import { parse } from "yaml";
import { parseEnvFile } from "../../src/change/env-file.ts";
import { findBase } from "../../src/change/git.ts";
import { readChange } from "../../src/change/read-change.ts";
import { revertIn, revertLines } from "../../src/change/revert.ts";
import { compareWithBase } from "../../src/change/revision.ts";
import { settingOnLine } from "../../src/change/setting-lines.ts";
import { withValue, writeSettings } from "../../src/change/write-setting.ts";
import { blueprintPullRequest } from "../container/blueprint.ts";
import { describeWithData } from "../support/harness.ts";
import { described, repositoryWith, writeFiles } from "./repository.ts";

const compared = async (folder) => compareWithBase(folder, (await findBase(folder))!);
const save = (folder, edits) => writeFiles(folder, Object.fromEntries(edits.map(({ file, text }) => [file, text])));

const FORMS = {
  "x.env": { head: "", item: (name, value) => `${name}="${value}"\n`, line: 0 },
  "x.yaml": { head: "env:\n", item: (name, value) => `  ${name}: |-\n    ${value.replace("\n", "\n    ")}\n`, line: 0 },
  "values.yaml": {
    head: "env:\n",
    item: (name, value) => `- name: ${name}\n  value: ${JSON.stringify(value)}\n`,
    line: 1,
  },
};

function valuesIn(file, text) {
  if (file.endsWith(".env"))
    return Object.fromEntries(parseEnvFile(text, file).map(({ name, template }) => [name, template]));
  const env = parse(text)?.env ?? {};
  return Array.isArray(env) ? Object.fromEntries(env.map(({ name, value }) => [name, value])) : env;
}

describe("reverting single settings", () => {
  it("gives the chosen ones their base values and keeps every other edit, whatever was added or removed around them", () => {
    const value = fc.constantFrom(undefined, "1", "2", "two\nB=lines");
    const settings = fc.array(fc.record({ before: value, now: value, chosen: fc.boolean() }), {
      minLength: 1,
      maxLength: 6,
    });
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(FORMS)), settings, fc.boolean(), (file, list, crlf) => {
        const { head, item, line: offset } = FORMS[file];
        const named = list.map((one, at) => ({ ...one, name: "ABCDEF"[at]! }));
        const text = (side, some = named) =>
          `# Kept\n${head}${some.map((one) => (one[side] ? item(one.name, one[side]) : "")).join("")}`;
        const wanted = named.flatMap((one, at) => {
          const line = text(one.now ? "now" : "before", named.slice(0, at)).split("\n").length + offset;
          return one.chosen && one.before !== one.now ? { name: one.name, line } : [];
        });
        const now = crlf ? text("now").replaceAll("\n", "\r\n") : text("now");
        const reverted = revertIn(file, text("before"), now, wanted)!;
        const expected = named.map((one) => ({ ...one, now: one.chosen ? one.before : one.now }));
        assert.deepEqual(valuesIn(file, reverted), valuesIn(file, text("now", expected)));
        assert.match(reverted, /^# Kept/m);
        assert.equal(/(?<!\r)\n/.test(reverted), !crlf);
      }),
      { seed: 17, numRuns: 1500 },
    );
  });

  it("refuses a line that is no edit, a file outside the repository, and a base that is gone", async () => {
    assert.equal(revertIn("x.env", "A=1\nB=1\n", "A=1\nB=2\n", [{ name: "A", line: 1 }]), null);
    const folder = repositoryWith({ "x.env": "A=1\n" });
    await assert.rejects(
      revertLines(folder, "HEAD", [{ file: "../x.env", line: 1, name: "A" }]),
      /not in the repository/,
    );
    await assert.rejects(revertLines(folder, "a".repeat(40), []), /no longer in the repository/);
  });
});

describe("writing a setting to its line", () => {
  it("keeps the line's quotes, comment and ending", () => {
    const written = (file, line, value = "8", now = "20") =>
      withValue(line, { file, line: 1, variable: "A", value: now }, value);
    assert.equal(written("x.env", "export A='20' # frames\r\n"), "export A='8' # frames\r\n");
    assert.equal(written("x.yml", '  - "A=20"\n'), '  - "A=8"\n');
    assert.equal(written("x.yml", "A: 20"), "A: 8");
    assert.equal(written("x.json", '  "A": 20,\n'), '  "A": 8,\n');
    assert.equal(written("x.env", "A=20\n", 'say "$HOME"'), 'A="say \\"$$HOME\\""\n');
    assert.equal(written("x.yml", "A: |\n  one\n  two\nB: 1\n", "a: b", "one two"), 'A: "a: b"\nB: 1\n');
    assert.equal(
      written("x.yml", "max_pixels: 345600\n", "448", "784"),
      null,
      "the field is worked out from this line",
    );
  });

  const compose = `services:
  rtvi-vlm:
    image: rtvi-vlm:1
    environment:
      VLM_INPUT_WIDTH: \${RTVI_VLM_INPUT_WIDTH:-608}
      VLM_MAX_MODEL_LEN: \${RTVI_VLM_MAX_MODEL_LEN:-32768}
      VLM_BATCH_SIZE: "4"
`;
  const files = {
    "deploy/compose.yaml": compose,
    "deploy/.env": "RTVI_VLM_INPUT_WIDTH=608",
    "caption-review.yaml": "margin: 0.05 # Ours\n",
  };

  it("finds the host's variable, a Compose value and the request, so that a review then reads those values", async () => {
    const folder = repositoryWith(files);
    const settings = { VLM_INPUT_WIDTH: "448", VLM_MAX_MODEL_LEN: "16384", VLM_BATCH_SIZE: "8", max_tokens: "900" };
    save(folder, writeSettings(await compared(folder), settings, { profiles: [], clients: [], files: [] }));
    assert.deepEqual(described(await readChange({ cwd: folder })), [
      "RTVI_VLM_INPUT_WIDTH as VLM_INPUT_WIDTH 608 -> 448 @deploy/.env:1",
      "RTVI_VLM_MAX_MODEL_LEN as VLM_MAX_MODEL_LEN 32768 -> 16384 @deploy/.env:2",
      "VLM_BATCH_SIZE 4 -> 8 @deploy/compose.yaml:7",
      "max_tokens null -> 900 @caption-review.yaml:3",
    ]);
    const comparison = await compared(folder);
    assert.throws(
      () => writeSettings(comparison, { VLM_OTHER: "1" }, { profiles: [], clients: [], files: [] }),
      /No config file has a place/,
    );
  });

  it("reads an unchanged env file that is named, or is the only one for RT-VLM", async () => {
    const own = { "site/cameras.env": "VLM_INPUT_WIDTH=640\n" };
    const set = ["VLM_INPUT_WIDTH=448"];
    const refOf = async (base, profile?) =>
      (await readChange({ cwd: repositoryWith(base), set, profile })).summary.settings[0]?.ref;
    assert.equal(await refOf(own), "640");
    assert.equal(await refOf({ ...own, "other.env": "VLM_INPUT_WIDTH=1\n" }), null);
    assert.equal(await refOf({ ...own, "other.env": "VLM_INPUT_WIDTH=1\n" }, ["site/cameras.env"]), "640");
  });

  it("names the setting on a line", async () => {
    const comparison = await compared(repositoryWith(files));
    assert.deepEqual(settingOnLine(comparison, { file: "deploy/.env", line: 1 }), {
      name: "RTVI_VLM_INPUT_WIDTH",
      value: "608",
      profiles: ["deploy"],
      clients: [],
    });
    assert.equal(settingOnLine(comparison, { file: "deploy/compose.yaml", line: 7 })?.name, "VLM_BATCH_SIZE");
    assert.equal(settingOnLine(comparison, { file: "deploy/compose.yaml", line: 1 }), null);
  });
});

describeWithData("the lines of the blueprint's PRs", function () {
  this.timeout(60_000);
  const read = (cwd, options = {}) => readChange({ cwd, base: "base", ...options });

  it("are reverted in every profile, chart and client that has them", async () => {
    const cwd = await blueprintPullRequest("323");
    const { settings, baseCommit } = (await read(cwd)).summary;
    const lines = settings.flatMap(({ name, source, alsoAt = [] }) =>
      [source!, ...alsoAt].map((place) => ({ ...place, name })),
    );
    save(
      cwd,
      await revertLines(
        cwd,
        baseCommit!,
        lines.filter(({ name }) => name !== "prompt"),
      ),
    );
    assert.deepEqual(
      (await read(cwd)).summary.settings.map(({ name }) => name),
      ["prompt"],
    );
  });

  it("take a tuned value for the one client that it was tried for", async () => {
    const cwd = await blueprintPullRequest("293");
    const comparison = await compareWithBase(cwd, (await findBase(cwd, "base"))!);
    const {
      name,
      profiles: profile,
      clients,
    } = settingOnLine(comparison, (await read(cwd)).summary.settings[0]!.source!)!;
    const requests = ({ groups }) => groups.map(({ summary, arms }) => [summary.client, arms.hyp.request]);
    const tried = await read(cwd, { profile, client: clients, set: [`${name}=448`], try: [`${name}=448`] });
    const { reaches: profiles, files } = tried.summary;
    save(
      cwd,
      writeSettings(comparison, { [name]: "448" }, { profiles, clients, files: files.map(({ path }) => path) }),
    );
    assert.deepEqual([clients.length, tried.groups.length], [1, 2]);
    assert.deepEqual(requests(await read(cwd, { profile })), requests(tried));
  });
});
