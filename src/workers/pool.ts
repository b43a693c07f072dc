import type { UserError } from "../platform/errors.ts";
import type { Worker } from "./worker.ts";

/** Members that can run the same work, as one worker. What they would do with a change is taken from the first. */
export function poolOf(members: Worker[], description = `${members.length} workers`): Worker {
  const usable = members.filter(({ problem }) => !problem);
  const [first] = usable;
  if (!first) throw members[0]?.problem ?? new Error("A pool needs a member.");
  if (members.length === 1) return first;
  return {
    ...first,
    description,
    members,
    locks: [...new Set(members.flatMap(({ locks }) => locks))],
    unsafe: [...new Set(members.flatMap(({ unsafe }) => unsafe))],
    standing: first.standing && {
      urls: members.flatMap(({ standing }) => standing?.urls ?? []),
      isOneServer: members.some(({ standing }) => standing?.isOneServer),
    },
    runsEachRevision: (file) => usable.every((member) => member.runsEachRevision?.(file)),
  };
}

/** Keeps a member's place in a pool that goes on without it. */
export function unavailable(description: string, problem: UserError): Worker {
  const refuse = (): Promise<never> => Promise.reject(problem);
  const target = { start: refuse, log: async () => null, stop: async () => {} };
  return { description, problem, target, locks: [], unsafe: [], acquire: refuse };
}

export function membersOf(worker: Worker): Worker[] {
  return worker.members ?? [worker];
}

/** For a plan, numbered as progress and warnings name them. Empty for a worker that is no pool. */
export function memberLines({ members = [] }: Worker): string[] {
  return members.map(
    ({ description, problem }, at) =>
      `Worker ${at + 1}: ${description}${problem ? `; left out. ${problem.reason}` : ""}`,
  );
}
