import type { ChildProcess } from "node:child_process";
import { type Connection, connect } from "../platform/rpc.ts";
import { startScript } from "./child.ts";
import type { EngineCalls } from "./engine-process.ts";

/** The extension host's end of the process that reads runs, so that the host itself never stalls. */
export class Engine {
  private child: ChildProcess | undefined;
  private connection: Connection<EngineCalls> | undefined;

  constructor(
    private readonly script: string,
    private readonly logError: (text: string) => void,
  ) {}

  /** Starts the process if it is not running. */
  readonly call: Connection<EngineCalls>["$call"] = (name, ...input) => {
    if (!this.connection || this.connection.$closed) this.connection = this.start();
    return this.connection.$call(name, ...input);
  };

  dispose(): void {
    this.child?.kill();
  }

  private start(): Connection<EngineCalls> {
    const child = startScript(this.script, []);
    child.stdout?.resume();
    child.stderr?.on("data", (data) => this.logError(String(data)));
    const connection = connect<EngineCalls>(
      {},
      { post: (message) => child.send(message), on: (receive) => child.on("message", receive) },
    );
    const ended = (): void => connection.$close(new Error("The reader of runs stopped. Try again."));
    this.child = child.on("error", ended).on("exit", ended);
    return connection;
  }
}
