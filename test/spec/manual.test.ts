import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { contributes } from "../../package.json";
import { COMMAND_NAMES } from "../../src/spec/commands.ts";
import { flagOf } from "../../src/spec/naming.ts";
import { optionsOf } from "../../src/spec/options.ts";
import { projectRoot } from "../support/harness.ts";

const DOCS = readdirSync(join(projectRoot, "docs")).map((name) => `docs/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", ...DOCS];

const read = (page: string) => readFileSync(join(projectRoot, page), "utf8");
const matches = (pattern: RegExp) =>
  PAGES.flatMap((page) => [...read(page).matchAll(pattern)].map(([, found]) => ({ page, found: found! })));

function anchorsOf(page: string) {
  const headings = read(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

describe("the manual", () => {
  it("links only to files and headings that exist", () => {
    const broken = matches(/\]\((?!https:)([^)]+)\)/g).filter(({ page, found }) => {
      const [path, anchor] = found.split("#");
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(projectRoot, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    assert.deepEqual(broken, []);
  });

  it("has every page in the README", () => {
    assert.deepEqual(
      DOCS.filter((page) => !read("README.md").includes(`(${page})`)),
      [],
    );
  });

  it("gives each command only options that it takes", () => {
    const wrong = matches(/^(?: +- run: )?caption-review ([^#&\n]+)/gm).filter(({ found }) => {
      const command = COMMAND_NAMES.find((name) => `${found} `.startsWith(`${name} `));
      const known = [...(command ? optionsOf(command).map((id) => flagOf(id)) : []), "--json"];
      return !command || found.match(/(?<= )--[a-z-]+/g)?.some((flag) => !known.includes(flag));
    });
    assert.deepEqual(wrong, []);
  });

  it("names only settings that the editor has", () => {
    const settings = [contributes.configuration].flat().flatMap(({ properties }) => Object.keys(properties));
    assert.deepEqual(
      matches(/`(captionReview\.[\w.]*)/g).filter(({ found }) => !settings.some((name) => name.startsWith(found))),
      [],
    );
  });
});
