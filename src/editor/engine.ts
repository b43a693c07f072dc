import type { ChildProcess } from "node:child_process";
import type { Connection } from "../platform/rpc.ts";
import { connectTo, startScript } from "./child.ts";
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
    this.child = startScript(this.script);
    this.child.stderr?.on("data", (data) => this.logError(String(data)));
    return connectTo(this.child, {}, "The reader of runs stopped. Try again.");
  }
}
