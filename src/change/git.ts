import { execa, execaSync } from "execa";
import { errorCode, UserError } from "../platform/errors.ts";
import { decodeText } from "../platform/files.ts";
import { LIMITS, megabytes } from "../platform/limits.ts";
import { nameOption } from "../spec/naming.ts";

const USUAL_BRANCHES = ["main", "master", "develop", "trunk"];
/** A git hook sets these, and they would send every command to the hook's repository. */
const env = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Null when git exits with an error. */
async function gitBytes(folder: string, args: string[]): Promise<Buffer | null> {
  const options = { env, reject: false, encoding: "buffer", stripFinalNewline: false, stdin: "ignore" } as const;
  const result = await execa("git", ["-C", folder, "--no-optional-locks", ...args], options);
  if (errorCode(result) === "ENOENT") throw new UserError("git is not installed.", "Install it and try again.");
  if (Buffer.from(result.stderr).includes("safe.directory")) {
    throw new UserError(
      `git does not trust ${folder}, which another user owns.`,
      "Run `git status` there for the fix.",
    );
  }
  return result.failed ? null : Buffer.from(result.stdout);
}

export async function git(folder: string, ...args: string[]): Promise<string | null> {
  return (await gitBytes(folder, args))?.toString().trimEnd() ?? null;
}

/** For commands that end each path with NUL. */
export async function gitPaths(repository: string, command: string, ...args: string[]): Promise<string[]> {
  const output = await gitBytes(repository, [command, "-z", ...args]);
  if (!output) throw new UserError(`\`git ${command}\` failed in ${repository}.`, "Run `git status` there to see why.");
  return output.toString().split("\0").filter(Boolean);
}

/** Null where the commit has no such file. */
export function readAtCommit(repository: string, commit: string, path: string): Promise<Buffer | null> {
  return gitBytes(repository, ["cat-file", "blob", `${commit}:${path}`]);
}

/** Synchronous, since which config files are needed shows only while others are being read. Follows links. */
export function readTextAtCommit(repository: string, commit: string, path: string): string | null {
  const result = execaSync("git", ["-C", repository, "cat-file", "--batch=%(objecttype)", "--follow-symlinks"], {
    input: Buffer.from(`${commit}:${path}\n`),
    encoding: "buffer",
    env,
    maxBuffer: LIMITS.configBytes,
    reject: false,
  });
  if (result.isMaxBuffer) {
    throw new UserError(
      `${path} is larger than the limit of ${megabytes(LIMITS.configBytes)}.`,
      "Split it into smaller files.",
    );
  }
  if (result.failed)
    throw new UserError(`git could not read ${path} at the base revision.`, "Run `git fetch` and try again.");
  const [output, header] = [Buffer.from(result.stdout), "blob\n"];
  return output.toString("latin1", 0, header.length) === header ? decodeText(output.subarray(header.length)) : null;
}

export function findRepository(folder: string): Promise<string | null> {
  return git(folder, "rev-parse", "--show-toplevel");
}

async function defaultBranch(repository: string): Promise<string | undefined> {
  const candidates = [
    "refs/remotes/origin/HEAD",
    ...USUAL_BRANCHES.flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]),
  ];
  const lines = await git(repository, "for-each-ref", "--format=%(refname) %(symref)", ...candidates);
  const existing = new Map(lines?.split("\n").map((line) => line.split(" ") as [string, string | undefined]));
  const found = candidates.find((name) => existing.has(name));
  return found && (existing.get(found) || found).replace(/^refs\/(heads|remotes)\//, "");
}

export interface Base {
  /** As the user would name it. */
  name: string;
  commit: string;
}

/** The commit at which the checked-out branch left `base`, by default the repository's default branch. */
export async function findBase(repository: string, base?: string): Promise<Base | null> {
  const name = base || (await defaultBranch(repository));
  const commit = name && (await git(repository, "merge-base", "--end-of-options", name, "HEAD"));
  if (name && commit) return { name, commit };

  const exists = (revision: string): Promise<string | null> =>
    git(repository, "rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`);
  const head = await exists("HEAD");
  if (!head) return null;
  if (!name) {
    // With one branch and no remote, uncommitted edits are the only change there can be.
    const branches = await git(repository, "for-each-ref", "--count=2", "refs/heads", "refs/remotes");
    const shallow = (await git(repository, "rev-parse", "--is-shallow-repository")) === "true";
    if (!shallow && !branches?.includes("\n")) return { name: "HEAD", commit: head };
    throw new UserError(
      "This repository's default branch is unknown.",
      `Fetch it, and name it with ${nameOption("base")}.`,
    );
  }
  if (!(await exists(name))) {
    throw new UserError(`git knows no revision "${name}".`, `Check ${nameOption("base")}, or fetch that branch first.`);
  }
  throw new UserError(
    `The checked-out commit shares no history with ${name}.`,
    `In a shallow clone, run \`git fetch --unshallow\`; otherwise name the right branch with ${nameOption("base")}.`,
  );
}
