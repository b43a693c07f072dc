import { posix } from "node:path";
import { type Deployments, entriesOf, loadDeployments, type Surroundings } from "./deployment.ts";
import { editedAssignments, findDifferences } from "./differences.ts";
import type { Assignment } from "./env-file.ts";
import type { Profile } from "./profiles.ts";
import type { Comparison } from "./revision.ts";

/** What a deploy script and the user write for one machine: keys, paths, devices and the GPU's share. */
const MACHINE_FILES = ["generated.env", "user-overrides.env"];
const NOTHING: Surroundings = { shell: () => undefined, assignments: [] };

export function machineFiles({ paths, untracked, hyp }: Comparison, { folder, helm }: Profile): string[] {
  const candidates = helm ? [] : MACHINE_FILES.map((name) => posix.join(folder, name));
  return candidates.filter((path) => (!paths.has(path) || untracked.has(path)) && hyp.read(path) !== null);
}

/**
 * Both arms, with what the shell and the machine's files add. Those files begin as copies of committed ones, so a
 * value of theirs is left out where the change sets that variable, or where it would make the arms the same.
 */
export function loadOnThisMachine(comparison: Comparison, profile: Profile, flags: Assignment[] = []): Deployments {
  const lines = machineFiles(comparison, profile).flatMap(comparison.hyp.assignments);
  const without = (names: string[]): Surroundings => ({
    shell: (name) => (Object.hasOwn(process.env, name) && !names.includes(name) ? process.env[name] : undefined),
    assignments: lines.filter(({ name }) => !names.includes(name)),
  });
  const committed = loadDeployments(comparison, profile, NOTHING, []);
  const fromShell = [committed.ref, committed.hyp]
    .flatMap(entriesOf)
    .some(({ uses }) => uses.some((name) => name in process.env));
  if (!fromShell && lines.length === 0 && flags.length === 0) return committed;

  const { added, removed } = editedAssignments(committed);
  const edited = [...added, ...removed].map(({ name }) => name);
  const arriving = (deployments: Deployments): Map<string, string[]> => {
    const { server, requests } = findDifferences(deployments);
    const all = [...server, ...[...requests.values()].flat()];
    return new Map(all.map(({ effect, uses, usedBefore }) => [effect[0], [...uses, ...usedBefore]]));
  };
  const visible = arriving(loadDeployments(comparison, profile, without(edited), []));
  const masking = [...arriving(committed)].flatMap(([target, uses]) => (visible.has(target) ? [] : uses));
  return loadDeployments(comparison, profile, without([...edited, ...masking]), flags);
}
