import { posix } from "node:path";
import { RtvlmClient, serverIdentity } from "../../capture/client.ts";
import { type Finding, fail, pass, warn } from "../../platform/findings.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Container } from "../../workers/docker/container.ts";
import { type Engine, orMissing } from "../../workers/docker/engine.ts";

type Environment = Record<string, string>;

const MODEL_CACHE = "/opt/nvidia/rtvi/.rtvi/ngc_model_cache";
const SELECTOR = "nvdsframeselector";
// GStreamer would otherwise write its plugin registry.
const FIND_SELECTOR = `GST_REGISTRY_UPDATE=no gst-inspect-1.0 --exists ${SELECTOR} 2>/dev/null && echo found ||
  find /opt/nvidia /usr/lib /usr/local/lib -maxdepth 6 -name '*${SELECTOR}*.so*' 2>/dev/null; true`;
const LIST_GPUS = "nvidia-smi --query-gpu=name,memory.free,memory.total --format=csv,noheader 2>&1 || echo failed";

async function output(container: Container, script: string, ...args: string[]): Promise<string> {
  return (await container.run(script, args)).toString().trim();
}

export async function checkContainerGpu(container: Container): Promise<Finding> {
  const lines = (await output(container, LIST_GPUS)).split("\n");
  if (lines.at(-1) === "failed" || !lines[0]) {
    return fail(
      `Container ${container.name} sees no GPU (${lines[0]}).`,
      "Install the NVIDIA Container Toolkit, and create the container with access to a GPU.",
    );
  }
  return pass(`${lines.map((line) => line.replace(/^(.*), (.*), (.*)$/, "$1 ($2 of $3 free)")).join(", ")}.`);
}

export async function checkEngineGpu({ docker }: Engine): Promise<Finding> {
  const { Runtimes } = await docker.info();
  if (Runtimes?.nvidia) return pass("The engine has the NVIDIA runtime.");
  return warn(
    "The engine has no NVIDIA runtime.",
    'Install the NVIDIA Container Toolkit and run "nvidia-ctk runtime configure".',
  );
}

export async function checkImage({ docker }: Engine, image: string, description: string): Promise<Finding> {
  if (!image || (await orMissing(docker.getImage(image).inspect()))) return pass(`Reviews use ${description}.`);
  return warn(`The image ${image} is not on the engine.`, "Pull it, so that the first review does not wait for it.");
}

/** Without a container to look into, only the settings are checked. */
export async function checkModel(env: Environment, container: Container | null): Promise<Finding> {
  const { MODEL_PATH: path = "", VLM_MODEL_TO_USE: backend } = env;
  if (backend === "openai-compat") {
    const remote = `The remote model ${env.VIA_VLM_OPENAI_MODEL_DEPLOYMENT_NAME || "gpt-4o"}`;
    if (!path || path === "none") return pass(`${remote}.`);
    return warn(
      `${remote} is chosen while MODEL_PATH names local weights, which can hang the start.`,
      "Set the model path to none.",
    );
  }
  if (!path) return warn("MODEL_PATH is not set, so the start script chooses the model.", "Set MODEL_PATH to pin it.");
  if (!container) return pass(`${path}.`);
  const [, source, name = ""] = /^(ngc|git):(.*)/.exec(path) ?? [];
  const cached = source === "ngc" ? name.replace(/[/:]/g, "_") : posix.basename(name);
  const folder = source ? posix.join(env.NGC_MODEL_CACHE || MODEL_CACHE, cached) : path;
  if (await output(container, '[ ! -d "$1" ] || echo found', folder)) return pass(`${path} is in the container.`);
  if (!source)
    return fail(`Container ${container.name} has no folder ${path}.`, "Mount the model there, or correct MODEL_PATH.");
  const key = source === "ngc" && !env.NGC_API_KEY ? "Give the container NGC_API_KEY. " : "";
  return warn(`${path} is not in the container's model cache.`, `${key}Allow up to 20 minutes for the first start.`);
}

export async function checkSelector(container: Container, needed: boolean): Promise<Finding> {
  if (await output(container, FIND_SELECTOR)) return pass(`The ${SELECTOR} plugin is installed.`);
  const detail = `Container ${container.name} has no ${SELECTOR} plugin, so CHOOSE_FSELECT has no effect there.`;
  return (needed ? fail : warn)(detail, "To review frame selection, use an image that includes the plugin.");
}

/** Asks only servers that the reviewer named. */
export async function checkRunningServers(
  urls: Record<string, string | undefined>,
  signal: AbortSignal,
): Promise<Finding> {
  const found: string[] = [];
  for (const [role, url] of Object.entries(urls)) {
    if (!url)
      return fail(`No server is named for ${role}.`, `Give both ${nameOption("refUrl")} and ${nameOption("hypUrl")}.`);
    serverIdentity(url);
    const client = new RtvlmClient(url);
    await client.checkReady(signal);
    found.push(`${role} runs ${(await client.model(signal)).id}`);
  }
  return pass(`${found.join(", ")}.`);
}

/** One finding for a pool, as bad as the worst of its members'. */
export function overMembers(findings: Finding[]): Finding {
  const worst = findings.find(({ status }) => status === "fail") ?? findings.find(({ status }) => status === "warn");
  const details = findings.map(({ detail }, at) => (findings.length > 1 ? `Worker ${at + 1}: ${detail}` : detail));
  return { status: worst?.status ?? "pass", detail: details.join(" "), fix: worst?.fix ?? null };
}
