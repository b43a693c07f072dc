import type { ArmName } from "../captions/types.ts";
import { compareFrames, frameTotals } from "../frames/arm-frames.ts";
import type { FrameComparison } from "../frames/types.ts";
import { mean, sum } from "../platform/arithmetic.ts";
import { summariseAnswers } from "../score/answers.ts";
import { meanOfDefined, type ScoredChunk } from "../score/chunk.ts";
import { type Estimate, shownInterval } from "../score/interval.ts";
import { estimateDelta, perFigure, sampleCount, sceneAxes, scoreOf, weightedAxes } from "../score/totals.ts";
import type { Figure } from "../score/types.ts";
import type { RepeatResult } from "./repeat-result.ts";
import { asksForAnswers, type SceneResult } from "./scene-result.ts";
import type { Arm, Chunk, Scene, Summary } from "./types.ts";

export function difference(hyp: number | null, ref: number | null): number | null {
  return hyp === null || ref === null ? null : hyp - ref;
}

/** Averaged over the repeats in which both arms were timed; null when there is none. */
function pairSeconds({ results }: SceneResult): Record<ArmName, number> | null {
  const timed = results.flatMap(({ seconds: { ref, hyp } }) => (ref !== null && hyp !== null ? { ref, hyp } : []));
  return timed.length === 0 ? null : { ref: mean(timed.map(({ ref }) => ref)), hyp: mean(timed.map(({ hyp }) => hyp)) };
}

export function isTimed(scene: SceneResult): boolean {
  return pairSeconds(scene) !== null;
}

function weight({ scored, storedSummary, results }: SceneResult): number {
  return storedSummary
    ? results[0]?.evidence.hyp.loggedChunks || results[0]?.evidence.ref.loggedChunks || 1
    : scored.length;
}

function recalls(scenes: SceneResult[], arm: ArmName): Pick<Arm, "entityRecall" | "eventRecall"> {
  const [found, missed] = [
    { entities: 0, events: 0 },
    { entities: 0, events: 0 },
  ];
  for (const { scored } of scenes) {
    for (const { ref, hyp } of scored) {
      const { entities, events } = arm === "ref" ? ref : hyp;
      found.entities += entities.tp;
      missed.entities += entities.fn;
      found.events += events.tp;
      missed.events += events.fn;
    }
  }
  const share = (items: "entities" | "events"): number | null =>
    found[items] + missed[items] > 0 ? found[items] / (found[items] + missed[items]) : null;
  return { entityRecall: share("entities"), eventRecall: share("events") };
}

function armSummary(scenes: SceneResult[], arm: ArmName): Arm {
  const axes = scenes.map((scene) => ({
    weight: weight(scene),
    axes: scene.storedSummary ? { ...scene.storedSummary[arm], score: null } : sceneAxes(scene.scored, arm),
  }));
  const seconds = scenes
    .filter((scene) => scene.observed.length > 0 || scene.storedSummary)
    .flatMap((scene) => pairSeconds(scene)?.[arm] ?? []);
  const faults = (fault: "falseAlarms" | "collapsed"): number | null =>
    scenes.some(({ fromTables }) => fromTables)
      ? null
      : sum(scenes.map(({ observed }) => sum(observed.map((chunk) => chunk[arm][fault]))));
  return {
    ...(axes.length === 1 && axes[0] ? axes[0].axes : weightedAxes(axes)),
    seconds: seconds.length > 0 ? sum(seconds) : null,
    falseAlarms: faults("falseAlarms"),
    collapsed: faults("collapsed"),
    ...recalls(scenes, arm),
    frames: frameTotals(scenes.flatMap(({ results }) => results[0]?.evidence[arm].frames.counts ?? [])),
  };
}

/** Answers need no judgement. */
function shownChunks(scene: SceneResult): ScoredChunk[] {
  return asksForAnswers(scene) ? scene.observed : scene.scored;
}

export function summarise(scenes: SceneResult[], estimates: Record<Figure, Estimate | null>): Summary {
  const [ref, hyp] = [armSummary(scenes, "ref"), armSummary(scenes, "hyp")];
  // An interval from some of the scenes would not belong to a delta over all of them.
  const hasAllChunks = scenes.every(({ storedSummary }) => !storedSummary);
  const samples = perFigure((figure) => sum(scenes.map(({ scored }) => sampleCount(scored, figure))));
  return {
    chunks: sum(scenes.map((scene) => shownChunks(scene).length)),
    answers: scenes.some(asksForAnswers)
      ? summariseAnswers(
          scenes.flatMap(({ observed }) => observed),
          scenes.flatMap(({ incidents }) => incidents),
        )
      : null,
    ref,
    hyp,
    delta: perFigure((figure) => difference(hyp[figure], ref[figure])),
    interval: perFigure((figure) => (hasAllChunks ? shownInterval(estimates[figure], samples[figure]) : null)),
    samples,
    timeSaved: ref.seconds && hyp.seconds !== null ? 1 - hyp.seconds / ref.seconds : null,
  };
}

function chunkOf(chunk: ScoredChunk, arm: ArmName, { results: [first], fromTables }: SceneResult): Chunk {
  const [score, frames, alert] = [chunk[arm], first?.frames.get(chunk.id)?.[arm], first?.alerts.get(chunk.id)?.[arm]];
  const seen = { count: frames?.count ?? null, times: frames?.times ?? null };
  return {
    score: scoreOf(score, chunk),
    combined: score.combined,
    composite: score.composite,
    entityF1: score.entityF1,
    eventF1: score.eventF1,
    criticalEventF1: score.criticalEventF1,
    interactionF1: score.interactionF1,
    entities: score.entities,
    events: score.events,
    frames: frames?.timesFrom === "inferred" ? { ...seen, inferred: true } : seen,
    falseAlarms: fromTables ? null : score.falseAlarms,
    collapse: score.collapse,
    ...(alert && { alert }),
  };
}

/** Chunks of different lengths share their ids, but not their footage. */
function compareArmFrames(result: RepeatResult | undefined): FrameComparison {
  if (!result || result.isJoined) return { result: result ? "different" : "unknown", differingChunks: [] };
  return compareFrames(result.evidence.ref.frames, result.evidence.hyp.frames);
}

/** Frames and their traceback are those of the first repeat. */
export function describeScene(scene: SceneResult, extra: Pick<Scene, "worse" | "video" | "sample">): Scene {
  const [first] = scene.results;
  const summary = summarise(
    [scene],
    perFigure((figure) => estimateDelta([scene], figure)),
  );
  const alone = (arm: ArmName): Arm => ({
    ...summary[arm],
    seconds: summary[arm].seconds ?? meanOfDefined(scene.results.map(({ seconds }) => seconds[arm])),
  });
  return {
    name: scene.name,
    ...summary,
    ref: alone("ref"),
    hyp: alone("hyp"),
    ...extra,
    lostEvents: first?.lostEvents ?? { total: 0, traced: 0, betweenFrames: 0 },
    frameComparison: compareArmFrames(first),
    perChunk: shownChunks(scene).map((chunk) => ({
      id: chunk.id,
      window: chunk.window,
      ref: chunkOf(chunk, "ref", scene),
      hyp: chunkOf(chunk, "hyp", scene),
    })),
  };
}
