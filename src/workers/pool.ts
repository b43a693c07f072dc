import type { Worker } from "./worker.ts";

/** Members that can run the same work, as one worker. What they would do with a change is taken from the first. */
export function poolOf(members: Worker[], description = `${members.length} workers`): Worker {
  const [first] = members;
  if (!first) throw new Error("A pool needs a member.");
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
  };
}

export function membersOf(worker: Worker): Worker[] {
  return worker.members ?? [worker];
}
