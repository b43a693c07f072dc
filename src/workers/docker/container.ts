import { once } from "node:events";
import { realpathSync } from "node:fs";
import { isAbsolute, posix, relative, sep } from "node:path";
import { addAbortSignal, type Duplex, PassThrough, type Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import type Docker from "dockerode";
import { GPU_MEMORY_COMMAND, parseGpuMemory } from "../../capture/gpu-memory.ts";
import { poll } from "../../capture/poll.ts";
import { describeError, UserError } from "../../platform/errors.ts";
import type { Engine } from "./engine.ts";

export interface ExecOptions {
  user?: string;
  env?: Record<string, string>;
}

interface RunOptions extends ExecOptions {
  input?: Buffer;
  seconds?: number;
}

interface Outcome {
  exitCode: number | null;
  result: Buffer;
  complaint: string;
}

const RUN_SECONDS = 60;

export function parseEnvironment(entries: string[]): Record<string, string> {
  const pairs = entries.flatMap((entry) => (entry.includes("=") ? [entry.split(/=(.*)/s, 2)] : []));
  return Object.fromEntries(pairs);
}

/** The part of `path` below `folder`, with forward slashes. Null when it lies elsewhere. */
export function pathBelow(folder: string, path: string): string | null {
  const below = relative(folder, path);
  return below.split(sep)[0] === ".." || isAbsolute(below) ? null : below.replaceAll(sep, "/");
}

/** A running container. Scripts are ours; whatever comes from a user or a change reaches them as an argument. */
export class Container {
  readonly handle: Docker.Container;
  readonly name: string;
  readonly env: Record<string, string>;

  constructor(
    readonly engine: Engine,
    readonly info: Docker.ContainerInspectInfo,
  ) {
    this.handle = engine.docker.getContainer(info.Id);
    this.name = info.Name.replace(/^\//, "");
    this.env = parseEnvironment(info.Config.Env ?? []);
  }

  private async createExec(command: string[], options: ExecOptions, attach: boolean): Promise<Docker.Exec> {
    const Env = Object.entries(options.env ?? {}).map(([name, value]) => `${name}=${value}`);
    const streams = { AttachStdin: attach, AttachStdout: attach, AttachStderr: attach };
    return this.handle.exec({ Cmd: command, User: options.user, Env, ...streams }).catch((error) => {
      const cause = `Container ${this.name} cannot run a command: ${describeError(error).trim()}.`;
      throw new UserError(cause, "Check that it and the engine are still running, then resume.");
    });
  }

  /** A command with its streams attached. Its input closes when this process dies. */
  async attach(
    command: string[],
    options: ExecOptions = {},
  ): Promise<{ exec: Docker.Exec; input: Duplex; output: Readable; errors: Readable }> {
    const exec = await this.createExec(command, options, true);
    const input = await exec.start({ hijack: true, stdin: true });
    const [output, errors] = [new PassThrough(), new PassThrough()];
    this.engine.docker.modem.demuxStream(input, output, errors);
    for (const event of ["end", "close", "error"]) {
      input.on(event, () => {
        output.end();
        errors.end();
      });
    }
    return { exec, input, output, errors };
  }

  /** Runs a shell script to its end and gives its output. */
  async run(script: string, args: string[] = [], options: RunOptions = {}): Promise<Buffer> {
    // Bounded, since an exec need never answer once its container or the connection has gone.
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), (options.seconds ?? RUN_SECONDS) * 1000);
    const { signal } = deadline;
    const { exitCode, result, complaint } = await Promise.race([
      this.collect(["sh", "-c", script, "sh", ...args], options, signal),
      once(signal, "abort").then(() => ({ exitCode: null, result: Buffer.of(), complaint: "it gave no answer" })),
    ]).finally(() => clearTimeout(timer));
    if (exitCode === 0) return result;
    const reason = (complaint || result.toString()).trim().slice(-300) || `exit code ${exitCode}`;
    throw new UserError(`A command failed in container ${this.name}: ${reason}.`, "Fix that cause, then try again.");
  }

  private async collect(command: string[], options: RunOptions, signal: AbortSignal): Promise<Outcome> {
    const { exec, input, output, errors } = await this.attach(command, options);
    addAbortSignal(signal, input);
    if (options.input) input.end(options.input);
    const [result, complaint] = await Promise.all([buffer(output), text(errors)]);
    input.destroy();
    const ended = await poll(() => exec.inspect().then((state) => !state.Running && state), 10);
    return { exitCode: ended?.ExitCode ?? null, result, complaint };
  }

  /** Starts a shell script that outlives this process. */
  async spawn(script: string, args: string[], options: ExecOptions): Promise<void> {
    const exec = await this.createExec(["sh", "-c", script, "sh", ...args], options, false);
    (await exec.start({ Detach: true })).resume();
  }

  async gpuMemory(): Promise<number | null> {
    return parseGpuMemory(String(await this.run('"$@" 2> /dev/null; true', GPU_MEMORY_COMMAND, { seconds: 10 })));
  }

  /** Where a file or folder of this machine is mounted inside, if it is. */
  pathInside(hostPath: string): string | null {
    const real = realpathSync(hostPath);
    for (const { source, destination } of this.mounts()) {
      const below = pathBelow(source, real);
      if (below !== null) return posix.join(destination, below);
    }
    return null;
  }

  /** The folder of this machine that is mounted at a path inside, if one is. */
  pathOutside(inside: string): string | null {
    const mount = this.mounts().find(({ destination }) => !posix.relative(destination, inside).startsWith(".."));
    return mount ? posix.join(mount.source, posix.relative(mount.destination, inside)) : null;
  }

  /** The deepest first, as it hides the others. */
  private mounts(): { source: string; destination: string }[] {
    const found = (this.engine.local ? this.info.Mounts : []).flatMap(({ Source, Destination }) => {
      try {
        return { source: realpathSync(Source), destination: Destination };
      } catch {
        // A volume, or a path in the engine's own virtual machine.
        return [];
      }
    });
    return found.sort((a, b) => b.destination.length - a.destination.length);
  }
}
