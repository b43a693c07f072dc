import type { ArmName } from "../../captions/types.ts";
import { UserError } from "../../platform/errors.ts";
import { RtvlmClient } from "../client.ts";
import type { Site, Target } from "../target.ts";

export type ServerUrls = Partial<Record<ArmName, string>>;

/** The same for every spelling of one server's address. */
export function serverIdentity(url: string): string {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new UserError(`"${url.replace(/[^/]*@/, "")}" is not an HTTP URL.`, "Give one like http://localhost:8000.");
  }
  return new RtvlmClient(url).url.replace(/\/\/(?:127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?=[:/]|$)/, "//localhost");
}

/** Servers that someone else runs. Their settings are out of reach, and so are their logs. */
export function runningServers(urls: ServerUrls): Site {
  const target: Target = {
    async start({ role }) {
      const url = urls[role];
      if (!url) throw new UserError(`No ${role.toUpperCase()} server is named.`, `Add --${role}-url.`);
      return { url: async () => url };
    },
    log: async () => null,
    stop: async () => {},
  };
  const named = Object.entries(urls).filter(([, url]) => url);
  return {
    kind: "urls",
    description: named.map(([role, url]) => `${role.toUpperCase()} at ${serverIdentity(url)}`).join(", "),
    locks: [...new Set(named.map(([, url]) => serverIdentity(url)))],
    unsafe: [],
    obstacles: [],
    target,
  };
}
