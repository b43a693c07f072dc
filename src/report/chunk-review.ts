import { findCollapse } from "../captions/collapse.ts";
import type { Pair } from "../captions/matching.ts";
import { type PairedChunk, partsOf, type Source } from "../captions/pairing.ts";
import { parseCaption } from "../captions/parse.ts";
import type { Task } from "../captions/task.ts";
import { ARMS, type ArmName, type Caption, type CaptionChunk, type Collapse } from "../captions/types.ts";
import type { CapturedChunk } from "../capture/types.ts";
import type { Item } from "../judge/judgement.ts";
import type { Label } from "../labels/types.ts";
import { contentKey } from "../platform/hash.ts";
import type { Lookup } from "../results/importer.ts";
import { captionsHash, type SceneJudgements } from "../results/judgements.ts";
import type { ReviewerDecision, ReviewerNote } from "../results/records.ts";
import type { SceneCaptions } from "../results/scene-captions.ts";
import { matchCriticalEvents, matchInteractions } from "../score/caption-axes.ts";
import { f1OfPairs, type MatchedCaption } from "../score/chunk.ts";
import {
  type ChunkIncidents,
  findChunkIncidents,
  type IncidentFinder,
  labelsIn,
  matchRecords,
} from "./chunk-incidents.ts";

/** A scene's stored material, in one repeat and under one judge. */
export interface SceneMaterial {
  name: string;
  repeat: number;
  judge: string;
  captions: SceneCaptions;
  judgements: Pick<SceneJudgements, "find" | "damage">;
  notes: ReviewerNote[];
  finder: IncidentFinder;
}

/** One chunk with everything decided about it, reviewers' overrules included. */
export interface ChunkReview extends Record<ArmName, MatchedCaption> {
  chunk: PairedChunk;
  task: Task;
  /** Its critical events, like the arms', are the incidents that count: from the record, prose, answers or labels. */
  gt: Caption;
  gtCollapse: Collapse | null;
  /** People's labels in this window. Null where GT's incidents stand. */
  labels: Label[] | null;
  /** The arms whose reply says no and raises an alert all the same. */
  misfires: ArmName[];
  lookup: Lookup;
  /** The reviewers' notes on these very captions and this judgement. */
  notes: ReviewerNote[];
}

export function parseChunk({ gt, ref, hyp, window }: PairedChunk): Record<Source, Caption> {
  const parsedRef = parseCaption(ref.text, window);
  const parsedHyp = hyp.text === ref.text ? parsedRef : parseCaption(hyp.text, window);
  return { gt: parseCaption(gt.text, window), ref: parsedRef, hyp: parsedHyp };
}

/** An empty caption, an error text or a reply with no answer. As GT, it leaves nothing to compare the arms with. */
export function saysNothingOfTheVideo(collapse: Collapse | null): boolean {
  return collapse === "empty" || collapse === "error text" || collapse === "no answer";
}

/** A hash of what a decision rests on: the captions and, for an overrule, the lists whose items it numbers. */
export function decisionSubject(
  decision: ReviewerDecision,
  { chunk, lookup, labels }: Pick<ChunkReview, "chunk" | "lookup" | "labels">,
  judge: string,
): string {
  if (decision.kind !== "overrule") return contentKey(captionsHash(chunk), null);
  const { arm, section } = decision;
  return contentKey(
    captionsHash(chunk),
    section === "criticalEvents" ? labels : [judge, lookup.judgement?.[arm][section]],
  );
}

function overruled(pairs: Pair[], notes: ReviewerNote[], arm: ArmName, section: string): Pair[] {
  let result = pairs;
  for (const note of notes) {
    if (note.kind !== "overrule" || note.arm !== arm || note.section !== section) continue;
    const { truth, candidate, matches } = note;
    result = matches
      ? [...result.filter(([a, b]) => a !== truth && b !== candidate), [truth, candidate]]
      : result.filter(([a, b]) => a !== truth || b !== candidate);
  }
  return result;
}

/** Release 0.1.0 judged a record in JSON as prose, and its scores stand. */
function asJudged(captions: Record<Source, Caption>, lookup: Lookup): Record<Source, Caption> {
  if (!lookup.judgement || lookup.method === null) return captions;
  const { ref, hyp } = lookup.judgement;
  const unreadable = [{ section: "critical_events" as const, line: "sections in JSON, judged as prose" }];
  const read = (caption: Caption, listed: Item[]): Caption =>
    caption.json &&
    caption.form === "structured" &&
    listed.length > 0 &&
    listed.every(({ entityId }) => entityId === undefined)
      ? { ...caption, form: "prose", sections: [], interactions: [], criticalEvents: [], unreadable }
      : caption;
  const gt = read(captions.gt, ref.entities.truth);
  return { gt, ref: read(captions.ref, ref.entities.candidate), hyp: read(captions.hyp, hyp.entities.candidate) };
}

/** The first failure among the chunks that the arm itself wrote for the window. */
function collapseOf(chunk: CaptionChunk, caption: Caption, gt?: Caption, maxTokens = Infinity): Collapse | null {
  for (const part of partsOf(chunk)) {
    const collapse = findCollapse(part.text === chunk.text ? caption : parseCaption(part.text), gt);
    if (collapse || ((part as CapturedChunk).outputTokens ?? 0) >= maxTokens) return collapse ?? "cut off";
  }
  return null;
}

function gtCollapseOf(
  scene: SceneCaptions,
  chunk: CaptionChunk,
  gt: Caption,
  found: ChunkIncidents | null,
): Collapse | null {
  if (scene.task === "answers" && (scene.labels || scene.gtHoldsAnswers)) return found?.truth ? null : "no answer";
  return collapseOf(chunk, gt);
}

export function reviewChunk(material: SceneMaterial, chunk: PairedChunk): ChunkReview {
  const { task } = material.captions;
  const parsed = parseChunk(chunk);
  const lookup = task === "answers" ? { judgement: null, why: null } : material.judgements.find(chunk, () => parsed);
  const captions = asJudged(parsed, lookup);
  const labels = material.captions.labels && labelsIn(material.captions.labels, chunk);
  const notes = material.notes.filter(
    (note) =>
      note.chunk === chunk.id &&
      material.repeat === (note.kind === "overrule" ? note.repeat : 1) &&
      note.appliesTo === decisionSubject(note, { chunk, lookup, labels }, material.judge),
  );
  const found = findChunkIncidents(material.captions, material.finder, chunk, captions, lookup.judgement?.incidents);
  const gt = found ? { ...captions.gt, criticalEvents: found.truth ?? [] } : captions.gt;
  const acrossForms = lookup.judgement?.acrossForms ?? false;

  function compare(arm: ArmName): MatchedCaption {
    const written = captions[arm];
    let judgement = lookup.judgement?.[arm] ?? null;
    if (judgement && notes.length > 0) {
      const { entities, events } = judgement;
      judgement = {
        ...judgement,
        entities: { ...entities, pairs: overruled(entities.pairs, notes, arm, "entities") },
        events: { ...events, pairs: overruled(events.pairs, notes, arm, "events") },
      };
    }
    const pairedEntities = lookup.judgement && lookup.method !== null && judgement ? judgement.entities : null;
    const maxTokens = material.captions[arm].record?.maxTokens ?? Infinity;
    const inRecords = matchCriticalEvents(captions.gt, written);
    const incidents = found?.[arm] ?? matchRecords(material.finder, gt, written, pairedEntities);
    const matched: MatchedCaption = {
      caption: incidents.told === written.criticalEvents ? written : { ...written, criticalEvents: incidents.told },
      collapse: task === "answers" ? (found?.[arm].collapse ?? null) : collapseOf(chunk[arm], written, gt, maxTokens),
      judgement,
      criticalPairs: overruled(incidents.pairs, notes, arm, "criticalEvents"),
      interactionPairs: matchInteractions(gt, written, pairedEntities),
    };
    if (!found) {
      if (gt.criticalEvents.length === 0) return matched;
      const listed = overruled(inRecords, notes, arm, "criticalEvents").filter(
        ([, at]) => at < written.criticalEvents.length,
      );
      return { ...matched, axes: { criticalEventF1: f1OfPairs(listed, gt.criticalEvents, written.criticalEvents) } };
    }
    // The reference's two axes are those of records. Incidents in prose are counted beside them, one by one.
    const scoresFound = task === "captions" && gt.sections.length > 0 && (labels !== null || acrossForms);
    const criticalEventF1 = scoresFound
      ? f1OfPairs(matched.criticalPairs, gt.criticalEvents, found[arm].told)
      : f1OfPairs(inRecords, task === "answers" ? [] : captions.gt.criticalEvents, written.criticalEvents);
    const interactions = acrossForms || task === "answers" ? [] : gt.interactions;
    const interactionF1 = f1OfPairs(matched.interactionPairs, interactions, written.interactions);
    return { ...matched, acrossForms, axes: { criticalEventF1, interactionF1 } };
  }
  return {
    chunk,
    task,
    gt,
    labels,
    lookup,
    notes,
    ref: compare("ref"),
    hyp: compare("hyp"),
    gtCollapse: gtCollapseOf(material.captions, chunk.gt, captions.gt, found),
    misfires: ARMS.filter((arm) => found?.[arm].misfires),
  };
}
