// Which of a review's losses the trials look for. The review chooses what is asked, and supplies none of the evidence.
import { mean } from "../platform/arithmetic.ts";
import type { Assessment } from "../report/assess-run.ts";
import type { SceneResult } from "../report/scene-result.ts";
import { startsIn } from "../rounds/spans.ts";
import { allTries, catchesFewer, lostIncidents } from "../score/incidents.ts";
import { estimateMean } from "../score/interval.ts";
import { type CutScene, type Piece, piecesOf } from "../trials/sample.ts";
import {
  type ChunkMeasure,
  chunkSymptom,
  faultMeasure,
  figureMeasure,
  incidentSymptom,
  matchMeasure,
  type Symptom,
} from "../trials/symptoms.ts";

const CHUNKS = 48;
const WINDOWS = 18;
/** In standard errors. */
const BEYOND_CHANCE = 2.5;
const SCORE = figureMeasure("score");
const RARE_FAULTS = [faultMeasure("falseAlarms", "false alarms"), faultMeasure("collapsed", "collapsed captions")];
const OTHER_MEASURES = [
  ...(["entityF1", "eventF1"] as const).map(figureMeasure),
  ...(["entities", "events"] as const).map(matchMeasure),
  faultMeasure("inventedInteractions", "invented interactions"),
  faultMeasure("missedInteractions", "missed interactions"),
  faultMeasure("contradictions", "contradictions"),
];

/** How much was lost, and how many standard errors that is. */
function lossIn(scenes: SceneResult[], measure: ChunkMeasure): { loss: number; strength: number } {
  const { mean = 0, standardError = 0 } = estimateMean(scenes.flatMap((scene) => measure.of(scene).changes)) ?? {};
  return { loss: -mean, strength: mean < 0 ? -mean / standardError : 0 };
}

/** The score everywhere or, where a few scenes hold its loss, in those. */
function ofScore({ scenes, decision, report }: Assessment, pieces: Piece[]): Symptom[] {
  const { margin, noiseFloor } = report.thresholds;
  const sized = (loss: number): { size: number; chunks: number } => ({
    size: Math.max(0.8 * margin, Math.min(loss / 2, 1.5 * margin)),
    chunks: CHUNKS,
  });
  const all = lossIn(scenes, SCORE);
  const lossWhere = (isWorse: boolean): ReturnType<typeof lossIn> =>
    lossIn(
      scenes.filter(({ name }) => decision.worseScenes.includes(name) === isWorse),
      SCORE,
    );
  const inWorse = lossWhere(true).loss;
  if (inWorse > 2 * Math.max(0, all.loss) && lossWhere(false).strength < BEYOND_CHANCE) {
    const name = `score in ${decision.worseScenes.join(", ")}`;
    const measure = { ...SCORE, name, describe: (change: number) => SCORE.describe(change).replace(SCORE.name, name) };
    return [
      chunkSymptom(
        measure,
        pieces.filter(({ scene }) => decision.worseScenes.includes(scene)),
        sized(inWorse),
      ),
    ];
  }
  return all.strength >= BEYOND_CHANCE && all.loss >= noiseFloor ? [chunkSymptom(SCORE, pieces, sized(all.loss))] : [];
}

function ofOtherMeasure({ scenes }: Assessment, pieces: Piece[]): Symptom[] {
  return OTHER_MEASURES.map((measure) => ({ measure, ...lossIn(scenes, measure) }))
    .filter(({ strength }) => strength >= BEYOND_CHANCE)
    .sort((a, b) => b.strength - a.strength)
    .slice(0, 1)
    .map(({ measure, loss }) => chunkSymptom(measure, pieces, { size: loss / 2, chunks: CHUNKS }));
}

/** A sample could miss a rare fault, so the pieces that showed it come first. */
function ofRareFaults({ scenes }: Assessment, pieces: Piece[], leastStrength: number): Symptom[] {
  return RARE_FAULTS.flatMap((measure) => {
    const { loss, strength } = lossIn(scenes, measure);
    if (strength <= leastStrength) return [];
    const faulty = new Map(
      scenes.map((scene) => {
        const { chunks, changes } = measure.of(scene);
        return [scene.name, chunks.filter((_, at) => Number(changes[at]) < 0)];
      }),
    );
    const showed = ({ scene, span }: Piece): number =>
      Number(faulty.get(scene)?.some(({ window }) => startsIn(span, window)) ?? false);
    return chunkSymptom(
      measure,
      pieces.toSorted((a, b) => showed(b) - showed(a)),
      { size: 0.8 * loss, chunks: CHUNKS },
    );
  });
}

function ofIncidents({ report }: Assessment, scenes: CutScene[]): Symptom[] {
  const lost = lostIncidents(report.incidents);
  const incidents = lost.flatMap(({ scene: name, time }) => {
    const scene = scenes.find((one) => one.name === name);
    return scene && time ? { scene, time } : [];
  });
  // They were picked for looking lost, so less of the loss will come back.
  const size = Math.max(0.2, 0.6 * mean(lost.map(allTries).map(({ tries, ref, hyp }) => (ref - hyp) / tries)));
  return incidents.length > 0 ? [incidentSymptom(incidents, { size, windows: WINDOWS })] : [];
}

/**
 * `tested` decide guilt, and are empty where the review shows no loss. `reported` gives each cause its figure: the score
 * on an even sample of all footage or, for answers, the first of the others.
 */
export function symptomsOf(
  review: Assessment,
  scenes: CutScene[],
): { tested: Symptom[]; reported: Symptom | undefined } {
  const pieces = piecesOf(scenes);
  const score = ofScore(review, pieces);
  const sure = [
    ...score,
    ...(catchesFewer("hyp", review.report.incidents, 0.05) ? ofIncidents(review, scenes) : []),
    ...ofRareFaults(review, pieces, BEYOND_CHANCE),
    ...(score.length === 0 ? ofOtherMeasure(review, pieces) : []),
  ];
  const tested = sure.length > 0 ? sure : [...ofIncidents(review, scenes), ...ofRareFaults(review, pieces, 0)];
  const everywhere =
    tested.find(({ name }) => name === SCORE.name) ?? chunkSymptom(SCORE, pieces, { size: 1, chunks: CHUNKS / 2 });
  return { tested, reported: review.report.total.answers ? tested[0] : everywhere };
}
