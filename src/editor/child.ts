import { type ChildProcess, fork } from "node:child_process";
import { type Connection, connect } from "../platform/rpc.ts";

/** Starts a bundled script on the editor's own Node, with an IPC channel. */
export function startScript(script: string, cwd?: string): ChildProcess {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  return fork(script, { cwd, env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
}

/** Offers `local` to a child and calls its functions. Open calls fail with `stopped` once it has ended. */
export function connectTo<Remote extends object>(
  child: ChildProcess,
  local: object,
  stopped: string,
): Connection<Remote> {
  const connection = connect<Remote>(local, {
    // With a callback, a message to a child that has ended is dropped.
    post: (message) => child.send(message, () => {}),
    on: (receive) => child.on("message", receive),
  });
  const ended = (): void => connection.$close(new Error(stopped));
  child.on("error", ended).on("exit", ended);
  return connection;
}
