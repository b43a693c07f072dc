// What a capture's time depends on besides its settings, and the GPU memory that it takes.

import { setTimeout as sleep } from "node:timers/promises";
import { serverIdentity } from "./client.ts";
import type { ReadyServer } from "./launch.ts";
import { UNFAIR_TIME } from "./stored.ts";
import type { Capture } from "./types.ts";

const MEMORY_EVERY_MS = 2000;
/** A server counts a request as pending for a moment after its last chunk. */
const SETTLE_MS = 200;

/** By server, while captures of ours run there: how many, and whether it had other work before the first. */
const inFlight = new Map<string, { captures: number; wasBusy: Promise<boolean> }>();

async function isBusy({ client }: ReadyServer): Promise<boolean> {
  return (await client.hasWork()) && sleep(SETTLE_MS).then(() => client.hasWork());
}

/** Only a server that someone else runs can have other clients. It is asked while none of our requests is there. */
async function besideOthers<T>(server: ReadyServer, work: () => Promise<T>): Promise<[T, boolean]> {
  if (server.startLog !== null) return [await work(), false];
  const name = serverIdentity(server.url);
  const ours = inFlight.get(name) ?? { captures: 0, wasBusy: isBusy(server) };
  inFlight.set(name, ours);
  ours.captures++;
  const result = await ours.wasBusy.then(work).finally(() => --ours.captures === 0 && inFlight.delete(name));
  return [result, (await ours.wasBusy) || (!inFlight.has(name) && (await isBusy(server)) && !inFlight.has(name))];
}

/** Null where it cannot be read. */
async function peakMemory({ gpuMemory }: ReadyServer, ended: AbortSignal): Promise<number | null> {
  let peak: number | null = null;
  while (gpuMemory) {
    const isLast = ended.aborted;
    const now = await gpuMemory().catch(() => null);
    if (now !== null) peak = Math.max(peak ?? 0, now);
    if (now === null || isLast) break;
    await sleep(MEMORY_EVERY_MS, undefined, { signal: ended }).catch(() => {});
  }
  return peak;
}

export async function withConditions(server: ReadyServer, caption: () => Promise<Capture>): Promise<Capture> {
  const ended = new AbortController();
  const peak = peakMemory(server, ended.signal);
  const [capture, wasBusy] = await besideOthers(server, caption).finally(() => ended.abort());
  const load = wasBusy ? [`${UNFAIR_TIME} long: the server had live streams or requests of others.`] : [];
  return { ...capture, peakMemoryMiB: (await peak) ?? undefined, warnings: [...capture.warnings, ...load] };
}
