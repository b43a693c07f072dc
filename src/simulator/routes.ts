import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { generateCaptions } from "./captions-route.ts";
import { chatCompletion } from "./chat-route.ts";
import { addFile, deleteFile, fileRecord, findAsset } from "./files.ts";
import { ApiError, sendJson } from "./http.ts";
import type { ServerState } from "./state.ts";

async function route(state: ServerState, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { settings } = state;
  const url = new URL(request.url ?? "/", "http://simulator");
  const fileId = /^\/v1\/files\/([^/]+)$/.exec(url.pathname)?.[1] ?? "";
  const name = `${request.method} ${fileId ? "/v1/files/{id}" : url.pathname}`;
  const body = await buffer(request);
  const send = (value: unknown, status?: number): void => sendJson(response, value, status);
  const health = (good: string, bad: string): void =>
    send({ object: "health.response", message: state.backendDied ? bad : good }, state.backendDied ? 503 : 200);
  if (state.backendDied && request.method === "POST")
    throw new ApiError(503, "ServiceUnavailable", "The model backend is unavailable");

  switch (name) {
    case "GET /v1/health/ready":
      return health("Service is ready.", "Service is not ready.");
    case "GET /v1/health/live":
      return health("Service is healthy", "Service is unhealthy");
    case "GET /v1/metadata":
      // The suffix tells clients that no real model is behind this server.
      return send({ version: `${settings.release}-simulator` });
    case "GET /v1/metrics": {
      const pending = [...state.assets.values()].reduce((total, asset) => total + asset.requestsRunning, 0);
      return void response.end(
        `video_file_queries_pending ${pending}.0\nactive_live_streams ${settings.liveStreams}.0\n`,
      );
    }
    case "GET /v1/models": {
      const apiType = settings.remote ? "openai" : "internal";
      const model = {
        id: settings.model,
        created: state.startedAt,
        object: "model",
        owned_by: "simulator",
        api_type: apiType,
      };
      return send({ object: "list", audio_support: settings.audio, data: [model] });
    }
    case "POST /v1/files":
      return send(await addFile(state, body, request.headers["content-type"]));
    case "GET /v1/files":
      if (!url.searchParams.has("purpose"))
        throw new ApiError(422, "InvalidParameters", "('query', 'purpose'): Field required");
      return send({ object: "list", data: [...state.assets.values()].map(fileRecord) });
    case "GET /v1/files/{id}":
      return send(fileRecord(findAsset(state, fileId)));
    case "DELETE /v1/files/{id}":
      return send(deleteFile(state, fileId));
    case `POST /v1/generate_captions${settings.faults.has("old-route") ? "_alerts" : ""}`:
      return generateCaptions(state, body, response);
    case "POST /v1/chat/completions":
      return send(await chatCompletion(state, body));
    default:
      return send({ detail: "Not Found" }, 404);
  }
}

export async function handleRequest(
  state: ServerState,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    await route(state, request, response);
  } catch (error) {
    const { status, code, message } =
      error instanceof ApiError ? error : new ApiError(500, "InternalServerError", String(error));
    if (response.headersSent) response.destroy();
    else sendJson(response, { code, message }, status);
  }
}
