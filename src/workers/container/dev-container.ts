import { once } from "node:events";
import type { Duplex } from "node:stream";
import { serverPort } from "../../capture/settings.ts";
import type { Server, ServerSettings, Target } from "../../capture/target.ts";
import { START_SCRIPT } from "../../change/names.ts";
import { UserError } from "../../platform/errors.ts";
import { LIMITS } from "../../platform/limits.ts";
import { rememberSecrets } from "../../platform/secrets.ts";
import { nameOption } from "../../spec/naming.ts";
import { Container } from "../docker/container.ts";
import { type Engine, orMissing } from "../docker/engine.ts";
import {
  endProcesses,
  isListening,
  listenerEnvironment,
  OUR_MARK,
  type Process,
  withDescendants,
} from "../docker/processes.ts";
import { answersHttp, publishedUrl, Route } from "../docker/reach.ts";
import type { Worker } from "../worker.ts";
import { type ChangedSource, copyBaseSource, placeOf } from "./base-source.ts";
import { findPreviousServer, putBack, releasedImage, setAside } from "./previous-server.ts";

// $1 is our folder and $2 the repository; the rest are env's options.
const START = `state=$1; echo $$ > "$state/pid"
  cd "$2" && shift 2 && env "$@" ./${START_SCRIPT} >> "$state/log" 2>&1; echo $? > "$state/exit"`;
// A start script that fails kills its whole process group, and with it the shell that would record its exit code.
const ENDING = `read -r pid < "$1/pid" && [ ! -e "/proc/$pid" ] || exit 0
  if read -r code < "$1/exit"; then echo "exited with code $code"; else echo "was killed"; fi`;
// Held for as long as our end of the input stays open, so it binds reviews from any machine and survives no crash.
const HOLD_LOCK = `[ -e "$0" ] || : > "$0"; exec 9< "$0"
  if ! command -v flock > /dev/null || flock -w 2 9; then echo held; cat; else echo taken; fi`;

function stateFolder(container: Container): string {
  return `/tmp/caption-review-${container.info.Id.slice(0, 12)}`;
}

/** vLLM's workers overwrite their environment with a title, so they are found through their group and parents. */
function ourProcesses(all: Process[]): Process[] {
  const groups = new Set(all.filter(({ ours }) => ours).map(({ group }) => group));
  return withDescendants(
    all.filter(({ group }) => groups.has(group)),
    all,
  );
}

class DevContainer implements Target {
  private readonly state: string;
  private route: Route | null = null;
  private logOffset = 0;
  private baseCopied = false;

  constructor(
    private readonly container: Container,
    private readonly repoDir: string,
    private readonly source: ChangedSource | null,
  ) {
    this.state = stateFolder(container);
  }

  async start({ role, env }: ServerSettings): Promise<Server> {
    const { container, state } = this;
    const port = serverPort({ ...container.env, ...env });
    if (await isListening(container, port)) {
      const cause = `Port ${port} of container ${container.name} is in use by a process outside the review's reach.`;
      throw new UserError(cause, "Stop that process, or give the container another BACKEND_PORT.");
    }
    // If something answers there already, the engine is not on this machine after all.
    const published = publishedUrl(container, port);
    const route = new Route(container, port, published && !(await answersHttp(published)) ? published : null);
    const folder = await this.sourceFor(role);
    await container.run('mkdir -p "$1/assets" && rm -f "$1/exit" "$1/pid" && : > "$1/log"', [state]);
    [this.route, this.logOffset] = [route, 0];

    const entries = Object.entries({ ...env, ASSET_STORAGE_DIR: `${state}/assets`, [OUR_MARK]: "1" });
    const unset = entries.flatMap(([name, value]) => (value === null ? ["-u", name] : []));
    const set = Object.fromEntries(entries.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
    await container.spawn(START, [state, folder, ...unset], { env: set });
    return {
      url: () => route.url(),
      ending: async () => (await container.run(ENDING, [state])).toString().trim() || null,
      environment: () => listenerEnvironment(container, port),
      pathTo: async (video) => container.pathInside(video),
      gpuMemory: () => container.gpuMemory(),
    };
  }

  async log(): Promise<string> {
    const script = 'tail -c "+$2" "$1/log" | head -c "$3"';
    const news = await this.container.run(script, [this.state, `${this.logOffset + 1}`, `${LIMITS.fileBytes}`]);
    this.logOffset += news.length;
    return news.toString();
  }

  async stop(): Promise<void> {
    this.route?.close();
    this.route = null;
    if (!(await endProcesses(this.container, ourProcesses))) {
      const { name } = this.container;
      throw new UserError(`The review's server in container ${name} does not stop.`, `Run "docker restart ${name}".`);
    }
  }

  private async sourceFor(role: ServerSettings["role"]): Promise<string> {
    if (role === "hyp" || !this.source) return this.repoDir;
    const copy = `${this.state}/base`;
    if (!this.baseCopied) await copyBaseSource(this.container, this.repoDir, copy, this.source);
    this.baseCopied = true;
    return copy;
  }
}

async function holdLock(container: Container): Promise<Duplex> {
  const { input, output } = await container.attach(["sh", "-c", HOLD_LOCK, `${stateFolder(container)}.lock`]);
  await once(output, "readable");
  if (String(output.read()).startsWith("held")) return input;
  input.destroy();
  throw new UserError(`Another review is using container ${container.name}.`, "Wait for it to finish.");
}

async function clearOurs(container: Container): Promise<void> {
  await endProcesses(container, ourProcesses);
  await container.run('rm -rf "$1"', [stateFolder(container)]);
}

async function restore(container: Container, lock: Duplex): Promise<void> {
  try {
    await clearOurs(container);
    await putBack(container, serverPort(container.env));
  } finally {
    lock.destroy();
  }
}

/** Null when there is no such container. */
export async function findContainer(engine: Engine, name: string): Promise<Container | null> {
  const info = await orMissing(engine.docker.getContainer(encodeURIComponent(name)).inspect());
  return info && new Container(engine, info);
}

/** After a crash. A container that has been stopped since has nothing left to put right. */
export async function recoverContainer(engine: Engine, id: string): Promise<void> {
  const container = await findContainer(engine, id);
  if (container?.info.State.Running) await restore(container, await holdLock(container));
}

function isReleasedImage({ info }: Container): boolean {
  return [info.Path, ...info.Args].some((word) => word.endsWith(START_SCRIPT));
}

/** Looks at the container and changes nothing. */
export async function devContainerWorker(
  container: Container,
  repoDir: string,
  source: ChangedSource | null,
): Promise<Worker> {
  const { name, info } = container;
  rememberSecrets(container.env);
  if (isReleasedImage(container)) throw releasedImage(container);
  if (!info.State.Running || info.State.Paused) {
    const verb = info.State.Paused ? "unpause" : "start";
    throw new UserError(`Container ${name} is not running.`, `Start it with "docker ${verb} ${name}".`);
  }
  const port = serverPort(container.env);
  const previous = await findPreviousServer(container, port);
  if ((await container.run(`[ ! -x "$1/${START_SCRIPT}" ] || echo found`, [repoDir])).length === 0) {
    const cause = `Container ${name} has no executable ${START_SCRIPT} in ${repoDir}.`;
    throw new UserError(cause, `Set ${nameOption("vssRepoDir")} to the folder that holds it.`);
  }
  const outOfReach = source?.files.filter((file) => !placeOf(container, repoDir, source, file)) ?? [];
  let lock: Duplex | null = null;
  return {
    description: `development container ${name}, in ${repoDir}`,
    env: container.env,
    locks: [info.Id],
    unsafe: previous
      ? [`A server is already running in container ${name}; it is stopped, and started again afterwards.`]
      : [],
    runsEachRevision: (file) => !outOfReach.includes(file),
    address: { kind: "container", engine: container.engine.name, name: info.Id },
    target: new DevContainer(container, repoDir, source && source.files.length > outOfReach.length ? source : null),
    async acquire() {
      lock = await holdLock(container);
      await clearOurs(container);
      const running = await findPreviousServer(container, port);
      if (running && !previous) {
        throw new UserError(
          `A server was started in container ${name} after the plan was made.`,
          "Run the command again.",
        );
      }
      if (running) await setAside(container, running, repoDir);
    },
    async release() {
      if (lock) await restore(container, lock);
      lock = null;
    },
  };
}
