// Tells which runs are stale. The list asks every two seconds, so the answer is kept until the repository changes.
import { statSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { readCheckout, staleness } from "../../../change/stale.ts";
import type { ChangeSummary } from "../../../change/types.ts";
import { contentKey } from "../../../platform/hash.ts";
import { mayRunGit } from "../../../report/run-state.ts";
import type { RunFolder } from "../../../results/layout.ts";

/** What a commit, a merge or a checkout writes to. */
const GIT_FILES = [".git/HEAD", ".git/logs/HEAD"];
const checkouts = new LRUCache<string, ReturnType<typeof readCheckout>>({ max: 200 });
const answers = new LRUCache<string, Promise<string[]>>({ max: 5000 });

/** Null in Restricted Mode, where git is not run. */
let trustedFolders: string[] | null = null;

export function trustFolders(folders: string[] | null): void {
  trustedFolders = folders;
}

const epochs = new Map<string, number>();

/** For news that the files' times may not show, and before anything is shared. */
export function forgetFreshness(repository: string): void {
  epochs.set(repository, (epochs.get(repository) ?? 0) + 1);
}

function remembered<Value extends object>(cache: LRUCache<string, Value>, key: string, read: () => Value): Value {
  const value = cache.get(key) ?? read();
  cache.set(key, value);
  return value;
}

export async function staleSince(run: RunFolder, change: ChangeSummary): Promise<string[]> {
  const { repository, baseName, baseCommit, files } = change;
  if (!repository) return [];
  const times = [...GIT_FILES, ...files.map(({ path }) => path)].map((path) => {
    try {
      return statSync(join(repository, path), { throwIfNoEntry: false })?.ctimeMs;
    } catch {
      // In a linked working tree, `.git` is a file.
      return null;
    }
  });
  const now = contentKey(repository, baseName, times, epochs.get(repository));
  const runsGit = trustedFolders !== null && mayRunGit(run, repository, trustedFolders);
  const checkoutOf: typeof readCheckout = (...place) => remembered(checkouts, now, () => readCheckout(...place));
  const key = contentKey(now, run.path, baseCommit, files, runsGit);
  return remembered(answers, key, () => staleness(change, runsGit ? checkoutOf : undefined));
}
