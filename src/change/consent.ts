import { isSecretName } from "../platform/harmless.ts";
import { secretsInside } from "../platform/secrets.ts";
import type { Difference } from "./differences.ts";
import { PLACEMENT_VALUE, PLUMBING_FIELDS } from "./names.ts";

/** Service fields and Helm values that grant nothing. Every other one needs consent. */
const HARMLESS_FIELD = /^(shm_size|tty|stdin_open|stop_grace_period|mem_limit|cpus|replicas|shmSize|resources\..*)$/;

const FIELD_RISKS: [RegExp, string][] = [
  [/^(image|global\.container_|build|pull_policy|platform)/, "the image"],
  [/^(command|args|entrypoint|post_start|pre_stop|provider|working_dir)/, "a command"],
  [/^(volumes|tmpfs|secrets|configs|devices)/, "a mount"],
];

const VARIABLE_RISKS: [RegExp, string][] = [
  [/EXTRA_ARGS$/, "the server's arguments"],
  [
    /MODEL_(IMPLEMENTATION_)?PATH|MODEL_TO_USE|TRUST_REMOTE_CODE|DEPLOYMENT_NAME|ALLOWLIST|ALLOWED_DIRS/,
    "the model's source",
  ],
  [/ENDPOINT|(^|_)(URL|URI|HOST|PROXY|SERVERS?|INDEX)(_|$)|API_BASE|CA_BUNDLE|SSL_CERT/, "an endpoint"],
  [
    /^(LD_|PYTHON|BASH|NODE_|PIP_|GIT_|PERL|GST_PLUGIN|INSTALL_)|^(ENV|IFS|PS4|SHELLOPTS|HOME|MODE)$|(^|_)(PATH|ROOT|PLUGINS)$/,
    "what the server loads",
  ],
];

/** The start script puts some values on a command line unquoted. Prompts only ever travel as variables. */
const SHELL_SYNTAX = /[;&|`<>\n]|\$\(|(^|\s)--?[a-z]/i;

function riskOf(difference: Difference, isPrivate: (name: string) => boolean): string | null {
  const { kind, name, serverName, field = "", hyp, uses, usedBefore, obstacle } = difference;
  const borrowed = uses.find((used) => !usedBefore.includes(used) && isPrivate(used));
  const secret = [name, serverName ?? "", ...uses].find(isSecretName) ?? borrowed;
  const reaches = obstacle === null || serverName !== null;
  if (secret && (reaches || secret !== name))
    return secret === name ? "changes a secret" : `refers to the secret ${secret}`;
  if (!reaches) return null;
  if (kind === "service" && (PLUMBING_FIELDS.includes(field) || PLACEMENT_VALUE.test(field))) return null;
  if (kind === "service") {
    if (HARMLESS_FIELD.test(field)) return null;
    return `changes ${FIELD_RISKS.find(([pattern]) => pattern.test(field))?.[1] ?? "the container's privileges or set-up"}`;
  }
  const target = (serverName ?? name).toUpperCase();
  const risk = VARIABLE_RISKS.find(([pattern]) => pattern.test(target))?.[1];
  if (risk) return `changes ${risk}`;
  const value = hyp ?? "";
  if (secretsInside(value).length > 0) return "holds a secret";
  if (target.includes("PROMPT")) return null;
  if (value.includes("://")) return "changes an endpoint";
  return kind === "env" && SHELL_SYNTAX.test(value) ? "holds shell syntax or arguments" : null;
}

/**
 * One sentence for each part of the change that could run code, reach outside or expose a secret.
 * `isPrivate` tells the variables whose values come from this machine and not from the repository.
 */
export function reasonsForConsent(
  differences: Difference[],
  serverFiles: string[],
  isPrivate: (name: string) => boolean,
): string[] {
  const settings = differences.flatMap((difference) => {
    const risk = riskOf(difference, isPrivate);
    return risk ? [`${difference.name} ${risk}.`] : [];
  });
  return [...new Set([...settings, ...serverFiles.map((path) => `${path} changes the code that the server runs.`)])];
}
