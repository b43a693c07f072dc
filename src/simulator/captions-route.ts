import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { findAsset } from "./files.ts";
import { ApiError, pythonFloat, pythonJson, sendJson } from "./http.ts";
import { type FinishedChunk, type Query, runQuery } from "./pipeline.ts";
import { type CaptionRequest, captionRequest, invalidField, parseBody } from "./requests.ts";
import { splitIntoChunks } from "./sampling.ts";
import type { Settings } from "./settings.ts";
import type { ServerState } from "./state.ts";

function check(request: CaptionRequest, settings: Settings): void {
  const refuse = (message: string): ApiError => new ApiError(400, "BadParameter", message);
  const rejected = settings.faults.get("rejects-field") || "seed";
  if (settings.faults.has("rejects-field") && rejected in request)
    throw invalidField([rejected], "Extra inputs are not permitted");
  if ((request.max_tokens ?? 0) > settings.maxGenerationTokens) {
    throw invalidField(["max_tokens"], `Input should be less than or equal to ${settings.maxGenerationTokens}`);
  }
  if (!request.prompt.trim()) throw new ApiError(422, "InvalidParameters", "prompt must not be empty");
  if (request.model !== settings.model) throw new ApiError(400, "BadParameters", `No such model '${request.model}'`);
  if (request.chunk_duration && (request.chunk_overlap_duration ?? 0) >= request.chunk_duration) {
    throw refuse("chunkOverlapDuration must be less than chunkDuration");
  }
  if ([request.vlm_input_width, request.vlm_input_height].some((size) => size && size < 16)) {
    throw refuse("vlm_input_width and vlm_input_height must be at least 16");
  }
  if (request.enable_audio && !settings.audio) throw refuse("Audio is not enabled on this server");
}

function chunkResponse({ window, answer, latencyMs }: FinishedChunk): object {
  return {
    chunk_id: window.id,
    start_time: pythonFloat(window.start),
    end_time: pythonFloat(window.end),
    content: answer.content,
    decode_latency_ms: Number((latencyMs * 0.1).toFixed(3)),
    vlm_latency_ms: Number((latencyMs * 0.9).toFixed(3)),
    chunk_latency_ms: Number(latencyMs.toFixed(3)),
    frame_count: answer.times.length || undefined,
    input_tokens: answer.inputTokens,
    output_tokens: answer.outputTokens,
    audio_transcript: answer.transcript || undefined,
  };
}

function usage(query: Query, chunks: FinishedChunk[], began: number): object {
  const input = chunks.reduce((sum, { answer }) => sum + answer.inputTokens, 0);
  const output = chunks.reduce((sum, { answer }) => sum + answer.outputTokens, 0);
  return {
    total_chunks_processed: query.windows.length,
    query_processing_time: Math.floor((Date.now() - began) / 1000),
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
  };
}

function mediaInfo(start = 0, end = 0): object {
  return { type: "offset", start_offset: Math.floor(start), end_offset: Math.floor(end) };
}

async function reply(state: ServerState, query: Query, response: ServerResponse): Promise<void> {
  const began = Date.now();
  const head = { id: query.id, model: state.settings.model, created: Math.floor(began / 1000) };
  const chunks: FinishedChunk[] = [];
  if (!query.request.stream) {
    for await (const chunk of runQuery(state, query)) chunks.push(chunk);
    return sendJson(response, {
      ...head,
      media_info: mediaInfo(query.windows[0]?.start, query.windows.at(-1)?.end),
      usage: usage(query, chunks, began),
      chunk_responses: chunks.sort((a, b) => a.window.id - b.window.id).map(chunkResponse),
    });
  }

  const record = (line: string): boolean => response.write(`${line}\r\n\r\n`);
  const data = (fields: object): boolean => record(`data: ${pythonJson({ ...head, ...fields })}`);
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" }).flushHeaders();
  const pings = setInterval(
    () => record(`: ping - ${new Date().toISOString().replace("T", " ").replace("Z", "000+00:00")}`),
    state.settings.pingMs,
  );
  try {
    // The work goes on after a disconnect, and keeps the file locked.
    for await (const chunk of runQuery(state, query)) {
      chunks.push(chunk);
      data({
        media_info: mediaInfo(chunk.window.start, chunk.window.end),
        chunk_responses: [chunkResponse(chunk)],
        usage: null,
      });
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (state.backendDied) return response.socket?.destroySoon();
    data({ usage: null });
  } finally {
    clearInterval(pings);
  }
  if (query.request.stream_options?.include_usage) data({ media_info: null, usage: usage(query, chunks, began) });
  record("data: [DONE]");
  response.end();
}

export async function generateCaptions(state: ServerState, body: Buffer, response: ServerResponse): Promise<void> {
  const request = parseBody(captionRequest, body);
  check(request, state.settings);
  const asset = findAsset(state, request.id);
  const { start_offset: start = 0, end_offset: end = Infinity } = request.media_info ?? {};
  const windows = splitIntoChunks(
    start,
    Math.min(end, asset.timeline.seconds),
    request.chunk_duration ?? 0,
    request.chunk_overlap_duration ?? 0,
  );
  state.requests.push(request);
  state.log.server("INFO", `Received generate_captions query: id=${asset.id}, query=${JSON.stringify(request)}`);
  const { faults } = state.settings;
  if (faults.has("delete-busy")) asset.deletesToRefuse = Number(faults.get("delete-busy") || 2);
  asset.requestsRunning++;
  try {
    await reply(state, { id: randomUUID(), request, asset, windows }, response);
  } finally {
    asset.requestsRunning--;
  }
}
