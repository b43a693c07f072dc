import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import which from "which";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { readLossyText } from "../platform/files.ts";
import { nameOption } from "../spec/naming.ts";
import { type Endpoint, parseHttpUrl } from "./endpoint.ts";
import { jsonOrNull } from "./reply.ts";

const CLAUDE_VARIABLE = "CAPTION_REVIEW_CLAUDE";

/** How to start `claude`, and where it will send what it is given. */
export interface ClaudeSetup {
  program: string;
  flags: string[];
  env: Record<string, string | undefined>;
  host: string;
}

const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: "Amazon Bedrock",
  CLAUDE_CODE_USE_VERTEX: "Google Vertex AI",
  CLAUDE_CODE_USE_FOUNDRY: "Microsoft Foundry",
};
const userSettings = z.object({
  env: z.record(z.string(), z.coerce.string()).optional(),
  apiKeyHelper: z.unknown().optional(),
});

/** The `claude` program, or null. A path that the user set must exist. */
export function findClaude(): string | null {
  const chosen = process.env[CLAUDE_VARIABLE];
  const path = which.sync(chosen || "claude", { nothrow: true });
  if (chosen && !path) throw new UserError(`There is no program at ${chosen}.`, `Correct ${CLAUDE_VARIABLE}.`);
  return path && resolve(path);
}

function usualLogin(): Omit<ClaudeSetup, "program"> {
  const file = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
  const settings = existsSync(file) ? userSettings.safeParse(jsonOrNull(readLossyText(file))).data : undefined;
  const env = { ...process.env, ...settings?.env };
  const cloud = Object.entries(CLOUDS).find(([variable]) => /^(1|true)$/i.test(env[variable] ?? ""));
  // A login or gateway in the user's settings needs them loaded. Safe mode then keeps their hooks and memory out.
  const loginInSettings = settings?.env || settings?.apiKeyHelper;
  return {
    flags: loginInSettings ? ["--setting-sources", "user", "--safe-mode"] : ["--setting-sources", ""],
    env: {},
    host: cloud?.[1] ?? parseHttpUrl(env.ANTHROPIC_BASE_URL || "https://api.anthropic.com").host,
  };
}

/** `--bare` never reads the stored login, so the server gets the endpoint's key and no other. */
function keyOnly(endpoint: Endpoint): Omit<ClaudeSetup, "program"> {
  const unset = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_OAUTH_TOKEN", ...Object.keys(CLOUDS)];
  return {
    flags: ["--setting-sources", "", "--bare"],
    env: {
      ...Object.fromEntries(unset.map((name) => [name, undefined])),
      ANTHROPIC_BASE_URL: endpoint.url.replace(/\/v1$/, ""),
      ANTHROPIC_API_KEY: endpoint.apiKey ?? "none",
    },
    host: new URL(endpoint.url).host,
  };
}

/** With no endpoint, `claude` logs in as it usually does. */
export function claudeSetup(endpoint: Endpoint | null): ClaudeSetup {
  const program = findClaude();
  if (program) return { program, ...(endpoint ? keyOnly(endpoint) : usualLogin()) };
  const nextStep = `Install Claude Code, set ${CLAUDE_VARIABLE} to its path, or choose another ${nameOption("judge")}.`;
  throw new UserError("The claude program is not on the PATH.", nextStep);
}
