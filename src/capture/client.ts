import { openAsBlob } from "node:fs";
import { ReadableStream } from "node:stream/web";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { Agent, type Dispatcher, FormData, request } from "undici";
import type * as z from "zod";
import { describeError, errorCode, UserError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { redact } from "../platform/secrets.ts";
import { CaptionRecord, ErrorBody, Metadata, Models, StoredFile, StoredFiles } from "./protocol.ts";
import type { RequestFields } from "./settings.ts";

const SMALL_CALL_MS = 30_000;
/** Tidying up after a server that has frozen must not keep its work from the others. */
const DELETE_MS = 5000;
const CHECK_SERVER = "Check that this is an RT-VLM server and that it is running.";

/** Straight to the server, which is often a container's own address that no proxy could reach. */
const dispatcher = new Agent();

type Call = Partial<Pick<Dispatcher.RequestOptions, "method" | "body" | "headersTimeout">> & {
  headers?: object;
  signal: AbortSignal;
};
type Body = Dispatcher.ResponseData["body"];

/** The server answered with an error status. */
export class Refusal extends UserError {
  constructor(
    readonly status: number,
    readonly kind: string,
    readonly detail: string,
  ) {
    const nextStep = status === 422 ? "Correct or remove that request field." : "See the server's log.";
    super(`RT-VLM refused the request (${status}): ${detail.replace(/\.$/, "")}.`, nextStep);
  }
}

/** The request did not reach a server, or got no status back. */
export class NoAnswer extends UserError {}

function parseOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The one RT-VLM client. Credentials in the URL are sent as basic authentication, for a proxy in front. */
export class RtvlmClient {
  readonly url: string;
  private readonly headers: Record<string, string> = {};
  private captionRoute = "generate_captions";

  constructor(url: string) {
    const { origin, pathname, username, password } = new URL(url);
    this.url = origin + pathname.replace(/(\/v1)?\/*$/, "");
    const login = decodeURIComponent(`${username}:${password}`);
    if (username) this.headers.authorization = `Basic ${Buffer.from(login).toString("base64")}`;
  }

  /** Rejects while the port is closed, which is how a starting server looks. */
  async checkReady(signal?: AbortSignal): Promise<void> {
    await (await this.send("health/ready", { signal: withinSmallCall(signal) })).dump();
  }

  /** False for a server that lacks RT-VLM's routes. A NIM has its health route, so that one does not tell. */
  async mayBeRtvlm(): Promise<boolean> {
    const signal = withinSmallCall();
    const lacks = (call: Promise<unknown>): Promise<boolean> =>
      call.then(
        () => false,
        (error) => error instanceof Refusal && [401, 403, 404, 405].includes(error.status),
      );
    return !(await lacks(this.checkReady(signal))) && !(await lacks(this.captionAtOnce({}, signal)));
  }

  async model(signal?: AbortSignal): Promise<{ id: string; hearsAudio: boolean }> {
    const { data, audio_support } = await this.json("models", Models, { signal: withinSmallCall(signal) });
    return { id: data[0].id, hearsAudio: audio_support ?? false };
  }

  /** Null for a release without the route. */
  async version(signal?: AbortSignal): Promise<string | null> {
    const reply = this.json("metadata", Metadata, { signal: withinSmallCall(signal) });
    return (await reply.catch(() => null))?.version ?? null;
  }

  /** Whether it is captioning a file or a live stream. False where its metrics cannot be read. */
  async hasWork(): Promise<boolean> {
    const metrics = this.send("metrics", { signal: withinSmallCall() }).then((body) => body.text());
    return /^(video_file_queries_pending|active_live_streams)(\{[^\n]*\})? +[1-9]/m.test(await metrics.catch(() => ""));
  }

  /** Empty behind a gateway that does not pass the listing on. */
  async files(signal?: AbortSignal): Promise<StoredFile[]> {
    const reply = this.json("files?purpose=vision", StoredFiles, { signal: withinSmallCall(signal) });
    return (await reply.catch(() => null))?.data ?? [];
  }

  /** Gives up on a server that neither reads nor answers for `stallSeconds`. */
  async upload(video: string, name: string, signal: AbortSignal, stallSeconds?: number): Promise<string> {
    const form = videoForm();
    form.set("file", await openAsBlob(video), name);
    const headersTimeout = stallSeconds && Math.ceil(stallSeconds * 1000);
    return (await this.json("files", StoredFile, { method: "POST", body: form, signal, headersTimeout })).id;
  }

  async registerPath(pathOnServer: string, signal: AbortSignal): Promise<StoredFile> {
    const form = videoForm();
    form.set("filename", pathOnServer);
    return this.json("files", StoredFile, { method: "POST", body: form, signal });
  }

  async deleteFile(id: string): Promise<void> {
    const route = `files/${encodeURIComponent(id)}`;
    await (await this.send(route, { method: "DELETE", signal: withinSmallCall(undefined, DELETE_MS) })).dump();
  }

  /** The server gives the reason for a failure only in a reply that is not streamed. */
  async captionAtOnce(fields: RequestFields, signal: AbortSignal): Promise<CaptionRecord> {
    return this.read(await (await this.postCaptions({ ...fields, stream: false }, signal)).text(), CaptionRecord);
  }

  /** The server's records, without its pings. A stream that does not end in "done" was cut short. */
  async *streamCaptions(fields: RequestFields, signal: AbortSignal): AsyncGenerator<CaptionRecord | "done"> {
    const streamed = { ...fields, stream: true, stream_options: { include_usage: true } };
    const body = await this.postCaptions(streamed, signal);
    const parser = new EventSourceParserStream({ maxBufferSize: LIMITS.replyBytes, onError: "terminate" });
    for await (const { data } of ReadableStream.from(body).pipeThrough(new TextDecoderStream()).pipeThrough(parser)) {
      yield data === "[DONE]" ? "done" : this.read(data, CaptionRecord);
    }
  }

  private async postCaptions(fields: RequestFields, signal: AbortSignal): Promise<Body> {
    const headers = { "content-type": "application/json" };
    try {
      return await this.send(this.captionRoute, { method: "POST", headers, body: JSON.stringify(fields), signal });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404) || this.captionRoute.endsWith("_alerts")) throw error;
      // The route's name before release 3.2.
      this.captionRoute += "_alerts";
      return this.postCaptions(fields, signal);
    }
  }

  private async json<T>(route: string, schema: z.ZodType<T>, init: Call): Promise<T> {
    return this.read(await (await this.send(route, init)).text(), schema);
  }

  private read<T>(text: string, schema: z.ZodType<T>): T {
    const reply = schema.safeParse(parseOrNull(text));
    if (reply.success) return reply.data;
    throw new UserError(`${this.url} sent a reply that is not RT-VLM's: ${redact(text).slice(0, 120)}.`, CHECK_SERVER);
  }

  private async send(route: string, init: Call): Promise<Body> {
    const headers = { ...this.headers, ...init.headers };
    const response = await request(`${this.url}/v1/${route}`, { ...init, headers, dispatcher }).catch((error) => {
      throw new NoAnswer(`No answer from ${this.url} (${errorCode(error) ?? describeError(error)}).`, CHECK_SERVER);
    });
    if (response.statusCode < 300) return response.body;
    const text = await response.body.text();
    const body = ErrorBody.safeParse(parseOrNull(text)).data;
    const detail = body?.message ?? `/v1/${route} gave ${text || response.statusText}`;
    throw new Refusal(response.statusCode, body?.code ?? "", redact(detail).slice(0, 500));
  }
}

/** The same for every spelling of one server's address. */
export function serverIdentity(url: string): string {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new UserError(`"${url.replace(/[^/]*@/, "")}" is not an HTTP URL.`, "Give one like http://localhost:8000.");
  }
  return new RtvlmClient(url).url.replace(/\/\/(?:127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?=[:/]|$)/, "//localhost");
}

function withinSmallCall(signal?: AbortSignal, ms = SMALL_CALL_MS): AbortSignal {
  // On Node 20, an AbortSignal.timeout inside AbortSignal.any can be collected before it fires.
  const limit = new AbortController();
  setTimeout(() => limit.abort(new Error("timed out")), ms).unref();
  return signal ? AbortSignal.any([signal, limit.signal]) : limit.signal;
}

function videoForm(): FormData {
  const form = new FormData();
  form.set("purpose", "vision");
  form.set("media_type", "video");
  return form;
}
