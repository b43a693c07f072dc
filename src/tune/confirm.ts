// A candidate's review, on footage that did not choose it.
import { join } from "node:path";
import { staleFiles } from "../change/stale.ts";
import type { JobContext } from "../core/job.ts";
import { start } from "../core/lifecycle.ts";
import { sum } from "../platform/arithmetic.ts";
import { UserError } from "../platform/errors.ts";
import type { Report } from "../report/types.ts";
import { wantedBy } from "../results/footage.ts";
import { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { prepareReview } from "../review/jobs.ts";
import type { Reserved } from "../review/rounds.ts";
import { chunksIn } from "../review/rounds.ts";
import { subtractSpans, WHOLE } from "../rounds/spans.ts";
import { FEWEST_CHUNKS_FOR_UNCHANGED } from "../score/verdict.ts";
import type { Symptom } from "../trials/symptoms.ts";
import type { TrialRun } from "../trials/trial-run.ts";
import type { Candidate } from "./plan.ts";

/** The even sample that the trials have seen. Incidents count one by one, so a review tries them all again. */
export function footageOfTrials({ journal }: TrialRun, sampled: Symptom): Reserved {
  const wanted = wantedBy(journal.rounds.map((_, round) => sampled.sample(round)));
  return new Map([...wanted].map(([scene, { footage }]) => [scene, footage]));
}

/** `consented` has the reasons for consent that the user was shown. */
export async function confirm(
  { id, spec, change, shown }: Candidate,
  trials: TrialRun,
  { seen, consented }: { seen: Reserved; consented: string[] },
  job: JobContext,
): Promise<Report> {
  const run = new RunFolder(join(trials.run.path, "reviews", id));
  const unseen = sum(
    trials.setting.group.truth.scenes.map(
      (scene) => chunksIn(subtractSpans([WHOLE], seen.get(scene.name) ?? []), scene) ?? 0,
    ),
  );
  const place = readManifest(run) ? { resume: run.path } : { resultsRoot: join(run.path, ".."), desc: id };
  // Too little other footage could not give a pass, and would only cost a round.
  const prepared = await prepareReview({ ...spec, ...place }, unseen >= FEWEST_CHUNKS_FOR_UNCHANGED ? seen : undefined);
  if (staleFiles(change.summary).length > 0 || prepared.plan.unsafe.some((reason) => !consented.includes(reason)))
    throw new UserError("The configuration or the servers changed while candidates were being tried.", "Tune again.");
  const settings = Object.entries(shown).map(([name, value]) => `${name}=${value}`);
  job.emit({ type: "step", stage: "capture", message: `Reviewing ${settings.join(" ")}` });
  return start(prepared, { ...job, emit: (event) => event.type !== "run" && job.emit(event) });
}
