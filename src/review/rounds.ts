// One group's rounds: what they still lack on disk, and what the next should take.

import type { Task } from "../captions/task.ts";
import { ARMS, type CaptionChunk, type Span } from "../captions/types.ts";
import { armRequest, chunking, type RequestFields } from "../capture/settings.ts";
import type { Group } from "../change/types.ts";
import { sum } from "../platform/arithmetic.ts";
import { UserError } from "../platform/errors.ts";
import { assessRun } from "../report/assess-run.ts";
import { trueIncidents } from "../report/true-incidents.ts";
import { captionFile, readStoredCaptions } from "../results/captures.ts";
import { coveredBy, isEmpty, lackedBy, type Wanted, wantedBy } from "../results/footage.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import type { StoredLabels } from "../results/records.ts";
import { type Addition, FIRST_CHUNKS, NO_DOUBTS, nextRound, type SceneFootage } from "../rounds/next-round.ts";
import { type Cutting, commonStep, seedOf } from "../rounds/segments.ts";
import { isWhole, joinSpans, secondsIn, subtractSpans, WHOLE } from "../rounds/spans.ts";
import type { Doubts } from "../score/doubts.ts";
import type { VideoScene } from "./scenes.ts";
import type { SceneToReview } from "./truth-needs.ts";

/** What both arms capture of one scene in one sitting. */
export interface PairToCapture<Scene = SceneToReview> extends Wanted {
  scene: Scene;
  repeat: number;
}

export interface RoundsSetting {
  group: Group;
  scenes: SceneToReview[];
  repeats: number;
  task: Task | null;
  labels: StoredLabels | null;
  allFootage: boolean;
  /** How many places capture side by side. */
  members?: number;
  reserved?: Reserved;
}

/** By scene, the footage that chose this change among others. It is captured last, if at all. */
export type Reserved = Map<string, Span[]>;

const NOTHING: Wanted = { footage: [], tries: [] };

/** Null while the video's length is unknown. */
export function chunksIn(spans: Span[], { chunks, seconds }: SceneToReview): number | null {
  if (spans.length === 0) return 0;
  return isWhole(spans) || !chunks || !seconds ? chunks : Math.round((chunks * secondsIn(spans, seconds)) / seconds);
}

/** A pair from a release without rounds is of the whole video, though no round names it. */
function takenSoFar(folder: RunFolder | undefined): (scene: string) => Wanted {
  const wanted = wantedBy((folder && readManifest(folder)?.rounds) ?? []);
  return (name) => {
    const { footage, tries } = wanted.get(name) ?? NOTHING;
    return { footage: joinSpans([...footage, ...(folder ? coveredBy(folder.scene(name)) : [])]), tries };
  };
}

function inRepeats<Scene>(
  repeats: number,
  scenes: Scene[],
  wanted: (scene: Scene, repeat: number) => Wanted,
): PairToCapture<Scene>[] {
  return Array.from({ length: repeats }, (_, index) =>
    scenes.map((scene) => ({ scene, repeat: index + 1, ...wanted(scene, index + 1) })),
  )
    .flat()
    .filter((pair) => !isEmpty(pair));
}

/** The pairs of rounds that were planned and not finished, and of repeats that have been added since. */
export function unfinishedPairs<Scene extends VideoScene>(
  folder: RunFolder | undefined,
  scenes: Scene[],
  repeats: number,
): PairToCapture<Scene>[] {
  const taken = takenSoFar(folder);
  return folder
    ? inRepeats(repeats, scenes, ({ name }, repeat) => lackedBy(folder.scene(name, repeat), taken(name)))
    : [];
}

/** Null where the run cannot be scored. What keeps it from that is reported when it ends. */
export async function lookAt(folder: RunFolder): Promise<Awaited<ReturnType<typeof assessRun>> | null> {
  try {
    return await assessRun(folder, { withoutControl: true });
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

async function leavesDoubt(folder: RunFolder): Promise<boolean> {
  const look = await lookAt(folder);
  const doubts = look?.decision.doubts;
  if (!look || !doubts) return false;
  return (
    doubts.inAll ||
    doubts.scenes.length + doubts.retries.length > 0 ||
    look.scenes.some(({ uncaptured }) => uncaptured > 0)
  );
}

/** `needed`: something is known to be missing. `possible`: a look may ask for more. */
export async function captureLeft(
  folder: RunFolder | undefined,
  scenes: VideoScene[],
  { repeats, isFinished, allFootage }: { repeats: number; isFinished: boolean; allFootage: boolean },
): Promise<"needed" | "possible" | null> {
  const taken = takenSoFar(folder);
  const footage = scenes.map(({ name }) => taken(name).footage);
  const isSample = !footage.every(isWhole);
  if (
    !folder ||
    footage.some((spans) => spans.length === 0) ||
    (isSample && allFootage) ||
    unfinishedPairs(folder, scenes, repeats).length > 0
  )
    return "needed";
  const mayGoOn = isFinished ? isSample && (await leavesDoubt(folder)) : readManifest(folder)?.rounds.length;
  return mayGoOn ? "possible" : null;
}

/** Null where offsets in whole seconds cannot give every arm the chunks that a whole file would. */
export function cuttingOf(requests: RequestFields[], seconds: number | null): Cutting | null {
  const arms = requests.map(chunking);
  if (seconds === null || requests.some((request) => request.media_info)) return null;
  const step = arms.reduce<number | null>((common, arm) => common && commonStep(common, arm.step), 1);
  const lengths = arms.map(({ length }) => length);
  return step && lengths.every(Number.isInteger) ? { seconds, step, length: Math.max(...lengths) } : null;
}

export class Rounds {
  /** By scene, the footage that is neither captured nor foreseen. */
  readonly leftOut = new Map<string, Span[]>();
  private readonly known = new Map<string, { incidents: Span[]; seconds: number | null }>();

  constructor(readonly setting: RoundsSetting) {}

  /** Ground truth may still be in the making, and a scene then has no incidents yet. */
  async truthOf(
    scene: SceneToReview,
    folder: RunFolder | undefined,
  ): Promise<{ incidents: Span[]; seconds: number | null }> {
    const known = this.known.get(scene.name);
    if (known) return known;
    const path = folder && !scene.truth && captionFile(folder.scene(scene.name), "gt");
    const gt: CaptionChunk[] = path
      ? readStoredCaptions(folder.scene(scene.name), path).chunks
      : (scene.truth?.capture.chunks ?? []);
    const { task, group, labels } = this.setting;
    const own = labels?.labels.filter((label) => label.scene === scene.name) ?? [];
    const incidents = await trueIncidents({ gt, labels: own, task, incidentKinds: group.config.incidents });
    const truth = { incidents, seconds: scene.seconds ?? gt.at(-1)?.window?.end ?? null };
    if (gt.length > 0) this.known.set(scene.name, truth);
    return truth;
  }

  /** Also for a video whose length only its ground truth has shown. */
  cuttingOf(scene: SceneToReview): Cutting | null {
    const requests = ARMS.map((arm) => armRequest(this.setting.group.arms, arm));
    return cuttingOf(requests, this.known.get(scene.name)?.seconds ?? scene.seconds);
  }

  /**
   * Whether the next round is captured together with these pairs. Rounds without looks only limit what an interruption
   * can lose, which on a pool is less by its size. They are stored as for one worker, so that the same looks follow.
   */
  takesMore(pairs: PairToCapture[]): boolean {
    const { allFootage, members = 1 } = this.setting;
    const chunks = sum(pairs.map(({ footage, scene }) => chunksIn(footage, scene) ?? FIRST_CHUNKS / 2));
    return allFootage && members > 1 && chunks < members * FIRST_CHUNKS;
  }

  /** The round after those stored and those `foreseen`. Empty when there is nothing more to capture. */
  async next(
    folder: RunFolder | undefined,
    scenes: SceneToReview[],
    doubts: Doubts | null,
    foreseen: Addition[][] = [],
  ): Promise<Addition[]> {
    const [taken, ahead] = [takenSoFar(folder), wantedBy(foreseen)];
    const footage: SceneFootage[] = [];
    for (const scene of scenes) {
      const { incidents } = await this.truthOf(scene, folder);
      const both = [taken(scene.name), ahead.get(scene.name) ?? NOTHING];
      footage.push({
        scene: scene.name,
        footage: both.flatMap((one) => one.footage),
        tries: both.flatMap((one) => one.tries),
        cutting: this.cuttingOf(scene),
        reserved: this.setting.reserved?.get(scene.name),
        seed: seedOf(scene.videoHash),
        incidents,
      });
    }
    const rounds = ((folder && readManifest(folder)?.rounds.length) ?? 0) + foreseen.length;
    return nextRound({ scenes: footage, rounds, doubts, allFootage: this.setting.allFootage });
  }

  /** Round by round, the pairs that will be captured whatever the looks show. */
  async foresee(folder: RunFolder | undefined): Promise<PairToCapture[][]> {
    const { scenes, repeats } = this.setting;
    const rounds: Addition[][] = [];
    do rounds.push(await this.next(folder, scenes, NO_DOUBTS, rounds));
    while (this.setting.allFootage && rounds.at(-1)?.length);
    const [taken, ahead] = [takenSoFar(folder), wantedBy(rounds)];
    for (const { name } of scenes)
      this.leftOut.set(name, subtractSpans([WHOLE], [...taken(name).footage, ...(ahead.get(name)?.footage ?? [])]));
    const planned = rounds.map((round) => {
      const wanted = wantedBy([round]);
      return inRepeats(repeats, scenes, ({ name }, repeat) => ({
        ...(wanted.get(name) ?? NOTHING),
        ...(repeat > 1 && { tries: [] }),
      }));
    });
    const sittings: PairToCapture[][] = [];
    for (const pairs of planned) {
      const last = sittings.at(-1);
      if (last && this.takesMore(last)) last.push(...pairs);
      else sittings.push(pairs);
    }
    return [unfinishedPairs(folder, scenes, repeats), ...sittings].filter((pairs) => pairs.length > 0);
  }
}
