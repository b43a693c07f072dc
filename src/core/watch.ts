import { DEFAULT_TIMEOUTS, type Watch } from "../capture/watch.ts";
import type { Spec } from "../spec/options.ts";
import type { JobContext, Stage } from "./job.ts";

export function watchFor(job: JobContext, stage: Stage, spec: Spec, scene?: string): Watch {
  return {
    signal: job.signal,
    timeouts: {
      start: spec.startTimeout ?? DEFAULT_TIMEOUTS.start,
      stall: spec.stallTimeout ?? DEFAULT_TIMEOUTS.stall,
    },
    say: (message) => job.emit({ type: "step", stage, scene, message }),
    warn: (message) => job.emit({ type: "warning", message: scene ? `${scene}: ${message}` : message }),
  };
}

/** Reports a video's chunks as they arrive. */
export function chunkCounter(
  job: JobContext,
  stage: Stage,
  scene: { name: string; chunks: number | null },
  message: string,
): (chunk: unknown, done: number) => void {
  return (_chunk, done) => {
    const step = { type: "step", stage, scene: scene.name, message } as const;
    if (scene.chunks !== null) job.emit({ ...step, done, total: Math.max(done, scene.chunks) });
    else if (done === 1) job.emit(step);
    else if (done % 50 === 0) job.emit({ ...step, message: `${message}, ${done} chunks so far` });
  };
}
