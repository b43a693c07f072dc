// A chunk's true incidents and those that each arm tells, where they do not come from CRITICAL_EVENTS alone.
import { term } from "../captions/items.ts";
import type { Pair } from "../captions/matching.ts";
import { type PairedChunk, partsOf, type Source } from "../captions/pairing.ts";
import { overlap } from "../captions/times.ts";
import { ARMS, type ArmName, type Caption, type CriticalEvent } from "../captions/types.ts";
import type * as InWords from "../incidents/in-words.ts";
import type { Matching, QuotedIncident } from "../judge/judgement.ts";
import type { Label } from "../labels/types.ts";
import { once } from "../platform/once.ts";
import type { SceneCaptions } from "../results/scene-captions.ts";
import { matchCriticalEvents, swapsParticipant } from "../score/caption-axes.ts";
import { type Alerts, alertsOf, answeredIncidents } from "./chunk-answers.ts";

export type IncidentFinder = typeof InWords;

export interface ChunkIncidents extends Record<ArmName, { told: CriticalEvent[]; pairs: Pair[] } & Partial<Alerts>> {
  /** Null where GT should hold an answer and holds none. */
  truth: CriticalEvent[] | null;
}

/** The finder brings the language code, which only the commands that score captions should load. */
export function loadFinder(): Promise<IncidentFinder> {
  return import("../incidents/in-words.ts");
}

/** Chunks that overlap reach past their common window. */
export function labelsIn(labels: Label[], chunk: PairedChunk): Label[] {
  const windows = ARMS.flatMap((arm) => partsOf(chunk[arm]).flatMap(({ window }) => window ?? []));
  return labels.filter((label) => label.label !== "" && windows.some((window) => overlap(label, window)));
}

function asIncident({ label, start, end }: Label): CriticalEvent {
  return { type: term(label.normalize()) || "incident", description: "", time: { start, end }, participants: [] };
}

function isFreeProse({ form, sections }: Caption): boolean {
  return form === "prose" && sections.length === 0;
}

/** Null where all three captions are records and no label overrules them. */
export function findChunkIncidents(
  scene: SceneCaptions,
  finder: IncidentFinder,
  chunk: PairedChunk,
  captions: Record<Source, Caption>,
  quotes: QuotedIncident[] = [],
): ChunkIncidents | null {
  const { task, labels, incidentKinds: kinds, gtHoldsAnswers } = scene;
  if (task === "captions" && !labels && ![captions.gt, captions.ref, captions.hyp].some(isFreeProse)) return null;
  const sought = { window: chunk.window, kinds, quotes };
  const labelled = labels && labelsIn(labels, chunk).map(asIncident);
  if (task === "answers") {
    const told = (): CriticalEvent[] =>
      finder.incidentsOf(captions.gt, sought).map((incident) => ({ ...incident, time: chunk.window }));
    const truth = labelled ?? (gtHoldsAnswers ? answeredIncidents(chunk.gt) : told());
    return { truth, ref: alertsOf(chunk.ref, truth ?? []), hyp: alertsOf(chunk.hyp, truth ?? []) };
  }
  const inGt = finder.incidentsOf(captions.gt, sought);
  // Words can tell a labelled incident while the yes that raises its alert is lost.
  const alerts =
    labelled?.length && !labelled.some(({ type }) => type === finder.ALERT)
      ? inGt.filter(({ type }) => type === finder.ALERT)
      : [];
  const truth = labelled ? [...labelled, ...alerts.map((alert) => ({ ...alert, time: chunk.window }))] : inGt;
  const match = (arm: ArmName): ChunkIncidents[ArmName] => {
    const { told, pairs } = finder.matchIncidents(truth, labels ? null : captions.gt, captions[arm], sought);
    return { told: [...told, ...finder.unlistedAlarms([...truth, ...told], captions.gt, captions[arm])], pairs };
  };
  const ref = match("ref");
  return { truth, ref, hyp: captions.hyp === captions.ref ? ref : match("hyp") };
}

/** One record's incidents against another's. An incident that befalls somebody or something else is another. */
export function matchRecords(
  finder: IncidentFinder,
  gt: Caption,
  arm: Caption,
  entities: Matching | null,
): ChunkIncidents[ArmName] {
  const unlisted = finder.unlistedAlarms([], gt, arm);
  const told = unlisted.length > 0 ? [...arm.criticalEvents, ...unlisted] : arm.criticalEvents;
  if (gt.criticalEvents.length === 0) return { told, pairs: [] };
  const swaps = swapsParticipant(gt, arm, entities);
  const isBeliedInArm = once((incident: CriticalEvent) => finder.beliesItsType(incident, arm));
  const isBeliedInGt = once((incident: CriticalEvent) => finder.beliesItsType(incident, gt));
  return { told, pairs: matchCriticalEvents(gt, arm, (a, b) => swaps(a, b) || (isBeliedInArm(b) && !isBeliedInGt(a))) };
}
