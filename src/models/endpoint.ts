import { UserError } from "../platform/errors.ts";
import { rememberSecret } from "../platform/secrets.ts";

export interface Endpoint {
  /** The API's base URL, without a closing slash. */
  url: string;
  apiKey: string | null;
  /** The variable or flag that supplies this host's key, for messages. */
  keySource: string;
}

const PROVIDERS = {
  openai: { url: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY" },
  anthropic: { url: "https://api.anthropic.com", urlVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY" },
} as const;

export type Provider = keyof typeof PROVIDERS;

export function parseHttpUrl(text: string): URL {
  const url = URL.parse(text.trim());
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new UserError(`"${text}" is not an http or https URL.`, "Give one such as http://localhost:8000/v1.");
}

/**
 * Where a provider's API is, and the key to send there. The provider's own key goes only to the host that it is
 * meant for; any other host, loopback included, gets `ownKey` or nothing.
 */
export function findEndpoint(
  provider: Provider,
  given: string | undefined,
  ownKey: { value: string | undefined; source: string },
): Endpoint {
  const { url: publicUrl, urlVariable, keyVariable } = PROVIDERS[provider];
  const home = parseHttpUrl(process.env[urlVariable] || publicUrl);
  const url = given ? parseHttpUrl(given) : home;
  const atHome = url.origin === home.origin;
  const apiKey = ((given && ownKey.value) || (atHome && process.env[keyVariable]) || "").trim() || null;
  if (apiKey) rememberSecret(apiKey);
  url.pathname = url.pathname.replace(/\/(chat\/completions|messages)\/?$/, "");
  return { url: url.href.replace(/\/$/, ""), apiKey, keySource: atHome ? keyVariable : ownKey.source };
}

/** Other servers may do without a key. */
export function lacksKey({ url, apiKey }: Endpoint): boolean {
  return !apiKey && Object.values(PROVIDERS).some((provider) => new URL(provider.url).host === new URL(url).host);
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}
