import { git } from "./git.ts";
import type { Comparison } from "./revision.ts";

/** A line that was added, removed or rewritten. A removed one has the number of the line before it. */
export interface LineEdit {
  line: number;
  before: string;
  after: string;
}

const HUNK = /^@@ -\S+ \+(\d+)\S* @@.*\n((?:[-+\\].*\n)*)/gm;

function editsIn(patch: string): LineEdit[] {
  return [...patch.matchAll(HUNK)].flatMap(([, start, body = ""]) => {
    const side = (sign: string): string[] =>
      body.split("\n").flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
    const [removed, added] = [side("-"), side("+")];
    return Array.from({ length: Math.max(removed.length, added.length) }, (_, index) => ({
      line: Math.max(1, Number(start) + Math.min(index, Math.max(0, added.length - 1))),
      before: removed[index] ?? "",
      after: added[index] ?? "",
    }));
  });
}

/** The edited lines of one changed file. None where its mode alone has changed. */
export async function lineEdits({ repository, base, untracked, hyp }: Comparison, file: string): Promise<LineEdit[]> {
  if (untracked.has(file))
    return (hyp.read(file) ?? "").split("\n").map((after, index) => ({ line: index + 1, before: "", after }));
  const flags = [
    "--unified=0",
    "--inter-hunk-context=0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--text",
  ];
  const patch = await git(repository, "--literal-pathspecs", "diff", ...flags, base.commit, "--", file);
  return editsIn(`${patch?.replace(/[\r\u2028\u2029]/g, "") ?? ""}\n`);
}

/** The changed files in which either revision matches an extended regular expression, in any letter case. */
export async function filesMentioning(
  { repository, base, changed }: Comparison,
  pattern: string,
): Promise<Set<string>> {
  const files = [...changed];
  const batches = Array.from({ length: Math.ceil(files.length / 500) }, (_, index) =>
    files.slice(index * 500, (index + 1) * 500),
  );
  const found = new Set<string>();
  for (const batch of batches) {
    const grep = ["--literal-pathspecs", "grep", "--no-color", "-zilIE", "-e", pattern];
    const [before, after] = await Promise.all([
      git(repository, ...grep, base.commit, "--", ...batch),
      git(repository, ...grep, "--untracked", "--", ...batch),
    ]);
    for (const path of `${before ?? ""}${after ?? ""}`.split("\0")) found.add(path.replace(`${base.commit}:`, ""));
  }
  return found;
}
