// The thread for work that only computes. Its callers reach it through `inBackground`.
import { parentPort } from "node:worker_threads";
import { judgeOffline } from "./judge/offline/judge-task.ts";
import { connect } from "./platform/rpc.ts";
import { checkRunSearch } from "./search/check-run.ts";

connect(
  { judgeOffline, checkRunSearch },
  { post: (message) => parentPort?.postMessage(message), on: (receive) => parentPort?.on("message", receive) },
);
