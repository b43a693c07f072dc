import { sum } from "../platform/arithmetic.ts";
import { FAULTS, type Fault } from "./chunk.ts";
import type { SceneChunks } from "./totals.ts";
import type { BlockingChunk } from "./types.ts";
import { counted } from "./wording.ts";

const CAUSES: Record<Fault, { chunk: string; run: (excess: number) => string }> = {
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
): { chunks: BlockingChunk[]; obstacles: string[] } {
  const scenes = allScenes.filter(({ observed }) => observed.length > 0);
  const found: ReturnType<typeof findBlockingChunks> = { chunks: [], obstacles: [] };
  if (scenes.length === 0) return found;
  for (const fault of FAULTS) {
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
      found.chunks.push({ scene, chunk, cause: CAUSES[fault].chunk, accepted });
    }
    if (open > allowance) {
      found.obstacles.push(
        `${CAUSES[fault].run(open)}. Look at those chunks and accept them, or add repeats to see whether REF varies as much.`,
      );
    }
  }
  return found;
}
