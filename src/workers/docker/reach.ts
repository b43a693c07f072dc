import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { Refusal, RtvlmClient } from "../../capture/client.ts";
import type { Container } from "./container.ts";
import { isListening } from "./processes.ts";

/** Copies both ways between exec's streams and the server's port, and ends when either side does. */
const RELAY = 'exec 3<>"/dev/tcp/127.0.0.1/$0" || exit; cat <&3 & cat <&0 >&3 & wait -n; kill $(jobs -p)';

export async function answersHttp(url: string): Promise<boolean> {
  try {
    await new RtvlmClient(url).checkReady();
    return true;
  } catch (error) {
    return error instanceof Refusal;
  }
}

/** Where this machine should find a port of the container. */
export function publishedUrl({ engine, info }: Container, port: number): string | null {
  if (!engine.local) return null;
  if (info.HostConfig.NetworkMode === "host") return `http://127.0.0.1:${port}`;
  const binding = info.NetworkSettings.Ports?.[`${port}/tcp`]?.find(({ HostIp }) => !HostIp.includes(":"));
  return binding ? `http://${binding.HostIp.replace(/^(?:0\.0\.0\.0)?$/, "127.0.0.1")}:${binding.HostPort}` : null;
}

/** A way to a server inside a container: its published port where that works, or else a loopback port relayed by exec. */
export class Route {
  private found: string | null = null;
  private readonly clients = new Set<Socket>();
  private readonly relay = createServer((client) => void this.connect(client).catch(() => client.destroy()));

  constructor(
    private readonly container: Container,
    private readonly port: number,
    private readonly published: string | null,
  ) {}

  /** Null until the server has opened its port. */
  async url(): Promise<string | null> {
    if (this.found || !(await isListening(this.container, this.port))) return this.found;
    if (this.published && (await answersHttp(this.published))) {
      this.found = this.published;
    } else {
      const missing = `echo "the server's port ${this.port} is not published, and there is no bash to relay it"`;
      await this.container.run(`bash -c true 2>/dev/null || { ${missing}; false; }`);
      await once(this.relay.listen(0, "127.0.0.1"), "listening");
      this.found = `http://127.0.0.1:${(this.relay.address() as AddressInfo).port}`;
    }
    return this.found;
  }

  close(): void {
    for (const client of this.clients) client.destroy();
    this.relay.close();
  }

  private async connect(client: Socket): Promise<void> {
    this.clients.add(client);
    client.on("error", () => client.destroy()).on("close", () => this.clients.delete(client));
    const { input, output, errors } = await this.container.attach(["bash", "-c", RELAY, String(this.port)]);
    if (client.destroyed) input.destroy();
    client.on("close", () => input.destroy());
    errors.resume();
    client.pipe(input);
    output.pipe(client);
  }
}
