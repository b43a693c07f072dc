import { serverIdentity } from "../../capture/client.ts";
import type { Target } from "../../capture/target.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import { poolOf } from "../pool.ts";
import type { Worker, WorkerKind } from "../worker.ts";
import { type UrlPair, urlPairs } from "./pairs.ts";

/** Servers that someone else runs. Their settings are out of reach, and so are their logs. */
export function runningServers(urls: UrlPair): Worker {
  const target: Target = {
    async start({ role }) {
      const url = urls[role];
      if (!url) throw new UserError(`No ${role.toUpperCase()} server is named.`, `Give ${nameOption(`${role}Url`)}.`);
      return { url: async () => url };
    },
    log: async () => null,
    stop: async () => {},
  };
  const named = Object.entries(urls).filter(([, url]) => url);
  const locks = [...new Set(named.map(([, url]) => serverIdentity(url)))];
  return {
    description: named.map(([role, url]) => `${role.toUpperCase()} at ${serverIdentity(url)}`).join(", "),
    target,
    locks,
    unsafe: [],
    standing: { urls: named.map(([, url]) => url), isOneServer: named.length > locks.length },
    serviceStatus: () => null,
  };
}

export const open: WorkerKind["open"] = async (spec) => {
  const pairs = urlPairs(spec);
  return pairs.length > 0 ? poolOf(pairs.map(runningServers), `${pairs.length} workers on running servers`) : null;
};
