import { setTimeout as sleep, setImmediate as yieldTurn } from "node:timers/promises";
import { strikesAt } from "./faults.ts";
import { ApiError, pythonFloat } from "./http.ts";
import { DECODERS } from "./log.ts";
import { type Answer, answerChunk, WRITING_COST } from "./model.ts";
import type { CaptionRequest } from "./requests.ts";
import type { Window } from "./sampling.ts";
import type { Asset, ServerState } from "./state.ts";

export interface Query {
  id: string;
  request: CaptionRequest;
  asset: Asset;
  windows: Window[];
}

export interface FinishedChunk {
  window: Window;
  answer: Answer;
  latencyMs: number;
}

function chunkFailure({ settings }: ServerState, answer: Answer, finished: number): ApiError | null {
  const { faults, maxModelLength } = settings;
  if (strikesAt(faults, "backend-dies", finished))
    return new ApiError(503, "ServiceUnavailable", "The model backend is unavailable");
  if (strikesAt(faults, "decode-error", finished)) {
    return new ApiError(500, "InternalServerError", "Decode error: decoded 0 frame(s), required at least 1");
  }
  const overflows = faults.has("context-overflow") || (!settings.remote && answer.inputTokens > maxModelLength);
  const length = Math.max(answer.inputTokens, maxModelLength + 1);
  const reason = `The decoder prompt (length ${length}) is longer than the maximum model length of ${maxModelLength}.`;
  return overflows ? new ApiError(400, "RequestError", `Input exceeds model limits: ${reason}`) : null;
}

/** Yields a query's chunks in the order in which they finish, and logs its progress. Throws when a chunk fails. */
export async function* runQuery(state: ServerState, query: Query): AsyncGenerator<FinishedChunk> {
  const { settings, log, signal } = state;
  const { id, request, asset, windows } = query;
  const requestNumber = state.requests.length;
  const began = performance.now();
  const elapsed = (): string => ((performance.now() - began) / 1000).toFixed(2);
  const describe = (window: Window): string =>
    `Chunk ${window.id}: start=${pythonFloat(window.start)} end=${pythonFloat(window.end)} file=${asset.path}`;
  // A running deadline, so that late timers do not add up.
  let due = began + (requestNumber === 1 ? settings.coldMs : 0);
  let finished = 0;

  log.server("INFO", `Created video file query ${id} for videoId ${asset.id}`);
  for (let first = 0; first < windows.length; first += DECODERS) {
    const batch = windows
      .slice(first, first + DECODERS)
      .map((window) => ({ window, selection: answerChunk(settings, request, asset.timeline, window, requestNumber) }))
      .reverse();
    log.selector(batch);
    for (const { window, selection: answer } of batch) {
      const chunk = describe(window);
      log.server("STATUS", `Chunk (${chunk}) decoded, frames=${answer.times.length}`);
      const frameTimes = answer.times.map((time) => `<${time.toFixed(2)}>`).join(" ");
      log.server(
        "DEBUG",
        `System prompt  user prompt These are images sampled from a video at times ${frameTimes}. ${request.prompt}`,
      );
      if (strikesAt(settings.faults, "stall", finished)) await sleep(2 ** 31 - 1, undefined, { signal });
      const latencyMs = settings.chunkMs * (state.cachedPrefixes.has(answer.prefix) ? WRITING_COST : answer.cost);
      if (settings.prefixCaching) state.cachedPrefixes.add(answer.prefix);
      due = Math.max(due, state.busyUntil) + latencyMs;
      state.busyUntil = due;
      const wait = due - performance.now();
      await (wait > 0 ? sleep(wait, undefined, { signal }) : yieldTurn(undefined, { signal }));

      const failure = chunkFailure(state, answer, finished);
      if (failure) {
        state.backendDied = failure.status === 503;
        log.server("ERROR", `Encountered error while processing chunk ${chunk} of query ${id} - ${failure.message}`);
        log.server("INFO", `Processing failed for video file request ${id}`);
        throw failure;
      }
      if (strikesAt(settings.faults, "empty-captions", window.id)) {
        log.server("WARNING", "Live decoder backlog exceeded the bounded decoder-to-VLM transport");
      }
      finished++;
      log.server(
        "INFO",
        `Processed chunk for query ${id}, total chunks ${windows.length}, processed chunks ${finished}, chunk ${chunk},`,
      );
      if (settings.faults.get("drops-chunk") !== String(window.id)) yield { window, answer, latencyMs };
    }
  }
  log.server("INFO", `Processed all chunks for query ${id}, VLM pipeline time ${elapsed()} sec`);
  log.server("INFO", `Processing completed for video file request ${id}, total processing time - ${elapsed()} seconds`);
}
