import { devNull } from "node:os";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { poll } from "../../capture/poll.ts";
import { lastLine } from "../../capture/server-log.ts";
import type { Server, ServerSettings, Target } from "../../capture/target.ts";
import { reviewerId } from "../../capture/uploads.ts";
import { UserError } from "../../platform/errors.ts";
import { rememberSecrets } from "../../platform/secrets.ts";
import { Container } from "../docker/container.ts";
import { type Engine, orMissing } from "../docker/engine.ts";
import { listenerEnvironment } from "../docker/processes.ts";
import { answersHttp, publishedUrl, Route } from "../docker/reach.ts";
import { type Gpu, onOneGpu } from "./one-gpu.ts";
import { type DeployedService, OWNER_LABEL, readService, SERVICE, throwawayProject } from "./throwaway-project.ts";

/** One name for each engine, so that a second review there finds the first. */
export const PROJECT = "caption-review";
const PROJECT_LABEL = "com.docker.compose.project";
const OF_ANY_GPU = new RegExp(`^${PROJECT}(?:-gpu-\\d+)?$`);

export type Program = readonly [string, ...string[]];

/** Without a name, removes the projects of all GPUs. */
export async function removeProject({ docker }: Engine, project?: string): Promise<void> {
  const filters = { label: [project ? `${PROJECT_LABEL}=${project}` : PROJECT_LABEL] };
  const ours = <Item extends { Labels?: Record<string, string> }>(items: Item[]): Item[] =>
    items.filter(({ Labels }) => OF_ANY_GPU.test(Labels?.[PROJECT_LABEL] ?? ""));
  for (const { Id, Labels, State } of ours(await docker.listContainers({ all: true, filters }))) {
    if (!(OWNER_LABEL in Labels)) continue;
    if (State === "running" && Labels[OWNER_LABEL] !== reviewerId()) {
      const nextStep = `Wait for it to finish or, if it crashed, run "docker rm -f ${Id.slice(0, 12)}".`;
      throw new UserError("Someone else's review is running a server on this engine.", nextStep);
    }
    await orMissing(docker.getContainer(Id).remove({ force: true, v: true }));
  }
  for (const { Id } of ours(await docker.listNetworks({ filters }))) await orMissing(docker.getNetwork(Id).remove());
}

export class ThrowawayService implements Target {
  private running: { route: Route; output: Readable } | null = null;
  private unread = "";

  constructor(
    private readonly engine: Engine,
    private readonly program: Program,
    private readonly gpu?: Gpu,
  ) {}

  private get project(): string {
    return this.gpu ? `${PROJECT}-gpu-${this.gpu.slot}` : PROJECT;
  }

  async start({ service, env }: ServerSettings, signal: AbortSignal): Promise<Server> {
    if (!service) throw new Error("A group without a Compose service was given to Compose.");
    const { container, port } = await this.up(...onOneGpu(readService(service), env, this.gpu), signal);
    rememberSecrets(container.env);
    const output = (await container.handle.logs({ follow: true, stdout: true, stderr: true })) as Readable;
    const route = new Route(container, port, publishedUrl(container, port));
    [this.running, this.unread] = [{ route, output }, ""];
    output.on("error", () => output.destroy());
    output.setEncoding("utf8").on("data", (text: string) => {
      this.unread += text;
    });
    const ending = async (): Promise<string | null> => {
      const { State } = await container.handle.inspect();
      if (State.Running) return null;
      // The last lines say why, but an engine may keep the log of an exited container open.
      await poll(async () => output.readableEnded, 2);
      return `exited with code ${State.ExitCode}${State.OOMKilled ? " (out of memory)" : ""}`;
    };
    return {
      // Exec fails once the container has exited, which `ending` then reports.
      url: () => route.url().catch(async (error) => ((await poll(ending, 10)) ? null : Promise.reject(error))),
      ending,
      environment: () => listenerEnvironment(container, port),
      pathTo: async (video) => container.pathInside(video),
      gpuMemory: () => container.gpuMemory(),
    };
  }

  async log(): Promise<string> {
    const news = this.unread.replaceAll("\r\n", "\n");
    this.unread = "";
    return news;
  }

  async stop(): Promise<void> {
    this.running?.route.close();
    this.running?.output.destroy();
    this.running = null;
    await removeProject(this.engine, this.project);
  }

  private async up(
    deployment: DeployedService,
    env: ServerSettings["env"],
    signal: AbortSignal,
  ): Promise<{ container: Container; port: number }> {
    const { docker, cliEnv, local } = this.engine;
    const [{ Volumes }, networks] = await Promise.all([docker.listVolumes(), docker.listNetworks()]);
    const names = (items: { Name: string }[] | null): Set<string> => new Set(items?.map(({ Name }) => Name));
    const { file, port } = throwawayProject(
      deployment,
      env,
      { volumes: names(Volumes), networks: names(networks) },
      reviewerId(),
    );
    if (local && deployment.service.network_mode === "host" && (await answersHttp(`http://127.0.0.1:${port}`))) {
      throw new UserError(
        `The service uses the host's network, where port ${port} is taken.`,
        "Stop what listens there.",
      );
    }
    const [program, ...first] = this.program;
    // The file holds keys, so it goes through stdin. It is resolved already, so no .env may be read.
    const args = [
      "--project-name",
      this.project,
      "--file",
      "-",
      "--env-file",
      devNull,
      "up",
      "--detach",
      "--force-recreate",
    ];
    const options = { input: JSON.stringify(file), env: cliEnv, cancelSignal: signal, reject: false };
    const { failed, stderr, shortMessage } = await execa(program, [...first, ...args], options);
    signal.throwIfAborted();
    const [created] = await docker.listContainers({
      all: true,
      filters: { label: [`${PROJECT_LABEL}=${this.project}`, `com.docker.compose.service=${SERVICE}`] },
    });
    if (failed || !created) {
      const cause = `Compose could not start a copy of ${deployment.name}: ${lastLine(stderr) ?? shortMessage}.`;
      throw new UserError(cause, "Fix that cause, then try again.");
    }
    return { container: new Container(this.engine, await docker.getContainer(created.Id).inspect()), port };
  }
}
