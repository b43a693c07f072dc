// One arm's half of a flight on one server.
import { randomUUID } from "node:crypto";
import { captionFirstChunk, UnreadableVideo } from "../capture/caption-video.ts";
import type { Evidence } from "../capture/setting-status.ts";
import { forRepeat } from "../capture/settings.ts";
import { captionTogether } from "../capture/together.ts";
import type { Capture, CapturedChunk } from "../capture/types.ts";
import type { JobContext } from "../core/job.ts";
import type { StartedServer } from "../core/scheduler.ts";
import { chunkCounter, watchFor } from "../core/watch.ts";
import { captureFootage, captureTries } from "./capture-half.ts";
import { chunksOf } from "./flights.ts";
import type { ReviewPlan } from "./plan.ts";
import { chunksIn } from "./rounds.ts";
import type { Turn, TurnPart } from "./turns.ts";

export interface Half {
  /** Null where the part has only tries. */
  evidence: Evidence | null;
  tries: CapturedChunk[][];
}

/** A server works on a flight's videos side by side, so each gets the share of the time that its chunks had. */
function shareTime(captures: Map<TurnPart, Capture>): void {
  const times = [...captures.values()].map(({ seconds }) => seconds);
  const perChunk = times.includes(null) ? null : Math.max(...times.map(Number)) / chunksOf([...captures.keys()]);
  for (const [part, capture] of captures) capture.seconds = perChunk && perChunk * part.chunks;
}

/** Gives each part its half, or why its video cannot be read. A server that `isCold` is warmed up first. */
export async function captureFlight(
  { group, arm, parts }: Pick<Turn, "group" | "arm" | "parts">,
  server: StartedServer,
  isCold: boolean,
  { spec, groups, repeats }: ReviewPlan,
  job: JobContext,
): Promise<Map<TurnPart, Half | UnreadableVideo>> {
  const [{ repeat }] = parts.map(({ pair }) => pair) as [TurnPart["pair"]];
  const label = [arm.name, groups.length > 1 && `group ${group.number}`, repeats > 1 && `repeat ${repeat}`]
    .filter(Boolean)
    .join(", ");
  const request = forRepeat(arm.request, repeat);
  const watchOf = ({ pair }: TurnPart, signal = job.signal): ReturnType<typeof watchFor> =>
    watchFor({ ...job, signal }, "capture", spec, pair.scene.name);
  const results = new Map<TurnPart, Half | UnreadableVideo>();
  async function together<Result>(
    wanted: (part: TurnPart) => boolean,
    capture: (part: TurnPart) => Parameters<typeof captionTogether<Result>>[1][number],
  ): Promise<Map<TurnPart, Result>> {
    const chosen = parts.filter((part) => !results.has(part) && wanted(part));
    const captured = new Map<TurnPart, Result>();
    for (const [at, result] of (await captionTogether(server, chosen.map(capture), job.signal)).entries()) {
      if (result instanceof UnreadableVideo) results.set(chosen[at] as TurnPart, result);
      else captured.set(chosen[at] as TurnPart, result);
    }
    return captured;
  }

  for (const part of isCold && parts.length > 1 ? parts : []) {
    const warmUp = () => () => captionFirstChunk(server, part.pair.scene.video, request, watchOf(part));
    if ((await together((other) => other === part, warmUp)).size > 0) break;
  }
  const shared = { fields: request, piecesAtOnce: spec.requestsAtOnce, warmUp: isCold && parts.length === 1 };
  const captures = await together(
    ({ footage }) => footage.length > 0,
    (part) => (own, signal, onAdded) => {
      const { scene } = part.pair;
      const counted = { name: scene.name, chunks: chunksIn(part.footage, scene) };
      const onChunk = chunkCounter(job, "capture", counted, `Captioning ${label}`);
      return captureFootage(
        own,
        { ...shared, video: scene.video, onChunk, onAdded },
        part.footage,
        watchOf(part, signal),
      );
    },
  );
  if (captures.size > 1) shareTime(captures);
  const tries = await together(
    (part) => part.tries.length > 0,
    (part) => (own, signal, onAdded) => {
      const watch = watchOf(part, signal);
      watch.say(`Trying ${label} in ${part.tries.length} shifted windows`);
      return captureTries(own, { ...shared, video: part.pair.scene.video, onAdded }, part.tries, watch);
    },
  );

  const seed = typeof request.seed === "number" ? request.seed : null;
  const origin = {
    worker: server.member.description,
    serverStart: server.startedAt,
    seed,
    flight: captures.size > 1 ? randomUUID() : undefined,
  };
  for (const part of parts.filter((other) => !results.has(other))) {
    const capture = captures.get(part);
    for (const warning of capture?.warnings ?? []) watchOf(part).warn(`${label}: ${warning}`);
    const evidence = capture ? { capture: { ...capture, origin }, server, request, intended: arm.intended } : null;
    results.set(part, { evidence, tries: tries.get(part) ?? [] });
  }
  return results;
}
