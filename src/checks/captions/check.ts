import { describeError } from "../../platform/errors.ts";
import { hasGroundTruth, hasPair } from "../../results/captures.ts";
import type { Check } from "../check.ts";
import { judgeScene, recordJudge } from "./judge-run.ts";

/**
 * Judges each pair once it and its GT are there. It stores judgements and no result, because a reviewer's notes and the
 * choice of judge alter the scores whenever the run is opened. A failing judge does not stop the capture.
 */
export const checkCaptions: Check = ({ run, spec, judge, job }) => {
  const judging = new Map<string, Promise<void>>();
  const failures: unknown[] = [];
  let capturing = true;
  const settle = async (): Promise<void> => {
    capturing = false;
    await Promise.all(judging.values());
    recordJudge(run, judge);
  };
  const onFailure = (error: unknown): void => {
    if (failures.push(error) > 1 || job.signal.aborted || !capturing) return;
    job.emit({ type: "warning", message: `Judging has stopped; the capture goes on. ${describeError(error)}` });
  };
  recordJudge(run, judge);
  return {
    onCaptured() {
      for (const scene of failures.length > 0 ? [] : run.scenes()) {
        if (judging.has(scene.ref) || !hasPair(scene) || !hasGroundTruth(run.scene(scene.name))) continue;
        judging.set(scene.ref, judgeScene(scene, judge.judge, job, spec).catch(onFailure));
      }
    },
    abandon: settle,
    async finish() {
      await settle();
      if (failures.length > 0) throw failures[0];
      return null;
    },
  };
};
