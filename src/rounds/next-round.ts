// Decides what a review captures next. A server start takes minutes and a chunk seconds, so the rounds are few.
import type { Span } from "../captions/types.ts";
import { sum } from "../platform/arithmetic.ts";
import type { Doubts } from "../score/doubts.ts";
import { type Cutting, chunksAround, segmentsOf, shiftedWindows, shows } from "./segments.ts";
import { isWhole, secondsIn, subtractSpans, WHOLE } from "./spans.ts";

export const FIRST_CHUNKS = 120;
const GROWTH = 3;
/** A smaller rest is not worth a round of its own. */
const NEARLY_ALL = 0.75;
/** Enough to tell whether one scene is worse. */
const CHUNKS_FOR_A_SCENE = 60;
const TRIES = { first: 3, again: 8 };
/** Many incidents in their own chunks tell as much as a few in several windows. */
const MOST_FIRST_TRIES = 120;
/** Five server starts. Only footage many times the size of the sample gets more. */
export const USUAL_ROUNDS = 4;
const MOST_GROWTH = 10;

/** What one round adds to one scene: more of its own chunks, and shifted windows on its incidents. */
export interface Addition {
  scene: string;
  footage: Span[];
  tries: Span[];
}

export interface SceneFootage extends Addition {
  /** Null where the scene can only be captured whole. `footage` and `tries` are what earlier rounds took. */
  cutting: Cutting | null;
  /** Between 0 and 1, and fixed by the video. */
  seed: number;
  /** As far as its truth is known yet. */
  incidents: Span[];
  /** Sampled only once all other footage has left the verdict open. */
  reserved?: Span[];
}

export interface Progress {
  scenes: SceneFootage[];
  /** How many there have been. */
  rounds: number;
  /** From a look at all of them. Null once the change is known to be worse. */
  doubts: Doubts | null;
  allFootage: boolean;
}

export const NO_DOUBTS: Doubts = { inAll: false, scenes: [], retries: [] };

function chunksIn(spans: Span[], cutting: Cutting | null): number {
  if (!cutting) return spans.length > 0 ? CHUNKS_FOR_A_SCENE : 0;
  return secondsIn(spans, cutting.seconds) / cutting.step;
}

const allChunks = ({ cutting }: SceneFootage): number => chunksIn([WHOLE], cutting);
const takenChunks = ({ cutting, footage }: SceneFootage): number => chunksIn(footage, cutting);

/** The share of all footage that the sample should have after this round. */
function wantedShare({ scenes, rounds, doubts }: Progress): number {
  const [all, taken] = [sum(scenes.map(allChunks)), sum(scenes.map(takenChunks))];
  if (rounds === USUAL_ROUNDS - 1 && all <= MOST_GROWTH * taken) return 1;
  const share = Math.max(FIRST_CHUNKS, doubts?.inAll ? GROWTH * taken : taken) / all;
  return share >= NEARLY_ALL ? 1 : share;
}

/** Every scene gets at least one segment, and the roundings do not add up over many scenes. */
function sampleOf(scenes: SceneFootage[], shareOf: (scene: SceneFootage) => number): Span[][] {
  let owed = 0;
  return scenes.map((scene) => {
    const share = shareOf(scene);
    if (!scene.cutting || share >= NEARLY_ALL) return share > 0 ? [WHOLE] : [];
    const segments = segmentsOf(scene.cutting, scene.seed);
    const count = share > 0 ? Math.max(1, Math.round(owed + share * segments.length)) : 0;
    owed = Math.max(-0.5, owed + share * segments.length - count);
    return segments.slice(0, count);
  });
}

/** Without looks, the rounds only limit what an interruption can lose, and take whole scenes. */
function nextWholeScenes({ scenes, rounds }: Progress): Span[][] {
  const [all, taken] = [sum(scenes.map(allChunks)), sum(scenes.map(takenChunks))];
  const total = Math.max(FIRST_CHUNKS, GROWTH * taken, all / GROWTH ** (USUAL_ROUNDS - 1 - rounds));
  let room = total >= NEARLY_ALL * all ? Infinity : total - taken;
  return scenes.map((scene) => {
    if (room <= 0 || isWhole(scene.footage)) return [];
    room -= allChunks(scene) - takenChunks(scene);
    return [WHOLE];
  });
}

function nextSample(progress: Progress): Span[][] {
  const { scenes, doubts } = progress;
  const share = wantedShare(progress);
  const isOpen =
    doubts !== null &&
    (doubts.inAll ||
      doubts.retries.length > 0 ||
      scenes.some((scene) => doubts.scenes.includes(scene.scene) && !isWhole(scene.footage)));
  const growsEverywhere = doubts?.inAll || (isOpen && share === 1 && progress.rounds === USUAL_ROUNDS - 1);
  return sampleOf(scenes, (scene) => {
    const closerLook = doubts?.scenes.includes(scene.scene)
      ? Math.max(CHUNKS_FOR_A_SCENE, GROWTH * takenChunks(scene)) / allChunks(scene)
      : 0;
    return Math.max(closerLook, growsEverywhere || scene.footage.length === 0 ? share : 0);
  });
}

function withoutReserved(scenes: SceneFootage[], samples: Span[][]): Span[][] {
  const free = scenes.map(({ reserved = [], footage }, at) => {
    const spans = subtractSpans(samples[at] ?? [], reserved);
    // Every scene takes part.
    return spans.length + footage.length > 0 ? spans : (samples[at] ?? []);
  });
  return scenes.some(({ footage }, at) => subtractSpans(free[at] ?? [], footage).length > 0) ? free : samples;
}

function nextTries(
  { scene, cutting, tries: earlier }: SceneFootage,
  incidents: Span[],
  first: number,
  { retries }: Doubts,
): Span[] {
  const tries = [...earlier];
  const addUpTo = (time: Span, wanted: number): void => {
    const lacking = wanted - tries.filter((window) => shows(window, time)).length;
    const fresh =
      cutting && lacking > 0
        ? shiftedWindows(time, cutting).filter(({ start }) => !tries.some((window) => window.start === start))
        : [];
    tries.push(...fresh.slice(0, lacking));
  };
  for (const time of incidents) addUpTo(time, first);
  for (const { scene: name, time } of retries) {
    if (name === scene && time) addUpTo(time, earlier.filter((window) => shows(window, time)).length + TRIES.again);
  }
  return tries.slice(earlier.length);
}

/** Empty when there is nothing more to capture. */
export function nextRound(progress: Progress): Addition[] {
  const { scenes, rounds, doubts, allFootage } = progress;
  const samples = allFootage ? nextWholeScenes(progress) : withoutReserved(scenes, nextSample(progress));
  const firstTries = Math.min(
    TRIES.first,
    Math.floor(MOST_FIRST_TRIES / sum(scenes.map(({ incidents }) => incidents.length))),
  );
  const round = scenes.map((scene, at) => {
    const { cutting } = scene;
    const sample = samples[at] ?? [];
    const incidents = doubts && sample.length + scene.footage.length > 0 ? scene.incidents : [];
    const around = cutting ? incidents.map((time) => chunksAround(time, cutting)) : [];
    return {
      scene: scene.scene,
      footage: subtractSpans([...sample, ...around], scene.footage),
      tries: nextTries(scene, incidents, firstTries, doubts ?? NO_DOUBTS),
    };
  });
  const isWorthAStart = rounds < USUAL_ROUNDS || round.some(({ footage }) => footage.length > 0);
  return round.filter(({ footage, tries }) => isWorthAStart && footage.length + tries.length > 0);
}
