import { isHarmless, isSecretName } from "./harmless.ts";

export const HIDDEN = "[redacted]";
/** Hiding anything shorter would mangle ordinary text. */
const SHORTEST_SECRET = 6;
const PLACEHOLDER = /^(NOAPIKEYSET|dummy|changeme|false|unused|not-used|<.*>)$/i;
/** A word or a list of paths is never shown as a setting, but blanking it in a log would hide more than it protects. */
const ORDINARY = /^([a-z]{1,12}|(:?\/[\w.@-]{0,30})+)$/;

/** Each pattern's `secret` group is hidden. All are bounded or start at a word's edge, so long lines stay cheap. */
const URL_SECRETS = [
  /(?<lead>:\/\/)(?<secret>[^\s/"]{1,2000}|[^\s/:@"]{1,200}:(?!\d*\/)[^\s@"]{1,2000})(?=@)/g,
  /(?<lead>[?&][\w-]{0,30}(?:token|key|secret|password|sig|signature|credential)=)(?<secret>[^\s&"'\\]+)/gi,
];
const TOKEN_SHAPES = [
  /(?<lead>\bBearer )(?<secret>[\w.~+/=-]{16,})/g,
  /(?<lead>(?<![\w-]))(?<secret>(?:nvapi-|sk-|glpat-)[\w-]{20,}|(?:hf|gh[pousr])_[A-Za-z0-9]{20,}|AKIA[A-Z0-9]{16})/g,
];
const ASSIGNMENT = /\b(?<name>[A-Z][A-Z0-9]{0,40}_[A-Z0-9_]{1,80})(?<sign>=['"]?|['"]: ?['"])(?<value>[^\s'"\\,]{6,})/g;

/** Inside a setting's value: what follows a word such as `key`, any URL query, and a long run of letters and digits. */
const EMBEDDED_SECRETS = [
  ...URL_SECRETS,
  ...TOKEN_SHAPES,
  /(?:--[\w-]{0,30}(?:key|token|secret|password) |(?:key|token|secret|password|pwd|auth)["']?\s?[=:]\s?["']?)(?<secret>[^\s"';,&}]+)/gi,
  /:\/\/[^\s?#]{1,2000}[?#](?<secret>[^\s"']+)/g,
  /(?<![A-Za-z\d:])(?=[A-Za-z]{0,40}\d)(?=\d{0,40}[A-Za-z])(?<secret>[A-Za-z\d]{16,})/g,
];

/** Longest first, so that a secret which contains another is hidden whole. */
let known: string[] = [];

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

/** From now on, `redact` hides this value wherever it appears, also as JSON or a URL would spell it. */
export function rememberSecret(value: string): void {
  if (value.length < SHORTEST_SECRET || isPlaceholder(value) || known.includes(value)) return;
  const spellings = [value, JSON.stringify(value).slice(1, -1), new URLSearchParams({ v: value }).toString().slice(2)];
  known = [...new Set([...known, ...spellings])].sort((a, b) => b.length - a.length);
}

/** The credentials inside a value. Of `user:password`, the password; a short user name alone is none. */
export function secretsInside(value: string): string[] {
  return EMBEDDED_SECRETS.flatMap((pattern) =>
    [...value.matchAll(pattern)].flatMap(({ groups: { secret = "", lead } = {} }) => {
      if (lead !== "://") return secret;
      if (secret.includes(":")) return secret.slice(secret.indexOf(":") + 1);
      return secret.length >= 2 * SHORTEST_SECRET ? secret : [];
    }),
  );
}

/** Remembers each value that is not known to be harmless, and the credentials inside any value. */
export function rememberSecrets(variables: Record<string, string | undefined>): void {
  for (const [name, value = ""] of Object.entries(variables)) {
    if (isSecretName(name) || !(isHarmless(name, value) || ORDINARY.test(value))) rememberSecret(value);
    if (!ORDINARY.test(value)) secretsInside(value).forEach(rememberSecret);
  }
}

function hide(text: string, secrets: string[]): string {
  let clean = text;
  for (const secret of secrets) clean = clean.replaceAll(secret, HIDDEN);
  for (const pattern of [...URL_SECRETS, ...TOKEN_SHAPES]) clean = clean.replace(pattern, `$<lead>${HIDDEN}`);
  return clean.replace(ASSIGNMENT, (whole, name: string, sign: string) =>
    isSecretName(name) ? `${name}${sign}${HIDDEN}` : whole,
  );
}

export function redact(text: string): string {
  return hide(text, known);
}

/** Hides only what no caption would say by itself, or a change could blank out the words that it gets wrong. */
export function redactCaption(text: string): string {
  const isNoPhrase = (secret: string): boolean => /^(\S{20,}|(?=.*\d)(?=.*[a-z]{2})\S+)$/i.test(secret);
  return hide(
    text,
    known.filter((secret) => text.includes(secret) && isNoPhrase(secret)),
  );
}

/** A setting's value as it may be shown. It is harmless if it is so under any one of the setting's names. */
export function showValue(names: string[], value: string): string {
  if (names.some(isSecretName) || !names.some((name) => isHarmless(name, value))) return HIDDEN;
  return secretsInside(value).reduce(
    (text, secret) => (secret.length < SHORTEST_SECRET ? text : text.replaceAll(secret, HIDDEN)),
    redact(value),
  );
}

/** A replacer for `JSON.stringify`, for a hash that must outlast a rotated key and still tell all other values apart. */
export function withoutCredentials(name: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (isSecretName(name)) return HIDDEN;
  return [...URL_SECRETS, ...TOKEN_SHAPES].reduce((text, pattern) => text.replace(pattern, `$<lead>${HIDDEN}`), value);
}

// The shell holds much that no server gets, such as the user's name, so only its credentials are remembered.
for (const [name, value = ""] of Object.entries(process.env)) {
  if (isSecretName(name)) rememberSecret(value);
  else if (value.includes("://")) secretsInside(value).forEach(rememberSecret);
}
