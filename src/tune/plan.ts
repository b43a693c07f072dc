// Works out what tuning will try. Starts nothing.
import { readChange } from "../change/read-change.ts";
import type { Change, Group } from "../change/types.ts";
import { placeGroup } from "../core/arms.ts";
import { withResumed } from "../core/resume.ts";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { redact, showValue, withoutCredentials } from "../platform/secrets.ts";
import { otherChunks, planReview, type ReviewPlan } from "../review/plan.ts";
import type { PlacedPlan } from "../review/turns.ts";
import { nameOption } from "../spec/naming.ts";
import { placedGroup } from "../trials/plan.ts";
import type { Trial } from "../trials/trial.ts";
import type { WorkerSpec } from "../workers/kinds.ts";
import { findVisionServers } from "../workers/vision/recognise.ts";
import { onOneRef } from "./arms.ts";
import { asSets, candidatesOf, type Settings } from "./candidates.ts";

export interface Candidate {
  id: string;
  /** As they may be shown. */
  shown: Settings;
  /** That of a review of it. */
  spec: WorkerSpec;
  change: Change;
  /** Null where its values are the base revision's. */
  trial: Trial | null;
}

export interface TunePlan {
  spec: WorkerSpec;
  /** That of a review of the first candidate. */
  plan: ReviewPlan;
  group: PlacedPlan;
  candidates: Candidate[];
  trials: Trial[];
  identity: string;
  /** Each reason why some candidate needs consent. */
  unsafe: string[];
}

async function readCandidates(spec: WorkerSpec): Promise<Omit<Candidate, "trial">[]> {
  const onVisionServer = (await findVisionServers(spec)) !== null;
  const { resume: _, desc: __, ...shared } = spec;
  const candidates: Omit<Candidate, "trial">[] = [];
  for (const settings of candidatesOf(spec.try)) {
    const others = (spec.set ?? []).filter((set) => !Object.hasOwn(settings, set.split("=", 1)[0]?.trim() ?? ""));
    const own = { ...shared, set: [...others, ...asSets(settings)] };
    const change = await readChange({ ...own, onVisionServer });
    const shown = Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, showValue([name], value)]));
    candidates.push({ id: `candidate-${candidates.length + 1}`, shown, spec: own, change });
  }
  return candidates;
}

/** A sweep in which a key has no effect would name a winner by chance. */
function refuseUntriable(group: Group, keys: string[], { placed: { worker } }: PlacedPlan): void {
  for (const { name, kind, status, evidence } of group.summary.settings.filter(({ name }) => keys.includes(name))) {
    if (kind !== "request" && worker.standing && !worker.vision)
      throw new UserError(
        `${name} cannot be tried on servers that are already running.`,
        `Try a request field, which is written in lower case, or leave out ${nameOption("hypUrl")} so that servers are started.`,
      );
    if (status === "not applied")
      throw new UserError(`${name} would not be applied: ${evidence.replace(/\.?$/, ".")}`, "Try another setting.");
  }
  const refusal = worker.refuses?.(group) ?? otherChunks(group);
  if (refusal) throw refusal;
}

export async function planTuning(given: WorkerSpec): Promise<TunePlan> {
  const spec = withResumed(given, ["tune"]);
  const read = await readCandidates(spec);
  const first = read.find(({ change }) => change.groups.length > 0);
  if (!first)
    throw new UserError(
      "RT-VLM gets the base revision's settings with every candidate.",
      `Give ${nameOption("try")} other values${spec.client ? `, or check ${nameOption("client")}` : ""}.`,
    );
  const plan = await planReview(first.spec);
  const group = placedGroup(plan.groups[0]);
  const keys = Object.keys(first.shown);
  const { profile, client } = group.group.summary;
  const placed = read.flatMap(({ id, shown, change: { groups } }) => {
    const own = groups.find(({ summary }) => summary.profile === profile && summary.client === client) ?? groups[0];
    return own ? { ...placeGroup(own, group.placed.worker), id, name: asSets(shown).join(" ") } : [];
  });
  for (const candidate of placed) refuseUntriable(candidate.group, keys, group);
  const trials = onOneRef(
    placed,
    keys.some((key) => key === key.toLowerCase()),
  );
  const arms = JSON.stringify(
    trials.map(({ id, arms: { hyp } }) => [id, hyp.intended, hyp.request]),
    withoutCredentials,
  );
  return {
    ...{ spec, plan, group, trials },
    candidates: read.map((candidate) => ({
      ...candidate,
      trial: trials.find(({ id }) => id === candidate.id) ?? null,
    })),
    identity: contentKey(plan.identity, plan.scenes, plan.labels, plan.judge?.judge.name, arms),
    unsafe: [...new Set(read.flatMap(({ change }) => change.groups.flatMap(({ unsafe }) => unsafe.map(redact))))],
  };
}
