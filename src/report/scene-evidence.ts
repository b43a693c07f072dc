import { existsSync } from "node:fs";
import { partsOf } from "../captions/pairing.ts";
import type { ArmName, CaptionChunk } from "../captions/types.ts";
import { armFrames, UNKNOWN_FRAMES } from "../frames/arm-frames.ts";
import { readServerLog } from "../frames/server-log.ts";
import type { ArmFrames, ChunkFrames } from "../frames/types.ts";
import { sum } from "../platform/arithmetic.ts";
import type { StoredCaptions } from "../results/captures.ts";
import type { SceneFolder } from "../results/layout.ts";

/** The time and frames of one arm's capture of a scene. */
export interface ArmEvidence {
  seconds: number | null;
  frames: ArmFrames;
  logFile: string | null;
  loggedChunks: number;
}

/** `useLog` is false when the log belongs to another capture than these captions. */
export async function readEvidence(
  scene: SceneFolder,
  arm: ArmName,
  { chunks, record }: StoredCaptions,
  useLog = true,
): Promise<ArmEvidence> {
  const logFile = useLog && existsSync(scene.log(arm)) ? scene.log(arm) : null;
  const log = logFile === null ? null : await readServerLog(logFile, chunks);
  return {
    seconds: record?.seconds ?? log?.seconds ?? null,
    frames: armFrames(chunks, log, record?.sampling === "uniform"),
    logFile,
    loggedChunks: log?.chunks ?? 0,
  };
}

/** The frames of all the chunks that an arm wrote for a window. */
export function framesOf({ frames }: ArmEvidence, chunk: CaptionChunk): ChunkFrames {
  if (!chunk.parts) return frames.byChunk.get(chunk.id) ?? UNKNOWN_FRAMES;
  const parts = partsOf(chunk).map(({ id }) => frames.byChunk.get(id) ?? UNKNOWN_FRAMES);
  const [first = UNKNOWN_FRAMES] = parts;
  if (parts.length === 1) return first;
  const joined = (field: "count" | "times" | "timeLines"): number[] | null =>
    parts.every((part) => part[field] !== null) ? parts.flatMap((part) => part[field] ?? []) : null;
  const counts = joined("count");
  return { ...first, count: counts && sum(counts), times: joined("times"), timeLines: joined("timeLines") };
}
