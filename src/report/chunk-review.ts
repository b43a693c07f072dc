import { findCollapse } from "../captions/collapse.ts";
import type { Pair } from "../captions/matching.ts";
import type { PairedChunk, Source } from "../captions/pairing.ts";
import { parseCaption } from "../captions/parse.ts";
import type { ArmName, Caption, Collapse } from "../captions/types.ts";
import type { CapturedChunk } from "../capture/types.ts";
import { contentKey } from "../platform/hash.ts";
import type { Lookup } from "../results/importer.ts";
import { captionsHash, type SceneJudgements } from "../results/judgements.ts";
import type { ReviewerDecision, ReviewerNote } from "../results/records.ts";
import type { SceneCaptions } from "../results/scene-captions.ts";
import { matchCriticalEvents, matchInteractions } from "../score/caption-axes.ts";
import type { MatchedCaption } from "../score/chunk.ts";

/** A scene's stored material, in one repeat and under one judge. */
export interface SceneMaterial {
  name: string;
  repeat: number;
  judge: string;
  captions: SceneCaptions;
  judgements: SceneJudgements;
  notes: ReviewerNote[];
}

/** One chunk with everything decided about it, reviewers' overrules included. */
export interface ChunkReview extends Record<ArmName, MatchedCaption> {
  chunk: PairedChunk;
  gt: Caption;
  gtCollapse: Collapse | null;
  lookup: Lookup;
  /** The reviewers' notes on these very captions and this judgement. */
  notes: ReviewerNote[];
}

export function parseChunk({ gt, ref, hyp, window }: PairedChunk): Record<Source, Caption> {
  const parsedRef = parseCaption(ref.text, window);
  const parsedHyp = hyp.text === ref.text ? parsedRef : parseCaption(hyp.text, window);
  return { gt: parseCaption(gt.text, window), ref: parsedRef, hyp: parsedHyp };
}

/** An empty caption or an error text. As GT, it leaves nothing to compare the arms with. */
export function saysNothingOfTheVideo(collapse: Collapse | null): boolean {
  return collapse === "empty" || collapse === "error text";
}

/** A hash of what a decision rests on: the captions and, for an overrule, the judge's lists whose items it numbers. */
export function decisionSubject(decision: ReviewerDecision, chunk: PairedChunk, judge: string, lookup: Lookup): string {
  const onJudgement = decision.kind === "overrule" && decision.section !== "criticalEvents";
  return contentKey(
    captionsHash(chunk),
    onJudgement ? [judge, lookup.judgement?.[decision.arm][decision.section as "entities" | "events"]] : null,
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

export function reviewChunk(material: SceneMaterial, chunk: PairedChunk): ChunkReview {
  const captions = parseChunk(chunk);
  const { gt } = captions;
  const lookup = material.judgements.find(chunk, () => captions);
  const notes = material.notes.filter(
    (note) =>
      note.chunk === chunk.id &&
      material.repeat === (note.kind === "overrule" ? note.repeat : 1) &&
      note.appliesTo === decisionSubject(note, chunk, material.judge, lookup),
  );

  function compare(arm: ArmName): MatchedCaption {
    const caption = captions[arm];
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
    const hitLimit =
      ((chunk[arm] as CapturedChunk).outputTokens ?? 0) >= (material.captions[arm].record?.maxTokens ?? Infinity);
    return {
      caption,
      collapse: findCollapse(caption, gt) ?? (hitLimit ? "cut off" : null),
      judgement,
      criticalPairs: overruled(matchCriticalEvents(gt, caption), notes, arm, "criticalEvents"),
      interactionPairs: matchInteractions(gt, caption, pairedEntities),
    };
  }
  return { chunk, gt, gtCollapse: findCollapse(gt), lookup, notes, ref: compare("ref"), hyp: compare("hyp") };
}
