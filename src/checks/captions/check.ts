import { statSync } from "node:fs";
import { describeError } from "../../platform/errors.ts";
import { hasGroundTruth, hasPair } from "../../results/captures.ts";
import type { Check } from "../check.ts";
import { judgeScene, recordJudge } from "./judge-run.ts";

/**
 * Judges each pair once it and its GT are there. It stores judgements and no result, because a reviewer's notes and the
 * choice of judge alter the scores whenever the run is opened. A failing judge does not stop the capture.
 */
export const checkCaptions: Check = ({ run, spec, judge, job }) => {
  const judging = new Map<string, { footage: number; done: Promise<void> }>();
  const failures: unknown[] = [];
  let capturing = true;
  const catchUp = async (): Promise<boolean> => {
    await Promise.all([...judging.values()].map(({ done }) => done));
    recordJudge(run, judge);
    return failures.length === 0;
  };
  const settle = async (): Promise<void> => {
    capturing = false;
    await catchUp();
  };
  const onFailure = (error: unknown): void => {
    if (failures.push(error) > 1 || job.signal.aborted || !capturing) return;
    job.emit({ type: "warning", message: `Judging has stopped; the capture goes on. ${describeError(error)}` });
  };
  recordJudge(run, judge);
  return {
    onCaptured() {
      for (const scene of failures.length > 0 ? [] : run.scenes()) {
        // The file grows with every round that adds to the scene.
        const [earlier, footage] = [
          judging.get(scene.ref),
          statSync(scene.footage, { throwIfNoEntry: false })?.size ?? 0,
        ];
        if (earlier?.footage === footage || !hasPair(scene) || !hasGroundTruth(run.scene(scene.name))) continue;
        const start = (): Promise<void> => judgeScene(scene, judge.judge, job, spec).catch(onFailure);
        judging.set(scene.ref, { footage, done: earlier ? earlier.done.then(start) : start() });
      }
    },
    catchUp,
    abandon: settle,
    async finish() {
      await settle();
      if (failures.length > 0) throw failures[0];
      return null;
    },
  };
};
