// Where no damage to REF's captions could show, because REF has nothing right to lose. Needs no call to a judge.
import { parseCaption } from "../../captions/parse.ts";
import { mean, sum } from "../../platform/arithmetic.ts";
import { detach } from "../../platform/detach.ts";
import type { RunFolder } from "../../results/layout.ts";
import { readSceneCaptions } from "../../results/scene-captions.ts";
import { type ArmScore, f1, type ScoredChunk } from "../../score/chunk.ts";
import type { Counts } from "../../score/types.ts";
import { counted, listNames } from "../../score/wording.ts";
import type { SceneResult } from "../scene-result.ts";
import { type Extent, fitsItsOwnChunks, MOST_CHUNKS } from "./same-footage.ts";

/** Smaller scenes are looked at together, since one may match nothing by chance. */
const CHUNKS_OF_A_SCENE = 8;
/** With fewer of a kind in GT, REF may miss them all by chance. */
const FEWEST = { items: 10, incidents: 5 };
/** The F1 that captions of other footage can reach. A record's few words match more often than prose does. */
const BY_CHANCE = { prose: 0.15, record: 0.35 };
/** Of each kind in a record. */
const LEAST_RECALL = 0.05;
const MOST_NAMED = 5;
const KINDS = ["entities", "events"] as const;
const CHECK_THE_JUDGE = 'If it does, try another judge with "caption-review judge".';

export interface ControlContext {
  run: RunFolder;
  hypVer: string | undefined;
  margin: number;
}

export function matchedItems({ entities, events }: ArmScore): number {
  return entities.tp + events.tp;
}

function totalOf(chunks: ScoredChunk[], kind: (typeof KINDS)[number]): Counts {
  const part = (key: keyof Counts): number => Math.round(sum(chunks.map(({ ref }) => ref[kind][key])));
  return { tp: part("tp"), fp: part("fp"), fn: part("fn") };
}

/** `5 of the ground truth's 40 entities and 0 of its 61 events` */
export function describeMatches(scenes: SceneResult[]): string {
  const chunks = scenes.flatMap(({ scored }) => scored);
  const [entities, events] = [totalOf(chunks, "entities"), totalOf(chunks, "events")];
  return `${entities.tp} of the ground truth's ${entities.tp + entities.fn} entities and ${events.tp} of its ${events.tp + events.fn} events`;
}

/** Why losing these scenes' items would not show, and what to do. Null if it would. */
function whyBlind(scenes: SceneResult[], extent: Extent, { run, hypVer, margin }: ControlContext): string | null {
  const chunks = scenes.flatMap(({ scored }) => scored);
  const kinds = KINDS.map((kind) => totalOf(chunks, kind)).filter(({ tp, fn }) => tp + fn > 0);
  const shares = kinds.map(f1);
  if (shares.every((share) => share >= Math.max(BY_CHANCE.record, 2 * margin))) return null;

  // Sampled scene by scene, so that a large run's captions are not held together.
  const step = Math.ceil(chunks.length / MOST_CHUNKS);
  let seen = 0;
  const texts = scenes.flatMap(({ name, results: [first] }) =>
    readSceneCaptions(run.scene(name, first?.repeat), hypVer)
      .pairing.chunks.filter(() => seen++ % step === 0)
      .map(({ gt, ref }) => detach({ gt: gt.text, ref: ref.text })),
  );
  const [{ gt = "", ref = "" } = {}] = texts.slice(texts.length / 2);
  const areRecords = [gt, ref].every((text) => parseCaption(text).sections.length > 0);
  const lacksKind = kinds.some(({ tp, fn }) => tp + fn >= FEWEST.items && tp < LEAST_RECALL * (tp + fn));
  const isCutOff = 2 * sum(chunks.map((chunk) => Number(chunk.ref.collapse === "cut off"))) > chunks.length;
  // Losing all of them costs two thirds of this in the score.
  if (mean(shares) < 1.5 * margin || (areRecords && (lacksKind || isCutOff))) {
    const nextStep = isCutOff
      ? "Most of them are cut off: raise max_tokens in both configs."
      : `Check that the ground truth describes this footage. ${CHECK_THE_JUDGE}`;
    return `so a loss could not show. ${nextStep}`;
  }
  const mayBeChance = areRecords
    ? kinds.some((counts) => counts.tp + counts.fn >= FEWEST.items && f1(counts) < BY_CHANCE.record)
    : mean(shares) < BY_CHANCE.prose;
  return mayBeChance && !fitsItsOwnChunks(texts, extent)
    ? `and fit their own chunk no better than any other. Check that the ground truth describes this footage. ${CHECK_THE_JUDGE}`
    : null;
}

function itemSpots(scenes: SceneResult[], context: ControlContext): string[] {
  const chunks = scenes.flatMap(({ scored }) => scored);
  if (chunks.every(({ ref }) => KINDS.every((kind) => ref[kind].tp + ref[kind].fn === 0))) {
    return [
      'The judge found no entity or event in the ground truth, so nothing could be lost. Add footage in which something happens, or try another judge with "caption-review judge".',
    ];
  }
  const whole = whyBlind(scenes, "whole", context);
  if (whole) return [`The old captions match only ${describeMatches(scenes)}, ${whole}`];
  const small = scenes.filter(({ scored }) => scored.length < CHUNKS_OF_A_SCENE);
  const parts = [small, ...scenes.flatMap((scene) => (small.includes(scene) ? [] : [[scene]]))];
  return parts.flatMap((part) => {
    const why = part.length > 0 && part.length < scenes.length && whyBlind(part, "part", context);
    const names = part.map(({ name }) => name);
    return why
      ? `In ${listNames(names, MOST_NAMED)}, the old captions match only ${describeMatches(part)}, ${why}`
      : [];
  });
}

function incidentSpots(scenes: SceneResult[]): string[] {
  const incidents = scenes.flatMap((scene) => scene.incidents);
  if (incidents.length === 0 || incidents.some(({ ref }) => ref.caught > 0)) return [];
  const cause = `The old config caught none of ${counted(incidents.length, "incident")}, so removing one would not show as a loss.`;
  const areCutOff = scenes.every(({ incidents, observed }) =>
    incidents.every(({ chunk }) => observed.find(({ id }) => id === chunk)?.ref.collapse === "cut off"),
  );
  if (areCutOff) return [`${cause} Its captions of them are cut off: raise max_tokens in both configs.`];
  return incidents.length < FEWEST.incidents ? [] : [`${cause} Check that the truth is of this footage.`];
}

/** Of scenes that have captions and judgements. */
export function findBlindSpots(all: SceneResult[], context: ControlContext): string[] {
  const scenes = all.filter(({ scored, fromTables }) => scored.length > 0 && !fromTables);
  if (scenes.length === 0) return [];
  const spots = itemSpots(scenes, context);
  return spots.length > 0 ? spots : incidentSpots(scenes);
}
