import { posix } from "node:path";
import { poll } from "../../capture/poll.ts";
import { START_SCRIPT } from "../../change/names.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Container } from "../docker/container.ts";
import { endProcesses, listProcesses, type Process, withDescendants } from "../docker/processes.ts";

// How to start it again is kept inside the container, because its environment holds keys.
// The start script changes its folder, so it gets the one that its shell recorded, or else the repository ($3).
const SAVE = `umask 077; rm -rf "$2.new"; mkdir "$2.new" &&
  cat "/proc/$1/environ" "/proc/$1/cmdline" > "$2.new/command" &&
  if [ -z "$3" ]; then readlink "/proc/$1/cwd"
  else tr '\\0' '\\n' < "/proc/$1/environ" | sed -n 's/^PWD=//p' | grep . || echo "$3"; fi > "$2.new/folder" &&
  { [ ! -f "/proc/$1/fd/1" ] || readlink "/proc/$1/fd/1" > "$2.new/output"; } &&
  rm -rf "$2" && mv "$2.new" "$2"`;

const RESTART = `exec < "$1/command"
  cd "$(cat "$1/folder")"
  exec >> "$(cat "$1/output" 2>/dev/null || echo /tmp/rtvi_vlm_restored.log)" 2>&1
  exec xargs -0 env -i`;
const RESTART_SECONDS = 10;

/** An editor or pager that has the script open is not a server. */
function runsServer({ argv: [program = "", ...args] }: Process): boolean {
  const name = posix.basename(program);
  if (name.startsWith("python")) return args.some((arg) => /(?:^|[./])rtvi_vlm_server(?:\.py)?$/.test(arg));
  const script = /^(?:ba|da)?sh$/.test(name) ? args.find((arg) => !arg.startsWith("-")) : program;
  return posix.basename(script ?? "") === START_SCRIPT;
}

function savedAt(container: Container): string {
  return `/tmp/caption-review-${container.info.Id.slice(0, 12)}.previous`;
}

/** The topmost process of a server that no review started. */
export async function findPreviousServer(container: Container, port: number): Promise<Process | null> {
  const all = await listProcesses(container, port);
  const ours = withDescendants(
    all.filter((process) => process.ours),
    all,
  );
  const others = all.filter((process) => !ours.includes(process));
  const family = others.filter((process) => runsServer(process) || process.listens);
  const top = family.find(({ parent }) => !family.some(({ pid }) => pid === parent));
  // The start script begins by killing the earlier server's process group, which here would be the container's own.
  if (top && top.group === all.find(({ pid }) => pid === 1)?.group) throw releasedImage(container);
  return top ?? null;
}

export function releasedImage({ name }: Container): UserError {
  return new UserError(
    `Container ${name} runs RT-VLM as its main process, and starting it a second time there would kill the container.`,
    `Use ${nameOption("target", "compose")} for a throw-away copy, or name running servers with ${nameOption("refUrl")} and ${nameOption("hypUrl")}.`,
  );
}

export async function setAside(container: Container, server: Process, repoDir: string): Promise<void> {
  const scriptFolder = server.argv.some((word) => word.endsWith(START_SCRIPT)) ? repoDir : "";
  await container.run(SAVE, [String(server.pid), savedAt(container), scriptFolder], { user: server.user });
  const family = (all: Process[]): Process[] =>
    withDescendants(
      all.filter(({ pid }) => pid === server.pid),
      all,
    );
  if (!(await endProcesses(container, family))) {
    throw new UserError(`The server in container ${container.name} does not stop.`, "Stop it yourself and try again.");
  }
}

/** Starts the server that was set aside, unless one is running again. */
export async function putBack(container: Container, port: number): Promise<void> {
  const saved = savedAt(container);
  const user = (await container.run('stat -c %u:%g "$1" 2>/dev/null; true', [saved])).toString().trim();
  if (!user) return;
  const running = (): Promise<Process | null> => findPreviousServer(container, port);
  if (!(await running())) await container.spawn(RESTART, [saved], { user });
  if (!(await poll(running, RESTART_SECONDS))) {
    throw new UserError("The server that was running there did not start again.", "Start it yourself.");
  }
  await container.run('rm -rf "$1"', [saved], { user });
}
