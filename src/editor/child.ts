import { type ChildProcess, fork } from "node:child_process";

/** Starts a bundled script on the editor's own Node, with an IPC channel. */
export function startScript(
  script: string,
  args: string[],
  options: { cwd?: string; env?: Record<string, string> } = {},
): ChildProcess {
  const env = { ...process.env, ...options.env, ELECTRON_RUN_AS_NODE: "1" };
  return fork(script, args, { cwd: options.cwd, env, execArgv: [], stdio: ["ignore", "pipe", "pipe", "ipc"] });
}
