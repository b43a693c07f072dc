// Goes from round to round: capture, wait for ground truth and the judge, look, and decide what else to capture.
import type { JobContext } from "../core/job.ts";
import { runBatches, type WorkItem } from "../core/scheduler.ts";
import { noteLook } from "../report/footage.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { type Addition, NO_DOUBTS } from "../rounds/next-round.ts";
import type { Doubts } from "../score/doubts.ts";
import { PairCapture } from "./capture-pairs.ts";
import type { ReviewPlan } from "./plan.ts";
import { lookAt, type PairToCapture, unfinishedPairs } from "./rounds.ts";
import { type PlacedPlan, sittingsOf, turnsOfRound } from "./turns.ts";

export interface RoundHooks {
  /** Scenes whose video has turned out to be unreadable. */
  skipped: string[];
  onPair(): void;
  /** Resolves once all that has been captured has its ground truth and judgements. False if it will not get them. */
  canLook(): Promise<boolean>;
}

/** Null where a look calls for nothing more. */
async function look(folder: RunFolder, { canLook }: RoundHooks): Promise<Doubts | null> {
  const seen = (await canLook()) ? await lookAt(folder) : null;
  if (seen) noteLook(folder, seen.scenes);
  return seen?.decision.doubts ?? null;
}

export async function captureInRounds(
  plan: ReviewPlan,
  run: RunFolder,
  job: JobContext,
  hooks: RoundHooks,
): Promise<void> {
  const capture = new PairCapture(plan, run, job, hooks.skipped, hooks.onPair);

  /** Each round is stored before it is captured, so a resumed run finishes the same round and takes the same looks. */
  async function nextPairs(group: PlacedPlan): Promise<PairToCapture[]> {
    const { rounds } = group.placed;
    const folder = run.group(group.number);
    const scenes = rounds.setting.scenes.filter((scene) => capture.isWanted(group, scene));
    const unfinished = unfinishedPairs(folder, scenes, plan.repeats);
    if (unfinished.length > 0 || scenes.length === 0) return unfinished;
    const before = [...(readManifest(folder)?.rounds ?? [])];
    const needsNoLook = before.length === 0 || rounds.setting.allFootage;
    let round: Addition[] = needsNoLook ? await rounds.next(folder, scenes, NO_DOUBTS) : [];
    if (round.length === 0) round = await rounds.next(folder, scenes, await look(folder, hooks));
    let pairs: PairToCapture[] = [];
    while (round.length > 0) {
      before.push(round);
      updateManifest(folder, { rounds: before });
      pairs = unfinishedPairs(folder, scenes, plan.repeats);
      round = rounds.takesMore(pairs) ? await rounds.next(folder, scenes, NO_DOUBTS) : [];
    }
    return pairs;
  }

  async function* roundsOf(sittings: PlacedPlan[][]): AsyncGenerator<WorkItem[]> {
    for (let going of sittings) {
      for (let round = 0; going.length > 0; round++) {
        const work: Parameters<typeof turnsOfRound>[0] = [];
        for (const group of going) for (const pair of await nextPairs(group)) work.push({ group, pair });
        going = going.filter((group) => work.some((item) => item.group === group));
        if (round > 0 && work.length > 0)
          job.emit({ type: "step", stage: "capture", message: "Capturing another round" });
        if (work.length > 0) yield capture.itemsFor(turnsOfRound(work, round, plan.spec.requestsAtOnce));
      }
    }
  }

  const sittings = sittingsOf(plan.groups);
  const workers = new Set(sittings.flat().map(({ placed }) => placed.worker));
  const batches = new Map(
    [...workers].map((worker) => [worker, roundsOf(sittings.filter(([first]) => first?.placed.worker === worker))]),
  );
  try {
    await runBatches(batches, plan.spec, job, { stage: "capture" });
  } finally {
    capture.keepTheRest();
  }
}
