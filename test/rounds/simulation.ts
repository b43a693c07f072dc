// Whole reviews on made-up scores: the product's own rounds, order of turns and verdict, with assumed stage times.
import type { Span } from "../../src/captions/types.ts";
import { turnsFor } from "../../src/capture/schedule.ts";
import { NO_DOUBTS, nextRound, type SceneFootage } from "../../src/rounds/next-round.ts";
import { shows } from "../../src/rounds/segments.ts";
import { isWhole, secondsIn, startsIn } from "../../src/rounds/spans.ts";
import { findBlockingChunks } from "../../src/score/blocking.ts";
import type { TriedIncident } from "../../src/score/incidents.ts";
import { sceneChunks } from "../../src/score/totals.ts";
import { DEFAULT_THRESHOLDS } from "../../src/score/types.ts";
import { type Look, weigh } from "../../src/score/weigh.ts";
import { armWith, simulateScenes } from "../score/simulation.ts";
import { seeded } from "../support/runs.ts";

/** Seconds. */
export const STAGE = { start: 180, chunk: 2.5, judgeCall: 25, callsAtOnce: 32 };
const CHUNK_SECONDS = 10;

export interface World {
  scenes?: number;
  chunks?: number;
  deviation?: number;
  correlation?: number;
  /** The true change in the score, of every scene or of each. */
  shift?: number | number[];
  /** The share of chunks in which HYP falls from 0.75 to 0. */
  lostOutright?: number;
  /** Each incident's chance of being caught, by REF and by HYP. */
  incidents?: [ref: number, hyp: number][];
  /** After an inconclusive end, the reviewer adds scenes one at a time, up to so many. */
  extendBy?: number;
  /** As in `compare`: all footage at once, nothing captured again, and every lost incident accepted. */
  compared?: boolean;
}

export const incidentsAt = (count: number, ref: number, hyp = ref) =>
  Array.from({ length: count }, (): [number, number] => [ref, hyp]);

function makeScenes(world: World, random: () => number) {
  const {
    scenes = 6,
    chunks = 60,
    deviation = 0.1,
    correlation = 0.3,
    shift = 0,
    lostOutright = 0,
    extendBy = 0,
    incidents = [],
  } = world;
  return Array.from({ length: scenes + extendBy }, (_, index) => {
    const own = typeof shift === "number" ? shift : shift[index]!;
    const [scored] = simulateScenes(
      { chunks, correlation, deviation, shift: [own, own, own], sceneLength: chunks },
      random,
    );
    const rates = incidents.filter((_, at) => index < scenes && at % scenes === index);
    return {
      name: `scene-${index}`,
      seed: random(),
      chunks: scored!.map((chunk, id) => ({
        ...chunk,
        window: { start: id * CHUNK_SECONDS, end: (id + 1) * CHUNK_SECONDS },
        ...(random() < lostOutright && { ref: armWith(0.75, 0.75, 0.75), hyp: armWith(0, 0, 0) }),
      })),
      incidents: rates.map(([ref, hyp], at) => {
        const chunk = Math.floor(((at + 0.2 + 0.6 * random()) * chunks) / rates.length);
        const start = chunk * CHUNK_SECONDS + 8 * random();
        const caught = new Map<number, boolean[]>();
        const tryAt = (from: number) =>
          caught.get(from) ?? caught.set(from, [random() < ref, random() < hyp]).get(from)!;
        return { chunk, time: { start, end: start + 1.5 }, tryAt };
      }),
    };
  });
}

type Scene = ReturnType<typeof makeScenes>[number];

function triedIncidents({ name, incidents }: Scene, windows: Span[]): TriedIncident[] {
  return incidents.map(({ chunk, time, tryAt }) => {
    const [ref, hyp] = tryAt(chunk * CHUNK_SECONDS).map((caught) => ({
      caught: +caught,
      windows: +caught,
      windowsLate: 0,
      secondsToAlert: 0,
    }));
    const tries = windows.filter((window) => shows(window, time)).map(({ start }) => tryAt(start));
    const count = (wanted: (caught: boolean[]) => boolean | undefined) => tries.filter(wanted).length;
    const shifted = {
      tries: tries.length,
      ref: count(([a]) => a),
      hyp: count(([, b]) => b),
      both: count(([a, b]) => a && b),
    };
    return { scene: name, chunk, type: "fall", description: "", time, tries: 1, ref: ref!, hyp: hyp!, shifted };
  });
}

export function simulateReview(world: World, random: () => number) {
  const scenes = makeScenes(world, random);
  const taken = scenes.map(
    ({ name, seed, chunks, incidents }): SceneFootage => ({
      ...{ scene: name, seed, footage: [], tries: [], incidents: incidents.map(({ time }) => time) },
      cutting: { seconds: chunks.length * CHUNK_SECONDS, step: CHUNK_SECONDS, length: CHUNK_SECONDS },
    }),
  );
  let [count, rounds, looks, seconds] = [world.scenes ?? 6, 0, 0, 0];
  const lookAt = () => {
    const shown = scenes.slice(0, count);
    const isTaken = (at: number, window: Span) =>
      world.compared || taken[at]!.footage.some((span) => startsIn(span, window));
    const look: Look = {
      scenes: shown.map(({ name, chunks }, at) => ({
        name,
        ...sceneChunks([chunks.filter(({ window }) => isTaken(at, window))]),
      })),
      incidents: shown.flatMap((scene, at) => triedIncidents(scene, taken[at]!.tries)),
      sampled: taken.slice(0, count).flatMap(({ scene, footage }) => (world.compared || isWhole(footage) ? [] : scene)),
      ...{
        look: looks,
        thresholds: DEFAULT_THRESHOLDS,
        task: "captions",
        alarms: [],
        obstacles: [],
        unscored: 0,
        identical: false,
      },
      isAccepted: () => Boolean(world.compared),
    };
    return weigh({ ...look, obstacles: findBlockingChunks(look).obstacles });
  };
  if (world.compared) return { verdict: lookAt().verdict, starts: 0, seconds: 0 };
  for (let look: ReturnType<typeof lookAt> | undefined; ; ) {
    const round = nextRound({
      scenes: taken.slice(0, count),
      rounds,
      doubts: look ? look.doubts : NO_DOUBTS,
      allFootage: false,
    });
    if (round.length === 0 && look?.verdict === "inconclusive" && count < scenes.length) count++;
    else if (round.length === 0) {
      const arms = turnsFor([...Array(rounds).keys()]).map(({ arm }) => arm);
      const starts = arms.filter((arm, at) => arm !== arms[at - 1]).length;
      // Each server warms up on one chunk.
      return { verdict: look!.verdict, starts, seconds: seconds + starts * (STAGE.start + STAGE.chunk) };
    } else {
      for (const { scene, footage, tries } of round) {
        const own = taken.find((other) => other.scene === scene)!;
        own.footage.push(...footage);
        own.tries.push(...tries);
        seconds += 2 * STAGE.chunk * (secondsIn(footage, own.cutting!.seconds) / CHUNK_SECONDS + tries.length);
      }
      const last = round.findLast(({ footage }) => footage.length > 0);
      // Judging keeps up with the second arm, so only the last scene's comes on top.
      if (last)
        seconds +=
          STAGE.judgeCall *
          Math.ceil(secondsIn(last.footage, (world.chunks ?? 60) * CHUNK_SECONDS) / CHUNK_SECONDS / STAGE.callsAtOnce);
      [rounds, looks] = [rounds + 1, looks + Number(Boolean(last))];
      look = lookAt();
    }
  }
}

/** Two starts for each scene, and then judging scene by scene. */
export function referenceSeconds({ scenes = 6, chunks = 60 }: World) {
  return (
    scenes * (2 * STAGE.start + 2 * chunks * STAGE.chunk + Math.ceil(chunks / STAGE.callsAtOnce) * STAGE.judgeCall)
  );
}

export function reviewRates(world: World, trials: number, seed = 1) {
  const random = seeded(seed);
  const reviews = Array.from({ length: trials }, () => simulateReview(world, random));
  const share = (pattern: RegExp) => reviews.filter(({ verdict }) => pattern.test(verdict)).length / trials;
  return {
    pass: share(/unchanged|improved/),
    worse: share(/worse/),
    mostStarts: Math.max(...reviews.map(({ starts }) => starts)),
    speed: referenceSeconds(world) / (reviews.reduce((total, { seconds }) => total + seconds, 0) / trials),
  };
}
