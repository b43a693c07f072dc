import type { JobContext } from "../core/job.ts";
import { runBatches, type WorkItem } from "../core/scheduler.ts";
import type { ReviewPlan } from "../review/plan.ts";
import type { Trial } from "./trial.ts";
import { TrialRound } from "./trial-round.ts";
import type { TrialResult, TrialRun } from "./trial-run.ts";

/** Decides from all results so far. It keeps no state, so a resumed run decides as the first would have. */
export interface Search {
  trial(id: string): Trial;
  /** Empty when it is done. */
  next(results: Map<string, TrialResult>): Trial[];
}

/** Finishes the last round that was begun, and goes on until `search` asks for no more. */
export async function captureTrials(
  trials: TrialRun,
  search: Search,
  plan: ReviewPlan,
  job: JobContext,
): Promise<Map<string, TrialResult>> {
  let round: TrialRound | undefined;
  async function* batches(): AsyncGenerator<WorkItem[]> {
    let members = (trials.journal.rounds.at(-1) ?? []).map(search.trial);
    do {
      for (const trial of members) trials.describe(trial);
      round = new TrialRound(trials, members, plan, job);
      const items = round.items();
      if (items.length > 0) yield items;
      await round.judge();
      members = search.next(await trials.score());
      if (members.length > 0) trials.note(0, members);
    } while (members.length > 0);
  }
  const work = new Map([[trials.setting.group.placed.worker, batches()]]);
  await runBatches(work, plan.spec, job, { stage: "capture" }).finally(() => round?.settle());
  return trials.score();
}
