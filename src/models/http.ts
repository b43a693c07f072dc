import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import * as z from "zod";
import { describeError, errorCode, UserError } from "../platform/errors.ts";
import { LIMITS, megabytes } from "../platform/limits.ts";
import { type Endpoint, isLoopback } from "./endpoint.ts";
import { jsonOrNull } from "./reply.ts";
import { CallError, failureKind } from "./transport.ts";

const NO_CONNECTION = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;
const BAD_KEY = /api[ _-]?key/i;
const OUT_OF_CREDIT = /insufficient_quota|credit balance/i;
/** A 429 for one request that is larger than a whole minute's allowance, so that no wait helps. */
const OVER_THE_WHOLE_LIMIT = /request too large/i;
const explained = z.object({ message: z.string() });
const errorBody = z.union([z.object({ error: explained }).transform((body) => body.error), explained]);

/** Gateways that have begun their reply put a later failure under status 200. */
const lateFailure = z.object({ error: z.object({ code: z.coerce.number().min(400).max(599) }) });

/** Fields that some servers refuse, each with its values, best first. Past the last value it is left out. */
export type Choices = Record<string, unknown[]>;
/** How many values of each field have been given up. */
type Concessions = Record<string, number>;

interface JsonApi<Reply> {
  endpoint: Endpoint;
  path: string;
  headers: Record<string, string>;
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
  if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(detail)))
    return new UserError(said, `Put a valid key in ${endpoint.keySource}.`);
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
export function jsonPoster<Reply>(
  api: JsonApi<Reply>,
): (body: object, choices: Choices, signal: AbortSignal) => Promise<Reply> {
  const { url, login } = routeOf(api.endpoint, api.path);
  // The caller's signal holds the deadline.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LIMITS.replyBytes };
  const dispatcher = dispatcherFor(url, limits);
  const headers = { "content-type": "application/json", ...login, ...api.headers };
  const conceded: Concessions = {};
  const accepted = new Set<string>();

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

  /** The field that a refusal names or else, as not every server says, one that has a fallback and has never worked. */
  function fieldToConcede(open: [string, unknown[]][], refusal: string): string | undefined {
    const named = open.find(([field]) => refusal.includes(field));
    return (named ?? open.find(([field, values]) => values.length > 1 && !accepted.has(field)))?.[0];
  }

  return async function post(body, choices, signal, concessions = { ...conceded }): Promise<Reply> {
    const open = Object.entries(choices)
      .map(([field, values]): [string, unknown[]] => [field, values.slice(concessions[field] ?? 0)])
      .filter(([field, [value]]) => value !== undefined && !(field in body));
    const chosen = Object.fromEntries(open.map(([field, [value]]) => [field, value]));
    const { statusCode, headers: replyHeaders, text } = await send({ ...chosen, ...body }, signal);
    const json = jsonOrNull(text);
    const status = lateFailure.safeParse(statusCode === 200 && json).data?.error.code ?? statusCode;
    if (status >= 300) {
      const error = statusError(status, text, api.endpoint, retryAfterMs(replyHeaders["retry-after"]));
      const field = error instanceof CallError && [400, 422, 501].includes(status) && fieldToConcede(open, text);
      if (!field) throw error;
      return post(body, choices, signal, { ...concessions, [field]: (concessions[field] ?? 0) + 1 });
    }
    // A value is given up only once that has helped: an error may name a field merely by quoting the request.
    Object.assign(conceded, concessions);
    for (const [field] of open) accepted.add(field);
    const reply = api.reply.safeParse(json);
    if (reply.success) return reply.data;
    throw new CallError(`${url.host} did not answer in this API's format (${text.trim().slice(0, 200)}).`, "invalid");
  };
}
