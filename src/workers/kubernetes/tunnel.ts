import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import type { Cluster } from "./cluster.ts";

export interface Tunnel {
  url: string;
  /** When kubectl last ended. */
  brokeAt: number;
}

/**
 * A loopback URL for a pod's port, until `signal` is aborted. `kubectl port-forward` exits whenever a connection fails
 * and comes back on another port, so a port of our own stands in front of it.
 */
export async function openTunnel(cluster: Cluster, pod: string, port: number, signal: AbortSignal): Promise<Tunnel> {
  const tunnel = { url: "", brokeAt: 0 };
  let forwarded: Promise<number | null> | null = null;
  const forward = (): Promise<number | null> =>
    new Promise((resolve) => {
      const kubectl = cluster.stream(["port-forward", "--address=127.0.0.1", `pod/${pod}`, `:${port}`], signal);
      kubectl.stdout.on("data", (text) => {
        const local = /Forwarding from 127\.0\.0\.1:(\d+)/.exec(String(text))?.[1];
        if (local) resolve(Number(local));
      });
      void kubectl.then(() => {
        [forwarded, tunnel.brokeAt] = [null, Date.now()];
        resolve(null);
      });
    });
  const relay = async (client: Socket): Promise<void> => {
    client.on("error", () => client.destroy());
    forwarded ??= signal.aborted ? null : forward();
    const local = await forwarded;
    if (!local) return void client.destroy();
    pipeline(client, connect({ host: "127.0.0.1", port: local, noDelay: true }), client, () => client.destroy());
  };
  const server = createServer({ noDelay: true }, relay).listen({ host: "127.0.0.1", port: 0, signal });
  await once(server, "listening", { signal });
  tunnel.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return tunnel;
}
