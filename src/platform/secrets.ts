const HIDDEN = "[redacted]";
/** Hiding anything shorter would mangle ordinary text. */
const SHORTEST_SECRET = 6;
const PLACEHOLDER = /^(NOAPIKEYSET|dummy|changeme|false|unused|not-used|<.*>)$/i;

// `TOKENS` and `TOKEN_BUDGET` count model tokens, so only a final `TOKEN` marks a secret.
const SECRET_NAME =
  /(^|_)(SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|API_?KEYS?|ACCESS_KEY|AUTH_TOKENS|AUTHORIZATION)(_|$)|(^|_)(KEY|TOKEN|PASS|PAT|HEADERS)(_?\d+)?$/;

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

/** Longest first, so that a secret which contains another is hidden whole. */
let known: string[] = [];

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/[.-]/g, "_");
  return SECRET_NAME.test(words.toUpperCase());
}

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

/** From now on, `redact` hides this value wherever it appears, also as JSON or a URL would spell it. */
export function rememberSecret(value: string): void {
  if (value.length < SHORTEST_SECRET || isPlaceholder(value) || known.includes(value)) return;
  const spellings = [value, JSON.stringify(value).slice(1, -1), new URLSearchParams({ v: value }).toString().slice(2)];
  known = [...new Set([...known, ...spellings])].sort((a, b) => b.length - a.length);
}

/** Remembers each secret variable's value, and the credentials inside any URL. */
export function rememberSecrets(variables: Record<string, string | undefined>): void {
  for (const [name, value = ""] of Object.entries(variables)) {
    if (isSecretName(name)) rememberSecret(value);
    for (const match of URL_SECRETS.flatMap((pattern) => [...value.matchAll(pattern)])) {
      const credentials = match.groups?.secret ?? "";
      // The part after a user name, or else all of it unless it is only a short user name such as `ubuntu`.
      if (credentials.includes(":")) rememberSecret(credentials.slice(credentials.indexOf(":") + 1));
      else if (credentials.length >= 2 * SHORTEST_SECRET) rememberSecret(credentials);
    }
  }
}

export function redact(text: string): string {
  let clean = text;
  for (const secret of known) clean = clean.replaceAll(secret, HIDDEN);
  for (const pattern of [...URL_SECRETS, ...TOKEN_SHAPES]) clean = clean.replace(pattern, `$<lead>${HIDDEN}`);
  return clean.replace(ASSIGNMENT, (whole, name: string, sign: string) =>
    isSecretName(name) ? `${name}${sign}${HIDDEN}` : whole,
  );
}

/** A setting's value as it may be shown. */
export function redactValue(name: string, value: string): string {
  return isSecretName(name) ? HIDDEN : redact(value);
}

rememberSecrets(process.env);
