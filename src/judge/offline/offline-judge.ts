import { inBackground, inForeground } from "../../platform/background.ts";
import type { Judge } from "../judgement.ts";
import type { judgeOffline } from "./judge-task.ts";

/** A second thread loads the lexicon and tagger again, which pays only while this one has servers to feed. */
export function createOfflineJudge(isInForeground = false): Judge {
  const loading = isInForeground ? import("./judge-task.ts") : null;
  return {
    name: "offline",
    version: "3",
    isInBackground: !isInForeground,
    judge: (task, signal) =>
      loading
        ? inForeground(async () => (await loading).judgeOffline(task), signal)
        : inBackground<typeof judgeOffline>("judgeOffline", task, signal),
    usage: () => null,
  };
}
