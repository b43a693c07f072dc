import type { JobContext, Plan } from "../core/job.ts";
import type { Spec } from "../spec/options.ts";

/** A command's result, and how a terminal presents it. */
export interface Outcome<Value> {
  /** What `--json` prints and the editor gets. */
  value: Value;
  text(): string;
  /** A file's content, to be printed byte for byte in place of the text. */
  exact?: string;
  /** What is left to do in a terminal, such as setting the exit code. */
  afterPrinting?(): void | Promise<void>;
}

export type Action<Value> = (spec: Spec, job: JobContext) => Promise<Outcome<Value>>;

export function consentLines({ unsafe }: Plan): string[] {
  return unsafe.map((reason) => `Needs consent: ${reason}`);
}

/** Presents what `perform` gave: the result or, under `--plan`, the plan. */
export function resultOrPlan<Result, Value>(
  { plan, result }: { plan: Plan; result?: Result },
  present: (result: Result) => Outcome<Value>,
): Outcome<Value | Plan> {
  if (result !== undefined) return present(result);
  const warnings = plan.warnings.map((warning) => `Warning: ${warning}`);
  return { value: plan, text: () => [...plan.lines, ...warnings, ...consentLines(plan)].join("\n") };
}
