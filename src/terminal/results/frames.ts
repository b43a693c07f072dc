import type { ArmName } from "../../captions/types.ts";
import { compareArms, type RunArm } from "../../report/frame-neutrality.ts";
import { describeFrameComparison } from "../../report/sentences.ts";
import { findRun, relatedRun } from "../../results/run-folder.ts";
import { printResult } from "../job.ts";
import type { Action, RunOptions } from "../options.ts";

export const frames: Action<RunOptions & { against?: string; arm: ArmName }> = async (scenes, options) => {
  const { against, arm } = options;
  const run = findRun(options);
  const other: RunArm = against ? { run: relatedRun(run, against, "--against"), arm } : { run, arm: "ref" };
  const own: RunArm = { run, arm: against ? arm : "hyp" };
  const neutrality = await compareArms(own, other, scenes);
  const name = (side: RunArm): string => `${side.arm.toUpperCase()} of ${side.run.name}`;
  printResult(options, neutrality, () =>
    [
      `${name(own)} against ${name(other)}: ${neutrality.result}`,
      ...neutrality.scenes.map((scene) => `- ${scene.name}: ${describeFrameComparison(scene)}`),
    ].join("\n"),
  );
};
