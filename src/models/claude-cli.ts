import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { LIMITS } from "../platform/limits.ts";
import { nameOption } from "../spec/naming.ts";
import { anthropicUsage } from "./anthropic-usage.ts";
import type { ClaudeSetup } from "./claude-setup.ts";
import { jsonOrNull } from "./reply.ts";
import { CallError, failureKind, type Transport } from "./transport.ts";

// Captions are untrusted, so the CLI gets no tools, servers or skills.
const FLAGS = [
  ...["-p", "--output-format", "json", "--no-session-persistence"],
  ...["--tools", "", "--strict-mcp-config", "--disable-slash-commands"],
];
// One retry lets it renew an expired login and honour Retry-After. With its default, a bad login takes minutes.
const ENV = { CLAUDE_CODE_MAX_RETRIES: "1", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };

const resultMessage = z.object({
  is_error: z.boolean().catch(false),
  api_error_status: z.number().nullish(),
  result: z.string().catch(""),
  total_cost_usd: z.number().nullish(),
  usage: anthropicUsage,
});
/** With `verbose` in the user's settings, it prints a list of all its messages. */
const printed = z.preprocess(
  (json) => (Array.isArray(json) ? json.findLast((message) => message?.type === "result") : json),
  resultMessage,
);

function failure(output: string, status: number | null, durationMs: number): Error {
  const said = `claude failed (${output.trim().slice(0, 300) || "no output"}).`;
  if (status === 401 || status === 403 || /\/login|not logged in|invalid api key/i.test(output)) {
    return new UserError(said, `Run claude and log in, or choose another ${nameOption("judge")}.`);
  }
  if (status === 404) return new UserError(said, `Name another model with ${nameOption("judgeModel")}.`);
  if (/credit balance|usage limit|hit your .*limit/i.test(output)) {
    return new UserError(said, "Run the command again once that is settled; finished work is kept.");
  }
  if (/unknown option/i.test(output)) return new UserError(said, "Update Claude Code with: claude update");
  if (status === null) return new CallError(said, /connect/i.test(output) ? "unreachable" : "server");
  // It does not pass Retry-After on, but has just waited that long itself.
  return new CallError(said, failureKind(status), status === 429 ? durationMs : null);
}

export function claudeTransport(setup: ClaudeSetup, model: string): Transport {
  return async ({ system, user }, signal) => {
    const cwd = await mkdtemp(join(tmpdir(), "caption-review-"));
    const run = await execa(setup.program, [...FLAGS, ...setup.flags, "--model", model, "--system-prompt", system], {
      cwd,
      env: { ...ENV, ...setup.env },
      // Even with no tools, the CLI attaches any file that the prompt names as @path. In JSON this is the same text.
      input: user.replaceAll("@", "\\u0040"),
      cancelSignal: signal,
      maxBuffer: LIMITS.replyBytes,
      reject: false,
    }).finally(() => rm(cwd, { recursive: true, force: true }));
    signal.throwIfAborted();
    const reply = printed.safeParse(jsonOrNull(run.stdout)).data;
    if (reply && !reply.is_error) {
      return { text: reply.result, cutOff: false, calls: 1, ...reply.usage, costUsd: reply.total_cost_usd ?? null };
    }
    throw failure(reply?.result || run.stderr || run.stdout || "", reply?.api_error_status ?? null, run.durationMs);
  };
}
