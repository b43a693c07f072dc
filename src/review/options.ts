import type { Target } from "../capture/target.ts";
import type { JudgeChoice } from "../judge/choose.ts";
import type { TruthOptions } from "../truth/types.ts";

/** Which change to read, and where its servers run. */
export interface ArmOptions {
  cwd?: string;
  base?: string;
  set?: string[];
  preset?: "frame-selection";
  profile?: string;
  config?: string;
  modelPath?: string;
  sfc?: string;
  /** A kind of target, or one to use as it is, as the demo and the tests hand in. */
  target?: "container" | "compose" | Target;
  rtviContainer?: string;
  vssRepoDir?: string;
  keepDeployed?: boolean;
  refUrl?: string;
  hypUrl?: string;
  /** Seconds. */
  startTimeout?: number;
  stallTimeout?: number;
  allowUnsafe?: boolean;
}

export interface ReviewOptions extends ArmOptions, TruthOptions, Partial<JudgeChoice> {
  /** `gt` and `capture` stop after that stage. */
  stage?: "gt" | "capture" | "review";
  /** The plan is only shown, so what would stop the review from starting is a warning. */
  plan?: boolean;
  gtSrc?: string;
  scenes?: string[];
  dedupDir?: string;
  desc?: string;
  resultsRoot?: string;
  /** The run to go on with, by name or path. */
  resume?: string;
  repeats?: number;
  schedule?: "alternating" | "two-starts";
  noiseFloor?: boolean;
  baseline?: string;
  hypVer?: string;
  queries?: string;
}
