import { existsSync, mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa, type Options } from "execa";
import which from "which";
import { scratchRoot } from "./isolate.ts";

export const projectRoot = resolve(import.meta.dirname, "../..");
export const cliPath = join(projectRoot, "dist/cli.js");

export function scratchFolder() {
  return mkdtempSync(join(scratchRoot, "t-"));
}

/** Runs the built CLI. Never rejects: assert on `exitCode`. */
export function cli(args: string[], options: Options = {}) {
  return execa(process.execPath, [cliPath, ...args], { reject: false, stdin: "ignore", ...options, encoding: "utf8" });
}

export function quietJob() {
  return { signal: new AbortController().signal, emit() {} };
}

export function sharedData(...parts: string[]) {
  return join(projectRoot, "../shared/data", ...parts);
}

/** `describe`, skipped with a notice in a clone that lacks the public data. */
export function describeWithData(title: string, body: (this: Mocha.Suite) => void) {
  if (existsSync(sharedData())) describe(title, body);
  else describe(title, () => it("skipped: ../shared/data is not present"));
}

const IN_TOOLS_FOLDER: Record<string, string> = {
  "code-server": "editor/bin/code-server",
  "docker-compose": "compose/bin/docker-compose",
  helm: "helm/bin/helm",
  otioconvert: "otio/bin/otioconvert",
  kubectl: "cluster/bin/kubectl",
  kubelet: "cluster/bin/kubelet",
  etcd: "cluster/bin/etcd",
  "kube-apiserver": "cluster/bin/kube-apiserver",
  "llama-server": "llama/bin/llama-server",
  claude: "claude/node_modules/.bin/claude",
};

/** A program from CAPTION_REVIEW_TOOLS, where .ci/run installs some, or from the PATH. */
export function findProgram(name: string) {
  const [tools, inside] = [process.env.CAPTION_REVIEW_TOOLS, IN_TOOLS_FOLDER[name]];
  if (tools && inside && existsSync(join(tools, inside))) return join(tools, inside);
  return which.sync(name, { nothrow: true });
}

/** `describe` for a tier that needs real programs. Without them it is skipped by name, or fails under .ci/run. */
export function describeTier(title: string, programs: string[], body: (this: Mocha.Suite) => void) {
  const missing = programs.filter((name) => !findProgram(name)).join(", ");
  if (!missing) describe(title, body);
  else if (!process.env.CAPTION_REVIEW_ALL_TIERS) describe(title, () => it(`skipped: needs ${missing}`));
  else describe(title, () => it("has its programs", () => Promise.reject(new Error(`Not installed: ${missing}`))));
}
