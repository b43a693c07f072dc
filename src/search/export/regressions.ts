import { UserError } from "../../platform/errors.ts";
import type { ChunkRow, Report } from "../../report/types.ts";
import { secondsToRange } from "../../video/time-base.ts";
import type { Moment } from "./types.ts";

function scoreLosses({ ref, hyp }: ChunkRow, margin: number): string[] {
  const losses: string[] = [];
  if (ref.combined !== null && hyp.combined !== null && ref.combined - hyp.combined >= margin) {
    losses.push(`combined fell from ${ref.combined.toFixed(2)} to ${hyp.combined.toFixed(2)}`);
  }
  if ((hyp.falseAlarms ?? 0) > (ref.falseAlarms ?? 0)) losses.push("HYP raised a false alarm");
  if (hyp.collapse && !ref.collapse) losses.push(`HYP's caption collapsed (${hyp.collapse})`);
  return losses;
}

/** Chunks where HYP lost the margin or more, missed a critical event, raised a false alarm or collapsed. */
export function regressedMoments(report: Report): Moment[] {
  const missed = new Map<string, Set<string>>();
  for (const { arm, scene, chunk, type } of report.oneArmCriticalEvents) {
    const id = `${scene}#${chunk}`;
    if (arm === "ref")
      missed.set(id, (missed.get(id) ?? new Set<string>()).add(`HYP missed a critical event (${type})`));
  }
  return report.scenes.flatMap(({ name: scene, video, perChunk }) =>
    perChunk.flatMap((row) => {
      const id = `${scene}#${row.id}`;
      const causes = [...(missed.get(id) ?? []), ...scoreLosses(row, report.thresholds.margin)];
      if (causes.length === 0) return [];
      if (!row.window) {
        throw new UserError(
          `Chunk ${row.id} of ${scene} has no times.`,
          "Export from captions that carry their times.",
        );
      }
      const text = `Chunk ${row.id}: ${causes.join("; ")}.`;
      return [{ id, scene, video, ...secondsToRange(row.window), text, exact: true }];
    }),
  );
}
