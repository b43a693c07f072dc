import { readChange } from "../change/read-change.ts";
import { contentKey } from "../platform/hash.ts";
import { redact, withoutCredentials } from "../platform/secrets.ts";
import { type WorkerSpec, workerFor } from "../workers/kinds.ts";
import { checkFree } from "../workers/lease.ts";
import { memberLines } from "../workers/pool.ts";
import type { Worker } from "../workers/worker.ts";
import { type Arm, placeGroup } from "./arms.ts";
import type { Plan } from "./job.ts";

export interface LoneArm {
  arm: Arm;
  worker: Worker;
  /** A hash of all that decides its captions. */
  identity: string;
  plan: Plan;
}

/** The working tree's server with a plain request, for a job that compares nothing. Starts nothing. */
export async function planLoneArm(spec: WorkerSpec): Promise<LoneArm> {
  const { lead } = await readChange({ ...spec, withoutClients: true });
  const worker = await workerFor(spec, lead);
  checkFree(worker);
  const arm = placeGroup(lead, worker).arms.hyp;
  const identity = contentKey(JSON.stringify([arm.intended, arm.request], withoutCredentials), worker.description);
  const unsafe = [...lead.unsafe, ...worker.unsafe].map(redact);
  const hash = contentKey(identity, lead.summary, unsafe, memberLines(worker));
  return {
    arm,
    worker,
    identity,
    plan: {
      hash,
      question: null,
      lines: [`Server: ${worker.description}`, ...memberLines(worker)],
      warnings: [],
      unsafe,
    },
  };
}
