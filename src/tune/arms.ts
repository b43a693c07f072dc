// Gives all candidates one REF, and one server to those that differ only in their requests.
import { CACHES_OFF } from "../capture/settings.ts";
import type { Arm, PlacedGroup } from "../core/arms.ts";
import type { Trial } from "../trials/trial.ts";
import { onServer } from "../trials/trial.ts";

type Env = Arm["server"]["env"];

/** `placed` has each candidate as a review of it alone would run it. */
export function onOneRef(placed: (PlacedGroup & { id: string; name: string })[], triesRequests: boolean): Trial[] {
  const refs = placed.map(({ arms }) => arms.ref.server);
  const all = refs.flatMap(({ env }) => Object.entries(env));
  const changed = placed.flatMap(({ group }) => group.summary.settings.map(({ serverName }) => serverName));
  // A candidate that follows another on a server would find its frames there, and look faster.
  const fair = Object.entries(triesRequests ? CACHES_OFF : {}).filter(([name]) => !changed.includes(name));
  const finished = (env: Env): Env => ({ ...env, ...Object.fromEntries(fair) });
  const shared = Object.fromEntries([...all, ...all.filter(([, value]) => value !== null)]);
  return placed.map(({ id, name, group, arms: { ref, hyp } }) => {
    const base = refs.find(({ role }) => role === "ref") ?? refs[0] ?? ref.server;
    const hasOwnServer =
      hyp.serverKey === "hyp" ||
      group.serverFiles.length > 0 ||
      group.summary.settings.some(({ kind }) => kind === "service");
    const arms = {
      ref: onServer(ref, { ...base, env: finished(shared) }),
      hyp: onServer(
        { ...hyp, name },
        { ...(hasOwnServer ? hyp.server : base), env: finished({ ...shared, ...hyp.server.env }) },
      ),
    };
    return { id, arms, change: group.summary };
  });
}
