import { userInfo } from "node:os";
import type { Site, Target } from "../capture/target.ts";
import { type ChangedSource, sourceObstacles } from "../capture/targets/base-source.ts";
import { runningServers } from "../capture/targets/running-servers.ts";
import { findCompose } from "../change/compose-program.ts";
import { readAtCommit } from "../change/git.ts";
import type { Change } from "../change/types.ts";
import { UserError } from "../platform/errors.ts";
import { isDemoRepository } from "./demo/repository.ts";
import { demoTarget, startTruthSimulator } from "./demo/target.ts";
import type { ArmOptions, ReviewOptions } from "./options.ts";

export function containerName(options: ArmOptions): string {
  return options.rtviContainer ?? `rtvi_vlm-${process.env.USER || userInfo().username}`;
}

export function usesUrls(options: ArmOptions): boolean {
  return Boolean(options.refUrl || options.hypUrl);
}

/** Where the arms are simulated, so is ground truth. */
export function withTruthSimulator(options: ReviewOptions, { summary }: Change): ReviewOptions {
  const isDemo = !options.target && !usesUrls(options) && isDemoRepository(summary.repository);
  return isDemo || typeof options.target === "object" ? { gtSimulator: startTruthSimulator, ...options } : options;
}

function givenSite(target: Target, change: Change): Site {
  return {
    kind: "given",
    description: "the simulator",
    target,
    locks: [],
    unsafe: [],
    obstacles: sourceObstacles(change.serverFiles),
  };
}

function changedSource({ summary: { repository, baseCommit }, serverFiles: files }: Change): ChangedSource | null {
  if (!repository || !baseCommit || files.length === 0) return null;
  return { repository, files, readBase: (file) => readAtCommit(repository, baseCommit, file) };
}

/** The development container, or else, unless one was asked for, the repository's Compose service. */
async function engineSite(options: ArmOptions, change: Change): Promise<Site> {
  const { connectEngine } = await import("../capture/docker/engine.ts");
  const engine = await connectEngine();
  if (options.target !== "compose") {
    const { devContainerSite, findContainer } = await import("../capture/targets/dev-container.ts");
    const container = await findContainer(engine, containerName(options));
    if (container) return devContainerSite(container, options.vssRepoDir ?? "/workspace", changedSource(change));
    if (options.target || options.rtviContainer || "problem" in change.compose) {
      const named = options.target || options.rtviContainer;
      const noService =
        !named && "problem" in change.compose ? ` Nor can Compose start one. ${change.compose.problem}` : "";
      throw new UserError(
        `There is no container named ${containerName(options)}.${noService}`,
        "Name your RT-VLM development container with --rtvi-container, or running servers with --ref-url and --hyp-url.",
      );
    }
  }
  const program = await findCompose();
  if ("problem" in change.compose || !program) {
    const problem = "problem" in change.compose ? change.compose.problem : "Docker Compose is not installed.";
    throw new UserError(`The Compose service cannot be started. ${problem}`, "Fix that, or choose another --target.");
  }
  const { composeSite } = await import("../capture/targets/compose.ts");
  const { compose: services, serverFiles } = change;
  return composeSite(engine, { program, services, serverFiles, keepDeployed: options.keepDeployed ?? false });
}

/** Finds where the arms' servers run. Starts and changes nothing. */
export async function chooseSite(options: ArmOptions, change: Change): Promise<Site> {
  if (typeof options.target === "object") return givenSite(options.target, change);
  if (usesUrls(options)) {
    const site = runningServers({ ref: options.refUrl, hyp: options.hypUrl });
    return { ...site, obstacles: sourceObstacles(change.serverFiles) };
  }
  const demo = options.target ? null : demoTarget(change.summary.repository);
  return demo ? givenSite(demo, change) : engineSite(options, change);
}
