import type { ArmName } from "../../captions/types.ts";
import { serverIdentity } from "../../capture/client.ts";
import type { Target } from "../../capture/target.ts";
import { UserError } from "../../platform/errors.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Worker, WorkerKind } from "../worker.ts";

/** Servers that someone else runs. Their settings are out of reach, and so are their logs. */
export function runningServers(urls: Partial<Record<ArmName, string>>): Worker {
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

export const open: WorkerKind["open"] = async ({ refUrl: ref, hypUrl: hyp }) =>
  ref || hyp ? runningServers({ ref, hyp }) : null;
