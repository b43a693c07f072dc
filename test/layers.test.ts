import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ICruiseResult } from "dependency-cruiser";
import { execa } from "execa";
import { projectRoot, scratchFolder } from "./support/harness.ts";

const PLANTED = [
  ["imports-point-down", "src/platform/hash.ts", 'import { f1 } from "../score/chunk.ts";'],
  ["imports-point-down", "src/results/layout.ts", 'import type { Planted } from "../truth/planted.ts";'],
  ["imports-point-down", "src/truth/planted.ts", 'const load = <T,>(): Promise<T> => import("../review/table.ts");'],
  ["every-folder-has-a-layer", "src/cli.ts", 'export * from "./unlisted/planted.ts";'],
  ["only-the-editor-uses-vscode", "src/terminal/job.ts", 'import * as vscode from "vscode";'],
  ["only-the-editor-uses-vscode", "webview/main.tsx", 'import { Editor } from "../src/editor/editor.ts";'],
  ["simulator-stands-alone", "src/simulator/main.ts", 'import { LIMITS } from "../platform/limits.ts";'],
  ["simulator-only-for-demos", "src/judge/choose.ts", 'import "../simulator/simulator.ts";'],
  ["imports-resolve", "src/unlisted/planted.ts", 'import "./missing.ts";'],
];

describe("the linter's layers", () => {
  const copy = scratchFolder();
  let cruise: ICruiseResult;

  before(async () => {
    for (const part of ["src", "webview", "package.json", ".dependency-cruiser.js"]) {
      cpSync(join(projectRoot, part), join(copy, part), { recursive: true });
    }
    for (const [, file, line] of PLANTED) {
      mkdirSync(dirname(join(copy, file)), { recursive: true });
      appendFileSync(join(copy, file), `${line}\n`);
    }
    const { lint } = JSON.parse(readFileSync(join(copy, "package.json"), "utf8")).scripts;
    const files = /depcruise "(.*)"/.exec(lint)![1];
    const options = { cwd: copy, preferLocal: true, localDir: projectRoot, reject: false };
    cruise = JSON.parse((await execa("depcruise", [files, "--output-type", "json"], options)).stdout);
  });

  it("refuse each planted import, and no other", () => {
    assert.deepEqual(
      cruise.summary.violations.map(({ rule, from }) => `${rule.severity} ${rule.name} ${from}`).sort(),
      PLANTED.map(([rule, file]) => `error ${rule} ${file}`).sort(),
    );
  });

  it("see every import of ours", () => {
    const seen = new Set(
      cruise.modules.flatMap(({ source, dependencies }) => dependencies.map(({ module }) => `${source} ${module}`)),
    );
    const written = cruise.modules
      .filter(({ source }) => /^(src|webview)\/.*\.tsx?$/.test(source))
      .flatMap(({ source }) =>
        [...readFileSync(join(copy, source), "utf8").matchAll(/(?:from |import[ (])"(\.[^"]*|vscode)"/g)].map(
          ([, module]) => `${source} ${module}`,
        ),
      );
    assert.ok(written.length > 1000);
    assert.deepEqual(
      written.filter((edge) => !seen.has(edge)),
      [],
    );
  });
});
