import { existsSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import type { Readable } from "node:stream";
import { execa } from "execa";
import * as z from "zod";
import type { ArmName } from "../../captions/types.ts";
import type { ComposeService } from "../../change/types.ts";
import { UserError } from "../../platform/errors.ts";
import { readJson, writeJson } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { storePath } from "../../platform/locations.ts";
import { rememberSecrets } from "../../platform/secrets.ts";
import { Container } from "../docker/container.ts";
import { type Engine, orMissing } from "../docker/engine.ts";
import { listenerEnvironment } from "../docker/processes.ts";
import { answersHttp, publishedUrl, Route } from "../docker/reach.ts";
import { poll } from "../poll.ts";
import { lastLine } from "../server-log.ts";
import type { Server, ServerSettings, Site, Target } from "../target.ts";
import { reviewerId } from "../uploads.ts";
import { sourceObstacles } from "./base-source.ts";
import { type Deployment, OWNER_LABEL, readDeployment, SERVICE, throwawayProject } from "./throwaway-project.ts";

/** One name for each engine, so that a second review there finds the first. */
const PROJECT = "caption-review";
const IN_PROJECT = { label: [`com.docker.compose.project=${PROJECT}`] };

async function removeProject({ docker }: Engine): Promise<void> {
  for (const { Id, Labels, State } of await docker.listContainers({ all: true, filters: IN_PROJECT })) {
    if (!(OWNER_LABEL in Labels)) continue;
    if (State === "running" && Labels[OWNER_LABEL] !== reviewerId()) {
      const nextStep = `Wait for it to finish or, if it crashed, run "docker rm -f ${Id.slice(0, 12)}".`;
      throw new UserError("Someone else's review is running a server on this engine.", nextStep);
    }
    await orMissing(docker.getContainer(Id).remove({ force: true, v: true }));
  }
  for (const { Id } of await docker.listNetworks({ filters: IN_PROJECT }))
    await orMissing(docker.getNetwork(Id).remove());
}

class ThrowawayService implements Target {
  private running: { route: Route; output: Readable } | null = null;
  private unread = "";

  constructor(
    private readonly engine: Engine,
    private readonly program: readonly [string, ...string[]],
    private readonly deployments: Record<ArmName, Deployment>,
  ) {}

  async start({ role, env }: ServerSettings, signal: AbortSignal): Promise<Server> {
    const { container, port } = await this.up(this.deployments[role], env, signal);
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
    await removeProject(this.engine);
  }

  private async up(
    deployment: Deployment,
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
      PROJECT,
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
      filters: { label: [...IN_PROJECT.label, `com.docker.compose.service=${SERVICE}`] },
    });
    if (failed || !created) {
      const cause = `Compose could not start a copy of ${deployment.name}: ${lastLine(stderr) ?? shortMessage}.`;
      throw new UserError(cause, "Fix that cause, then try again.");
    }
    return { container: new Container(this.engine, await docker.getContainer(created.Id).inspect()), port };
  }
}

function stoppedRecord(engine: Engine): string {
  return storePath("stopped", `${contentKey(engine.name)}.json`);
}

function readStopped(engine: Engine): string[] {
  return existsSync(stoppedRecord(engine)) ? readJson(stoppedRecord(engine), z.array(z.string())) : [];
}

/** Removes the throw-away service and starts the containers that were stopped for it. */
export async function recoverCompose(engine: Engine): Promise<void> {
  await removeProject(engine);
  for (const id of readStopped(engine)) {
    const container = engine.docker.getContainer(id);
    if ((await orMissing(container.inspect()))?.State.Running === false) await container.start();
  }
  rmSync(stoppedRecord(engine), { force: true });
}

/** The deployed service holds most of the GPU's memory, so no copy fits beside it. */
async function findDeployed({ docker }: Engine, deployments: Deployment[]): Promise<{ id: string; name: string }[]> {
  const running = await docker.listContainers();
  const deployed = running.filter(({ Names, Labels }) =>
    deployments.some(
      ({ name, service }) =>
        Labels["com.docker.compose.service"] === name || Names.includes(`/${service.container_name}`),
    ),
  );
  return deployed.map(({ Id, Names }) => ({ id: Id, name: Names[0]?.slice(1) ?? Id }));
}

export interface ComposeChoice {
  program: readonly [string, ...string[]];
  services: Record<ArmName, ComposeService>;
  serverFiles: string[];
  /** Leave the deployed service running, for a machine with a GPU to spare. */
  keepDeployed: boolean;
}

/** Looks at the engine and changes nothing. */
export async function composeSite(engine: Engine, choice: ComposeChoice): Promise<Site> {
  const deployments = { ref: readDeployment(choice.services.ref), hyp: readDeployment(choice.services.hyp) };
  const deployed = choice.keepDeployed ? [] : await findDeployed(engine, Object.values(deployments));
  return {
    kind: "compose",
    description: `a throw-away copy of Compose service ${deployments.hyp.name}, with the message bus off`,
    locks: [`compose at ${engine.name}`],
    unsafe: deployed.map(
      ({ name }) => `Container ${name} is running; it is stopped to free the GPU, and started again afterwards.`,
    ),
    obstacles: sourceObstacles(choice.serverFiles),
    address: { kind: "compose", engine: engine.name, name: PROJECT },
    target: new ThrowawayService(engine, choice.program, deployments),
    async borrow() {
      await removeProject(engine);
      writeJson(stoppedRecord(engine), [...new Set([...readStopped(engine), ...deployed.map(({ id }) => id)])]);
      for (const { id } of deployed) {
        const container = engine.docker.getContainer(id);
        if ((await orMissing(container.inspect()))?.State.Running) await container.stop();
      }
    },
    handBack: () => recoverCompose(engine),
  };
}
