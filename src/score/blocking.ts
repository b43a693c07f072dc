import type { Task } from "../captions/task.ts";
import { sum } from "../platform/arithmetic.ts";
import { FAULTS, type Fault } from "./chunk.ts";
import { lostIncidents, type TriedIncident } from "./incidents.ts";
import type { SceneChunks } from "./totals.ts";
import type { BlockingChunk } from "./types.ts";
import { counted } from "./wording.ts";

/** Equal arms list different interactions all the time, so only a test can tell an excess of them. */
type BlockingFault = Exclude<Fault, "inventedInteractions">;
const BLOCKING_FAULTS = FAULTS.filter((fault) => fault !== "inventedInteractions");

const CAUSES: Record<BlockingFault, { chunk: string; run: (excess: number) => string }> = {
  missedCritical: {
    chunk: "HYP missed a critical event that REF caught",
    run: (excess) => `HYP lost ${counted(excess, "more critical event")} than it gained`,
  },
  falseAlarms: {
    chunk: "HYP raised a false alarm",
    run: (excess) => `HYP raised ${counted(excess, "more false alarm")} than REF`,
  },
  collapsed: {
    chunk: "HYP's caption collapsed",
    run: (excess) => `HYP has ${counted(excess, "more collapsed caption")} than REF`,
  },
  unreadable: {
    chunk: "Part of a caption could not be read",
    run: (excess) => `In ${counted(excess, "chunk")}, a loss could hide in what could not be read of HYP or GT`,
  },
};

const UNANSWERED = {
  chunk: "HYP's reply holds no answer",
  run: (excess: number) => `HYP left ${counted(excess, "more window")} without an answer than REF`,
};

const ROUNDING = 1e-9;

/** How far REF's own total moves between repeats. */
function refSpread(scenes: SceneChunks[], fault: Fault): number {
  const repeats = Math.min(...scenes.map((scene) => scene.repeats.length));
  const totals = Array.from({ length: repeats }, (_, repeat) =>
    sum(scenes.flatMap((scene) => scene.repeats[repeat]?.map(({ ref }) => ref[fault]) ?? [])),
  );
  return Math.max(...totals) - Math.min(...totals);
}

/** Faults are too rare for statistics to rule out, so any excess in HYP stops a pass until someone has looked. */
export function findBlockingChunks(
  allScenes: (SceneChunks & { name: string })[],
  isAccepted: (scene: string, chunk: number) => boolean,
  { incidents, task }: { incidents?: TriedIncident[] | undefined; task?: Task } = {},
): { chunks: BlockingChunk[]; obstacles: string[] } {
  const scenes = allScenes.filter(({ observed }) => observed.length > 0);
  const found: ReturnType<typeof findBlockingChunks> = { chunks: [], obstacles: [] };
  if (scenes.length === 0) return found;
  const causes = task === "answers" ? { ...CAUSES, collapsed: UNANSWERED } : CAUSES;
  const lost = lostIncidents(incidents ?? []).map(({ scene, chunk }) => ({
    scene,
    chunk,
    accepted: isAccepted(scene, chunk),
  }));
  for (const one of new Map(lost.map((place) => [`${place.chunk} ${place.scene}`, place])).values())
    found.chunks.push({ ...one, cause: "HYP missed an incident that REF caught" });
  const stillLost = lost.filter(({ accepted }) => !accepted).length;
  if (stillLost > 0)
    found.obstacles.push(
      `HYP lost ${counted(stillLost, "incident")} that REF caught. Look at each, and accept its chunk or dismiss the incident.`,
    );
  for (const fault of BLOCKING_FAULTS.filter((name) => !incidents || name !== "missedCritical")) {
    const changes = scenes.flatMap(({ name, observed }) =>
      observed
        .filter(({ ref, hyp }) => hyp[fault] !== ref[fault])
        .map(({ id, ref, hyp }) => ({ scene: name, chunk: id, excess: hyp[fault] - ref[fault] })),
    );
    const allowance = refSpread(scenes, fault) + ROUNDING;
    let open = sum(changes.map(({ excess }) => excess));
    if (open <= allowance) continue;
    for (const { scene, chunk, excess } of changes) {
      if (excess < 0) continue;
      const accepted = isAccepted(scene, chunk);
      if (accepted) open -= excess;
      found.chunks.push({ scene, chunk, cause: causes[fault].chunk, accepted });
    }
    if (open > allowance) {
      found.obstacles.push(
        `${causes[fault].run(open)}. Look at those chunks and accept them, or add repeats to see whether REF varies as much.`,
      );
    }
  }
  return found;
}
