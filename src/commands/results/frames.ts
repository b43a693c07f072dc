import { counterpart } from "../../report/baseline.ts";
import { compareArms, type RunArm } from "../../report/frame-neutrality.ts";
import { shownGroup } from "../../report/open-run.ts";
import { describeFrameComparison } from "../../report/sentences.ts";
import { findRun, relatedRun } from "../../results/run-folder.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Action } from "../outcome.ts";

export const frames: Action<object> = async (spec) => {
  const { against, arm = "hyp", scenes = [] } = spec;
  const whole = findRun(spec);
  const run = whole.group(await shownGroup(whole, { group: spec.group }));
  const other: RunArm = against
    ? { run: counterpart(relatedRun(whole, against, nameOption("against")), run)[0], arm }
    : { run, arm: "ref" };
  const own: RunArm = { run, arm: against ? arm : "hyp" };
  const neutrality = await compareArms(own, other, scenes);
  const name = (side: RunArm): string =>
    `${side.arm.toUpperCase()} of ${side.run === run && run !== whole ? `${whole.name}, ` : ""}${side.run.name}`;
  const text = (): string =>
    [
      `${name(own)} against ${name(other)}: ${neutrality.result}`,
      ...neutrality.scenes.map((scene) => `- ${scene.name}: ${describeFrameComparison(scene)}`),
    ].join("\n");
  return { value: neutrality, text };
};
