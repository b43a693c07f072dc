import type { ArmName } from "../captions/types.ts";
import type { ServerSettings } from "../capture/target.ts";
import type { ChangeSummary } from "../change/types.ts";
import type { Arm } from "../core/arms.ts";
import { contentKey } from "../platform/hash.ts";
import { byName } from "../results/layout.ts";
import { groupBy } from "../review/turns.ts";
import { membersWorth } from "../workers/pace.ts";
import type { Worker } from "../workers/worker.ts";

/** One of many arms that are set against one REF, on a little footage. */
export interface Trial {
  /** Its folder's name. */
  id: string;
  arms: Record<ArmName, Arm>;
  change: ChangeSummary;
}

/** Arms that are given equal settings here share a server. */
export function onServer(arm: Arm, settings: ServerSettings): Arm {
  const env = Object.fromEntries(Object.entries(settings.env).sort(([a], [b]) => byName(a, b)));
  const server = { ...settings, env };
  return { ...arm, server, serverKey: contentKey(server) };
}

/** Each server's items together, and the servers in the order in which they first come. */
export function byServer<Item extends { arm: Arm }>(items: Item[]): Item[] {
  const order = [...new Set(items.map(({ arm }) => arm.serverKey))];
  return items.toSorted((a, b) => order.indexOf(a.arm.serverKey) - order.indexOf(b.arm.serverKey));
}

/**
 * Starts take most of the time, so the members of a pool share out the servers, and each captures REF for its own. A
 * member is taken on only for two servers or more.
 */
export function teamsOf(worker: Worker, trials: Trial[]): [Trial, ...Trial[]][] {
  const servers = [...new Set(trials.map(({ arms }) => arms.hyp.serverKey))];
  const count = worker.standing
    ? 1
    : Math.max(1, Math.min(membersWorth(worker, Infinity), Math.floor(servers.length / 2)));
  return groupBy(trials, ({ arms }) => String(servers.indexOf(arms.hyp.serverKey) % count)) as [Trial, ...Trial[]][];
}
