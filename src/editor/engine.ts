import type { ChildProcess } from "node:child_process";
import type { Input, Output } from "../../webview/protocol.ts";
import { startScript } from "./child.ts";
import type { EngineCalls, EngineReply, EngineRequest } from "./engine-process.ts";

/** The extension host's end of the process that reads runs, so that the host itself never stalls. */
export class Engine {
  private child: ChildProcess | null = null;
  private lastId = 0;
  private readonly waiting = new Map<number, { resolve(output: unknown): void; reject(error: Error): void }>();

  constructor(
    private readonly script: string,
    private readonly logError: (text: string) => void,
  ) {}

  call<Name extends keyof EngineCalls>(
    name: Name,
    input: Input<EngineCalls[Name]>,
  ): Promise<Output<EngineCalls[Name]>> {
    this.child ??= this.start();
    const request: EngineRequest = { id: ++this.lastId, name, input };
    this.child.send(request);
    return new Promise((resolve, reject) => this.waiting.set(request.id, { resolve, reject }));
  }

  dispose(): void {
    this.child?.kill();
  }

  private start(): ChildProcess {
    const child = startScript(this.script, []);
    child.stdout?.resume();
    child.stderr?.on("data", (data) => this.logError(String(data)));
    child.on("message", (reply: EngineReply) => {
      const caller = this.waiting.get(reply.id);
      this.waiting.delete(reply.id);
      if ("failure" in reply) caller?.reject(new Error(reply.failure));
      else caller?.resolve(reply.output);
    });
    const ended = (): void => {
      if (this.child !== child) return;
      this.child = null;
      for (const caller of this.waiting.values()) caller.reject(new Error("The reader of runs stopped. Try again."));
      this.waiting.clear();
    };
    return child.on("error", ended).on("exit", ended);
  }
}
