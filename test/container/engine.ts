import { chmodSync, existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Docker from "dockerode";
import { execa } from "execa";
import { poll } from "../../src/capture/poll.ts";
import { describeTier, findProgram, projectRoot, scratchFolder } from "../support/harness.ts";

export const IMAGE = "rtvlm-simulator";

/** The image is empty: its shell, tools and Node are this machine's, mounted read-only. */
export const SYSTEM_MOUNTS = [
  ...["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives"]
    .filter((path) => existsSync(path) && !lstatSync(path).isSymbolicLink())
    .map((path) => `${path}:${path}:ro`),
  `${process.execPath}:/opt/rtvi/node:ro`,
  `${join(projectRoot, "dist/simulator.js")}:/opt/rtvi/simulator.mjs:ro`,
];

/** Like RT-VLM's own, it first kills the process group of the server that it started before, and changes folder. */
export const START_SCRIPT = `#!/bin/bash
if [ -f /tmp/pids.txt ]; then
  for pid in $(cat /tmp/pids.txt); do
    [ -e /proc/$pid ] && kill -9 -- -$(cut -d' ' -f5 /proc/$pid/stat)
  done
fi
cd /
echo "Starting RTVI server with the model $MODEL_PATH"
SIM_HOST=\${SIM_HOST:-127.0.0.1} /opt/rtvi/node /opt/rtvi/simulator.mjs &
echo $! > /tmp/pids.txt
wait $!
`;

export function writeStartScript(folder: string, script = START_SCRIPT) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "start_rtvi_vlm.sh"), script, { mode: 0o755 });
}

async function importImage(docker: Docker) {
  const root = join(scratchFolder(), "root");
  writeStartScript(join(root, "opt/rtvi"));
  mkdirSync(join(root, "tmp"));
  chmodSync(join(root, "tmp"), 0o1777);
  for (const path of ["/bin", "/lib", "/lib64"]) {
    if (existsSync(path) && lstatSync(path).isSymbolicLink()) symlinkSync(readlinkSync(path), join(root, path));
  }
  const archive = join(dirname(root), "root.tar");
  await execa("tar", ["-C", root, "-cf", archive, "."]);
  const progress = await docker.importImage(archive, { repo: IMAGE });
  await new Promise((done) => docker.modem.followProgress(progress, done));
}

export interface DevContainerOptions {
  /** Mounted at /workspace. By default, a new folder with the start script. */
  workspace?: string;
  env?: Record<string, string>;
  /** With `none`, the default, the server can be reached only through exec. */
  network?: string;
  binds?: string[];
  create?: Docker.ContainerCreateOptions;
}

export class TestEngine {
  private count = 0;

  constructor(
    readonly socket: string,
    readonly docker: Docker,
    readonly stop: () => Promise<void>,
  ) {}

  /** What the CLI's environment needs in order to use this engine, and Compose if that is installed. */
  get env() {
    const compose = findProgram("docker-compose");
    const PATH = compose ? `${process.env.PATH}:${dirname(compose)}` : `${process.env.PATH}`;
    return { DOCKER_HOST: `unix://${this.socket}`, PATH };
  }

  /** A running development container in which no server has been started. */
  async devContainer({ workspace, env = {}, network = "none", binds = [], create = {} }: DevContainerOptions = {}) {
    const folder = workspace ?? scratchFolder();
    if (!workspace) writeStartScript(folder);
    const name = `rtvi_vlm-test${++this.count}`;
    const container = await this.docker.createContainer({
      name,
      Image: IMAGE,
      Cmd: ["sleep", "infinity"],
      Env: Object.entries(env).map(([key, value]) => `${key}=${value}`),
      ...create,
      HostConfig: {
        NetworkMode: network,
        Binds: [...SYSTEM_MOUNTS, `${folder}:/workspace:ro`, ...binds],
        ...create.HostConfig,
      },
    });
    await container.start();
    return { name, container };
  }

  async removeContainers() {
    const all = await this.docker.listContainers({ all: true });
    await Promise.all(all.map(({ Id }) => this.docker.getContainer(Id).remove({ force: true, v: true })));
  }
}

/** A private engine with the simulator's image. Gives the reason instead on a machine where it cannot run. */
async function startEngine(): Promise<TestEngine | string> {
  const folder = scratchFolder();
  const socket = join(folder, "d.sock");
  writeFileSync(join(folder, "daemon.json"), "{}");
  const places = {
    host: `unix://${socket}`,
    "data-root": "data",
    "exec-root": "exec",
    pidfile: "pid",
    "config-file": "daemon.json",
  };
  const args = Object.entries(places).map(([flag, path]) => `--${flag}=${flag === "host" ? path : join(folder, path)}`);
  const noNetwork = ["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"];
  const daemon = execa(findProgram("dockerd")!, [...args, ...noNetwork], {
    reject: false,
    forceKillAfterDelay: 20_000,
  });
  const docker = new Docker({ socketPath: socket, host: undefined });
  const engine = new TestEngine(socket, docker, async () => {
    await engine.removeContainers().catch(() => {});
    daemon.kill();
    await daemon;
    // The engine leaves this mounted once a container has used the host's network.
    await execa("umount", [join(folder, "exec/netns/default")], { reject: false });
  });
  try {
    await poll(async () => daemon.exitCode !== null || docker.ping().catch(() => null), 50);
    await importImage(docker);
    await engine.devContainer();
    await engine.removeContainers();
    return engine;
  } catch (error) {
    await engine.stop();
    return `${error} ${(await daemon).stderr.split("\n").at(-1)}`;
  }
}

/** A tier on one private engine, emptied after each test. Where no engine can start, it says so and is skipped. */
export function describeWithEngine(
  title: string,
  programs: string[],
  body: (this: Mocha.Suite, engine: () => TestEngine) => void,
) {
  describeTier(title, ["dockerd", ...programs], function () {
    let engine: TestEngine | undefined;
    before(async function () {
      this.timeout(120_000);
      const started = await startEngine();
      if (typeof started !== "string") engine = started;
      else {
        console.log(`    skipped: the container engine cannot start here (${started})`);
        this.skip();
      }
    });
    afterEach(() => engine?.removeContainers());
    after(() => engine?.stop());
    body.call(this, () => engine!);
  });
}
