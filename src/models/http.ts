import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import * as z from "zod";
import { describeError, errorCode, UserError } from "../platform/errors.ts";
import { LIMITS, megabytes } from "../platform/limits.ts";
import { type Endpoint, isLoopback } from "./endpoint.ts";
import { jsonOrNull } from "./reply.ts";
import { CALL_TIMEOUT_MS, CallError, failureKind } from "./transport.ts";

const NO_CONNECTION = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;
const OUT_OF_CREDIT = /insufficient_quota|credit balance/i;
/** A 429 for one request that is larger than a whole minute's allowance, so that no wait helps. */
const OVER_THE_WHOLE_LIMIT = /request too large/i;
const explained = z.object({ message: z.string() });
const errorBody = z.union([z.object({ error: explained }).transform((body) => body.error), explained]);

interface JsonApi<Reply> {
  endpoint: Endpoint;
  path: string;
  headers: Record<string, string>;
  /** Fields that some models refuse, such as `temperature`. One that the server refuses by name is left out. */
  preferred: Record<string, unknown>;
  reply: z.ZodType<Reply>;
}

function retryAfterMs(header: string | string[] | undefined): number | null {
  const text = String(header);
  const wait = Number.isNaN(Number(text)) ? Date.parse(text) - Date.now() : Number(text) * 1000;
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}

/** The error for an HTTP status: fatal where no other question would fare better. */
function statusError(status: number, body: string, endpoint: Endpoint, waitMs: number | null): Error {
  const detail = (errorBody.safeParse(jsonOrNull(body)).data?.message ?? body).trim().slice(0, 300);
  const said = `${new URL(endpoint.url).host} answered ${status}${detail ? ` (${detail})` : ""}.`;
  if (status === 401 || status === 403) return new UserError(said, `Put a valid key in ${endpoint.keySource}.`);
  if (status === 402 || OUT_OF_CREDIT.test(body)) return new UserError(said, "Add credit, then run the command again.");
  if (status < 400 || status === 404 || status === 405) {
    return new UserError(said, "Check the API's base URL and the model's name.");
  }
  return new CallError(said, OVER_THE_WHOLE_LIMIT.test(body) ? "refused" : failureKind(status), waitMs);
}

/** Honours HTTPS_PROXY and NO_PROXY, but never sends a request for this machine to a proxy. */
export function dispatcherFor(url: URL, limits: Agent.Options): Dispatcher {
  return isLoopback(url) ? new Agent(limits) : new EnvHttpProxyAgent(limits);
}

/** A route of the API, and the header for a login in its URL. A bare host has its routes under /v1. */
export function routeOf(endpoint: Endpoint, path: string): { url: URL; login: Record<string, string> } {
  const url = new URL(endpoint.url);
  url.pathname = (url.pathname === "/" && !path.startsWith("/v1") ? "/v1" : url.pathname).replace(/\/?$/, path);
  const login = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString("base64");
  return { url, login: url.username ? { authorization: `Basic ${login}` } : {} };
}

/** Posts JSON to one route. Redirects are not followed, so a key never reaches another host. */
export function jsonPoster<Reply>(api: JsonApi<Reply>): (body: object, signal: AbortSignal) => Promise<Reply> {
  const { url, login } = routeOf(api.endpoint, api.path);
  const limits = { headersTimeout: CALL_TIMEOUT_MS, bodyTimeout: CALL_TIMEOUT_MS, maxResponseSize: LIMITS.replyBytes };
  const dispatcher = dispatcherFor(url, limits);
  const headers = { "content-type": "application/json", ...login, ...api.headers };
  let accepted = api.preferred;

  async function send(body: object, signal: AbortSignal): Promise<Dispatcher.ResponseData & { text: string }> {
    try {
      const response = await request(url, { method: "POST", headers, body: JSON.stringify(body), dispatcher, signal });
      return { ...response, text: await response.body.text() };
    } catch (error) {
      signal.throwIfAborted();
      const code = errorCode(error) ?? "";
      if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") {
        throw new CallError(`The reply is larger than the limit of ${megabytes(LIMITS.replyBytes)}.`, "refused");
      }
      const message = `No reply from ${url.host} (${describeError(error) || code}).`;
      throw new CallError(message, NO_CONNECTION.test(code) ? "unreachable" : "server");
    }
  }

  return async function post(body, signal, preferred = accepted): Promise<Reply> {
    const { statusCode: status, headers: replyHeaders, text } = await send({ ...preferred, ...body }, signal);
    const isNamed = (field: string): boolean => !(field in body) && text.includes(field);
    const refused = status === 400 || status === 422 ? Object.keys(preferred).find(isNamed) : undefined;
    if (refused) {
      const { [refused]: _refused, ...others } = preferred;
      return post(body, signal, others);
    }
    if (status >= 300) throw statusError(status, text, api.endpoint, retryAfterMs(replyHeaders["retry-after"]));
    // A field is given up only once that has helped: an error may name it merely by quoting the request.
    if (Object.keys(preferred).length < Object.keys(accepted).length) accepted = preferred;
    const reply = api.reply.safeParse(jsonOrNull(text));
    if (reply.success) return reply.data;
    throw new CallError(`${url.host} did not answer in this API's format (${text.slice(0, 200)}).`, "server");
  };
}
