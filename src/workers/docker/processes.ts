import { poll } from "../../capture/poll.ts";
import { type Container, parseEnvironment } from "./container.ts";

export interface Process {
  pid: number;
  parent: number;
  group: number;
  /** `uid:gid`. */
  user: string;
  /** Started by a review. */
  ours: boolean;
  listens: boolean;
  argv: string[];
}

export const OUR_MARK = "CAPTION_REVIEW_SERVER";
const GRACE_SECONDS = 20;
const KILL_SECONDS = 60;

// Without one of its tools, a script would find nothing and still succeed.
const LISTENING_SOCKETS = `for tool in cat grep ls stat tr; do
  command -v $tool > /dev/null || { echo "it has no $tool" >&2; exit 1; }
done
sockets=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | grep "$(printf ':%04X [0:]* 0A ' "$1")" |
  while read -r _ _ _ _ _ _ _ _ _ inode _; do echo "socket:[$inode]"; done)`;

const LIST = String.raw`${LISTENING_SOCKETS}
exec 2>/dev/null
for p in /proc/[0-9]*; do
  read -r stat < $p/stat || continue
  marks=
  grep -q ${OUR_MARK}= $p/environ && marks=ours
  [ -n "$sockets" ] && ls -l $p/fd | grep -qF "$sockets" && marks="$marks listens"
  printf '%s\t%s\t%s\t%s\n' "$stat" "$(stat -c %u:%g $p)" "$marks" "$(tr '\0\n' '\t ' < $p/cmdline)"
done`;

export async function isListening(container: Container, port: number): Promise<boolean> {
  return (await container.run(`${LISTENING_SOCKETS}; printf %s "$sockets"`, [String(port)])).length > 0;
}

/** The container's live processes. `listens` refers to `port`. */
export async function listProcesses(container: Container, port = 0): Promise<Process[]> {
  const lines = (await container.run(LIST, [String(port)])).toString().split("\n");
  return lines.flatMap((line) => {
    const [stat = "", user = "", marks = "", ...argv] = line.split("\t");
    const [, pid, state, parent, group] = /^(\d+) \(.*\) (\S) (\d+) (\d+)/.exec(stat) ?? [];
    if (!pid || state === "Z") return [];
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group) };
    return { ...ids, user, ours: marks.includes("ours"), listens: marks.includes("listens"), argv };
  });
}

/** The environment of the process that listens on the port, which a start script may have altered. */
export async function listenerEnvironment(container: Container, port: number): Promise<Record<string, string> | null> {
  const listener = (await listProcesses(container, port)).find((process) => process.listens);
  if (!listener) return null;
  const environ = await container.run('cat "/proc/$1/environ"', [String(listener.pid)], { user: listener.user });
  return parseEnvironment(environ.toString().split("\0"));
}

export function withDescendants(roots: Process[], all: Process[]): Process[] {
  const found = new Set(roots);
  for (const { pid } of found) for (const child of all) if (child.parent === pid) found.add(child);
  return [...found];
}

/** Returns once they have all gone, and with them their hold on the GPU. False if some cannot be ended. */
export async function endProcesses(container: Container, select: (all: Process[]) => Process[]): Promise<boolean> {
  const seen = new Set<number>();
  const remaining = async (): Promise<Process[]> => {
    const all = await listProcesses(container);
    for (const { pid } of select(all)) seen.add(pid);
    return all.filter(({ pid }) => seen.has(pid));
  };
  const steps = { TERM: GRACE_SECONDS, KILL: KILL_SECONDS };
  for (const [signal, seconds] of Object.entries(steps)) {
    const doomed = await remaining();
    if (doomed.length === 0) return true;
    const pids = doomed.map(({ pid }) => String(pid));
    await container.run(`kill -${signal} "$@" 2>/dev/null; true`, pids, { user: doomed[0]?.user });
    if (await poll(async () => (await remaining()).length === 0, seconds)) return true;
  }
  return false;
}
