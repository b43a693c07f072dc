import { inBackground } from "../../platform/background.ts";
import type { Judge } from "../judgement.ts";
import type { judgeOffline } from "./judge-task.ts";

export function createOfflineJudge(): Judge {
  return {
    name: "offline",
    version: "2",
    judge: (task, signal) => inBackground<typeof judgeOffline>("judgeOffline", task, signal),
    usage: () => null,
  };
}
