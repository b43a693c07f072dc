import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "./cluster.ts";

const RECONNECT_MS = 1000;

/** Gives `onLine` each line of a container's log once, until `signal` is aborted. Proxies cut idle streams, so it reconnects. */
export async function followLog(
  cluster: Cluster,
  { pod, container }: { pod: string; container: string },
  onLine: (line: string) => void,
  signal: AbortSignal,
): Promise<void> {
  // The kubelet's times have a fixed width, so they sort as text.
  let latest = "";
  while (!signal.aborted) {
    const seen = latest;
    const args = ["logs", pod, `--container=${container}`, "--follow", "--timestamps"];
    for await (const line of cluster.stream(seen ? [...args, `--since-time=${seen}`] : args, signal)) {
      const time = /^\d{4}-\S+/.exec(line)?.[0] ?? "";
      if (time <= seen) continue;
      if (time > latest) latest = time;
      onLine(line.slice(time.length + 1));
    }
    await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
  }
}
