import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { installedPath } from "./locations.ts";
import { type Connection, connect } from "./rpc.ts";

/** The thread holds the lexicon and the tagger, over 100 MB, and takes half a second to start again. */
const IDLE_MS = 1000;

let thread: Worker | undefined;
let connection: Connection<object> | undefined;
let idle: NodeJS.Timeout | undefined;

function stop(): void {
  connection?.$close();
  void thread?.terminate();
}

/** Enough calls to keep the thread busy, and few enough that a cancelled job ends soon. */
const queue = new PQueue({ concurrency: 32 })
  .on("active", () => {
    clearTimeout(idle);
    thread?.ref();
  })
  .on("idle", () => {
    thread?.unref();
    clearTimeout(idle);
    idle = setTimeout(stop, IDLE_MS).unref();
  });

function start(): Connection<object> {
  // Its work is short-lived, and the usual room for new objects would add 40 MB.
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  // Always the bundle, which is built with the lexicon that it reads. A thread cannot load TypeScript.
  const started = new Worker(installedPath("dist", "background-thread.js"), { execArgv: [], resourceLimits });
  const opened = connect(
    {},
    { post: (message) => started.postMessage(message), on: (receive) => started.on("message", receive) },
  );
  thread = started.on("error", (error) => opened.$close(error));
  return opened;
}

/** Calls a function of `background-thread.ts`, so that this thread stays free to feed the servers. */
export function inBackground<Work extends (input: never) => unknown>(
  name: string,
  input: Parameters<Work>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Work>>> {
  return queue.add(() => {
    signal.throwIfAborted();
    if (!connection || connection.$closed) connection = start();
    return connection.$callRaw({ method: name, args: [input] }) as Promise<Awaited<ReturnType<Work>>>;
  });
}

const turns = new PQueue({ concurrency: 1 });

/** Such work on this thread, a call at a time, with room between calls for a cancel to arrive. */
export function inForeground<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  return turns.add(async () => {
    await setImmediate();
    signal.throwIfAborted();
    return work();
  });
}
