export type Stage = "gt" | "capture" | "judge" | "table" | "index" | "charxiv";

/** What a job reports while it runs. `--progress json` prints each as one line on stderr. */
export type ProgressEvent =
  | { type: "run"; folder: string }
  | { type: "step"; stage: Stage; message: string; scene?: string; done?: number; total?: number }
  | { type: "scene-done"; stage: Stage; scene: string }
  | { type: "warning"; message: string }
  | { type: "error"; message: string };

/** Handed to every long job. */
export interface JobContext {
  signal: AbortSignal;
  emit(event: ProgressEvent): void;
}
