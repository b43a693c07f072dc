import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { readCaptionFile } from "../../src/captions/file.ts";
import { readConfig } from "../../src/change/config.ts";
import { parseEnvFile } from "../../src/change/env-file.ts";
import { readTextAtCommit } from "../../src/change/git.ts";
import { readChange } from "../../src/change/read-change.ts";
import { parseYaml } from "../../src/change/yaml-file.ts";
import { decodeText, readLossyText, readText } from "../../src/platform/files.ts";
import { readQueries } from "../../src/search/queries.ts";
import { readFootage } from "../../src/search/sources.ts";
import { commit, described, repositoryWith, writeFiles } from "../change/repository.ts";
import { scratchFolder } from "../support/harness.ts";
import { write } from "../support/runs.ts";

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const WITH_BOM = [(text: string) => Buffer.from(`\uFEFF${text}`), utf16, (text: string) => utf16(text).swap16()];
const UNMARKED = [(text: string) => Buffer.from(text, "latin1"), (text: string) => Buffer.from(text, "utf16le")];

describe("a file that is not plain UTF-8", () => {
  const folder = scratchFolder();
  const saved = (name: string, bytes: Buffer) => {
    write(join(folder, name), bytes);
    return join(folder, name);
  };
  const kinds: [name: string, text: string, read: (path: string) => unknown][] = [
    ["captions.txt", "chunk_id=0 start=0 end=10\r\ncafé", (path) => readCaptionFile(path)[0]!.text],
    ["talk.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\ncafé", (path) => readCaptionFile(path)[0]!.text],
    ["queries.txt", "café\r\n", (path) => readQueries(path, [])[0]!.text],
    [
      "scenes.jsonl",
      '{"id":1,"start_ms":0,"end_ms":1,"visual":"café"}',
      (file) => readFootage({ kind: "scenes", file })[0]!.segments[0]!.caption,
    ],
    ["caption-review.yaml", "context: café\r\n", (path) => readConfig(path).context],
  ];
  for (const [name, text, read] of kinds) {
    it(`is read by its BOM or refused by name: ${name}`, () => {
      for (const encode of WITH_BOM) assert.equal(read(saved(name, encode(text))), "café");
      for (const encode of UNMARKED)
        assert.throws(() => read(saved(name, encode(text))), new RegExp(`${name} is not UTF-8`));
    });
  }

  it("gives back any text that has a BOM", () => {
    const text = fc.string({ unit: "grapheme" });
    const survives = (text: string) => WITH_BOM.every((encode) => decodeText(encode(text), true) === text);
    fc.assert(fc.property(text, survives), { seed: 1 });
  });

  it("is refused in UTF-16 that has no BOM and only English letters", () =>
    assert.throws(() => readText(saved("plain.txt", Buffer.from("a dog", "utf16le"))), /plain.txt is not UTF-8/));

  it("loses a terminal's colours", () => {
    const log = saved("log.txt", Buffer.from("\x1b[32mchunk_id=0 start=0 end=10\x1b[0m\n\x1b[1mSmoke\x1b[0m rises."));
    assert.equal(readCaptionFile(log)[0]!.text, "Smoke rises.");
  });

  it("keeps the whole lines of a journal that was cut inside a letter", () => {
    const cut = saved("journal", Buffer.from("one\ncafé").subarray(0, -1));
    assert.equal(readLossyText(cut).split("\n")[0], "one");
  });

  it("is read alike in a commit, and stops no review that it has no part in", async () => {
    const cwd = repositoryWith({ ".env": "VLM_INPUT_WIDTH=608\n" });
    write(join(cwd, "caption-review.yaml"), utf16("context: café\r\n"));
    commit(cwd, {});
    writeFiles(cwd, { ".env": "VLM_INPUT_WIDTH=448\n" });
    write(join(cwd, "docs/menu.yaml"), Buffer.from("dish: café", "latin1"));
    assert.equal(readTextAtCommit(cwd, "HEAD", "caption-review.yaml"), "context: café\r\n");
    assert.deepEqual(described(await readChange({ cwd })), ["VLM_INPUT_WIDTH 608 -> 448 @.env:1"]);
  });

  it("may have a bad byte in a deployment's comment, and not in a value", () => {
    const latin = (text: string) => decodeText(Buffer.from(text, "latin1"));
    assert.equal(parseEnvFile(latin("# café\nA=1"), ".env")[0]!.template, "1");
    assert.deepEqual(parseYaml(latin("a: 1 # café"), "compose.yaml").value, { a: 1 });
    assert.throws(() => parseEnvFile(latin("A=1\nB=café"), ".env"), /Line 2 of .env is not UTF-8/);
    assert.throws(() => parseYaml(latin("a: café"), "compose.yaml"), /compose.yaml is not UTF-8/);
  });
});
