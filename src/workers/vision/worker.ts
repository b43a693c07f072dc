import type { FrameCaptioner, Target } from "../../capture/target.ts";
import { UserError } from "../../platform/errors.ts";
import { hasFfmpeg } from "../../video/ffmpeg.ts";
import { poolOf, unavailable } from "../pool.ts";
import { urlPairs } from "../urls/pairs.ts";
import { runningServers } from "../urls/worker.ts";
import type { Worker, WorkerKind } from "../worker.ts";
import { findVisionServers, type VisionPair } from "./recognise.ts";

/** OpenAI-compatible vision servers that someone else runs. They are sent frames that are cut on this machine. */
export const open: WorkerKind["open"] = async (spec) => {
  const found = await findVisionServers(spec);
  if (!found) return null;
  if (!hasFfmpeg()) {
    const cause = "A vision server is sent frames that ffmpeg cuts, and ffmpeg or ffprobe is not on the PATH.";
    throw new UserError(cause, "Install ffmpeg.");
  }
  const members = urlPairs(spec).map(async (urls, at) => {
    const [running, servers] = [runningServers(urls), found[at] ?? {}];
    return servers instanceof UserError ? unavailable(running.description, servers) : withCaptioners(running, servers);
  });
  return poolOf(
    await Promise.all(members),
    `${members.length} workers on vision servers, sent frames that are cut here`,
  );
};

async function withCaptioners(running: Worker, servers: VisionPair): Promise<Worker> {
  const [{ captureOn }, { capturedStatus, plannedStatus }] = await Promise.all([
    import("./capture.ts"),
    import("./status.ts"),
  ]);
  const target: Target = {
    ...running.target,
    async start(settings, signal) {
      const [started, server] = [await running.target.start(settings, signal), servers[settings.role]];
      const captioner: FrameCaptioner | undefined = server && {
        model: server.model,
        endpoint: server.endpoint,
        caption: (ready, job, watch) => captureOn(server, settings.env, ready, job, watch),
        statusOf: capturedStatus,
      };
      return { ...started, captioner };
    },
  };
  const facts = { isOne: running.standing?.isOneServer ?? false, listed: servers.hyp?.listed ?? [] };
  const models = [...new Set(Object.values(servers).map(({ model }) => model))];
  return {
    ...running,
    description: `${running.description} (${models.join(" and ")}, sent frames that are cut here)`,
    target,
    vision: { statusOf: (setting, arms) => plannedStatus(setting, arms, facts) },
  };
}
