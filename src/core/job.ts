export type Stage = "gt" | "capture" | "judge" | "table" | "index" | "charxiv";

/** What a job reports while it runs. `--progress json` prints each as one line on stderr. */
export type ProgressEvent =
  | { type: "plan"; plan: Plan }
  | { type: "run"; folder: string }
  | { type: "step"; stage: Stage; message: string; worker?: string; scene?: string; done?: number; total?: number }
  | { type: "scene-done"; stage: Stage; scene: string }
  | { type: "warning"; message: string }
  | { type: "error"; message: string };

/** What a job will do, as plain data. Holds no secrets. */
export interface Plan {
  /** Of all that will be run, read or sent. Consent is given to this, and lapses when it changes. */
  hash: string;
  /** What to ask before starting. Null for a job that starts no server and pays for nothing. */
  question: string | null;
  lines: string[];
  warnings: string[];
  /** Each reason why it needs explicit consent. */
  unsafe: string[];
}

/** Handed to every long job. */
export interface JobContext {
  signal: AbortSignal;
  emit(event: ProgressEvent): void;
  /** Shows the plan and asks, where someone is there to answer. False calls the job off. */
  agree?(plan: Plan, needsConsent: boolean): Promise<boolean>;
}

export function describeStep(step: Extract<ProgressEvent, { type: "step" }>): string {
  const { worker, scene, message, done = 0, total } = step;
  return `${worker ? `[${worker}] ` : ""}${scene ? `${scene}: ` : ""}${message}${total === undefined ? "" : ` (${done}/${total})`}`;
}

/** Runs all at once, and stops the others at the first failure. */
export async function allOrNone(job: JobContext, works: ((job: JobContext) => Promise<void>)[]): Promise<void> {
  const failed = new AbortController();
  const linked = { ...job, signal: AbortSignal.any([job.signal, failed.signal]) };
  await Promise.all(works.map((work) => work(linked).catch((error) => failed.abort(error))));
  failed.signal.throwIfAborted();
}
