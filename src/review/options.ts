import type { Target } from "../capture/target.ts";
import type { JudgeChoice } from "../judge/choose.ts";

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

interface GroundTruthOptions {
  gtSrc?: string;
  gtUrl?: string;
  gtModel?: string;
  gtEndpoint?: string;
  refreshGt?: boolean;
}

export interface ReviewOptions extends ArmOptions, GroundTruthOptions, Partial<JudgeChoice> {
  /** `gt` and `capture` stop after that stage. */
  stage?: "gt" | "capture" | "review";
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
