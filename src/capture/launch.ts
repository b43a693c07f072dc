import { UserError } from "../platform/errors.ts";
import { redact, rememberSecrets } from "../platform/secrets.ts";
import { nameOption } from "../spec/naming.ts";
import { NoAnswer, Refusal, RtvlmClient } from "./client.ts";
import { poll } from "./poll.ts";
import { lastLine, quoteLog, showsCrashLoop } from "./server-log.ts";
import type { Server, ServerSettings, Target } from "./target.ts";
import { clearLeftovers } from "./uploads.ts";
import type { Watch } from "./watch.ts";

/** A log that never falls quiet must not keep a review waiting for ever. */
const LONGEST_START_IN_TIMEOUTS = 6;
const PROGRESS_EVERY_MS = 10_000;

export interface ReadyServer extends Omit<Server, "url"> {
  url: string;
  target: Target;
  client: RtvlmClient;
  /** Changes with the model's path, so it is asked for after every start. */
  model: string;
  hearsAudio: boolean;
  version: string | null;
  simulated: boolean;
  /** Null where the target cannot look. */
  env: Record<string, string> | null;
  /** The start and the warm-up, not redacted. */
  startLog: string | null;
}

/** A failed start or capture, with the log that is worth keeping beside the run. */
export class ServerFailure extends UserError {
  readonly log: string;

  constructor(cause: string, nextStep: string, log: string) {
    super(redact(cause), nextStep);
    this.log = redact(log);
  }
}

/** A server that was not started here is worth waiting for only when it says that it is getting ready. */
function refuseUnlessStarting(client: RtvlmClient, failure: unknown): void {
  if (!(failure instanceof Refusal)) throw failure;
  if (failure.status === 503) return;
  const cause = `${client.url} answered ${failure.status} when asked whether it is ready.`;
  throw new UserError(
    cause,
    "Give the base URL of an RT-VLM server, with user:password@ if a proxy needs them. A vision server must list its model, and gets its key from CAPTION_REVIEW_REF_KEY or CAPTION_REVIEW_HYP_KEY.",
  );
}

/** A slow start is no failure while its log moves. */
async function waitUntilReady(
  target: Target,
  server: Server,
  name: string,
  watch: Watch,
): Promise<{ url: string; startLog: string | null }> {
  let log = await target.log();
  let [movedAt, saidAt] = [Date.now(), Date.now()];
  const failure = (cause: string, nextStep: string): ServerFailure =>
    new ServerFailure(`The ${name} server ${cause}.${quoteLog(log ?? "")}`, nextStep, log ?? "");
  let waiting: UserError | null = null;
  const noteWaiting = (cause: UserError | null): void => {
    if (cause && cause.reason !== waiting?.reason) watch.say(`The ${name} server is waiting. ${cause.message}`);
    if (!cause !== !waiting) watch.onWaiting?.(cause !== null);
    if (waiting && !cause) movedAt = Date.now();
    waiting = cause;
  };
  const tooSlow = (): ServerFailure =>
    waiting
      ? new ServerFailure(
          `The ${name} server was still waiting after ${watch.timeouts.start} s. ${waiting.reason}`,
          waiting.nextStep,
          log ?? "",
        )
      : failure(
          `was not ready within the start timeout of ${watch.timeouts.start} s`,
          `Check its model settings and the GPU's free memory, or raise ${nameOption("startTimeout")}.`,
        );
  const answers = async (client: RtvlmClient): Promise<boolean> => {
    try {
      await client.checkReady(watch.signal);
      return true;
    } catch (error) {
      watch.signal.throwIfAborted();
      if (log === null) refuseUnlessStarting(client, error);
      return false;
    }
  };
  const readyUrl = async (): Promise<string | null> => {
    const url = await server.url();
    const ready = url !== null && (await answers(new RtvlmClient(url)));
    const ending = ready ? null : await server.ending?.();
    const news = await target.log();
    if (news) [log, movedAt] = [(log ?? "") + news, Date.now()];
    if (ready) return url;
    if (ending) throw failure(`${ending} before it was ready`, server.remedy?.() ?? "Fix that cause, then try again.");
    noteWaiting((await server.waiting?.()) ?? null);
    if (news && showsCrashLoop(log ?? "")) throw failure("keeps restarting", "Fix that cause, then try again.");
    if (Date.now() - movedAt > watch.timeouts.start * 1000) throw tooSlow();
    if (news && Date.now() - saidAt > PROGRESS_EVERY_MS) {
      saidAt = Date.now();
      watch.say(`Waiting for the ${name} server: ${lastLine(log ?? "") ?? "starting"}`);
    }
    return null;
  };
  const url = await poll(readyUrl, watch.timeouts.start * LONGEST_START_IN_TIMEOUTS, watch.signal);
  if (!url) throw tooSlow();
  return { url, startLog: log };
}

/** A call that got no answer says less than how the server ended. */
export async function withEnding(error: unknown, server: Omit<Server, "url">, target: Target): Promise<unknown> {
  const ending = error instanceof NoAnswer && (await server.ending?.());
  if (!ending) return error;
  const log = (await target.log()) ?? "";
  return new ServerFailure(
    `The server ${ending}.${quoteLog(log)}`,
    server.remedy?.() ?? "Fix that cause, then resume.",
    log,
  );
}

/** Starts a server and waits until it takes requests. The caller stops the target, also after a failure. */
export async function launch(
  target: Target,
  settings: ServerSettings,
  watch: Watch,
  name = settings.role.toUpperCase(),
): Promise<ReadyServer> {
  const server = await target.start(settings, watch.signal);
  if (server.captioner) {
    const { model, endpoint } = server.captioner;
    const unknown = { hearsAudio: false, version: null, simulated: false, env: null, startLog: null };
    return { ...server, ...unknown, url: endpoint.url, target, client: new RtvlmClient(endpoint.url), model };
  }
  const { url, startLog } = await waitUntilReady(target, server, name, watch);
  const client = new RtvlmClient(url);
  const [{ id: model, hearsAudio }, version, env = null] = await Promise.all([
    client.model(watch.signal),
    client.version(watch.signal),
    server.environment?.(),
    startLog === null && clearLeftovers(client, watch),
  ]).catch(async (error) => Promise.reject(await withEnding(error, server, target)));
  if (env) rememberSecrets(env);
  return {
    ...server,
    url,
    target,
    client,
    model,
    hearsAudio,
    version,
    simulated: /simulat/i.test(version ?? ""),
    env,
    startLog,
  };
}
