import { slowCalls } from "../models/waiting.ts";
import { keepHeapSmall } from "../platform/heap.ts";
import type { CommandName } from "../spec/commands.ts";
import type { Action } from "./outcome.ts";

/** What each command does, for the terminal and the editor alike. Each loads only the libraries that it uses. */
const ACTIONS = {
  run: async () => (await import("./capture/review.ts")).run,
  explain: async () => (await import("./trials/explain.ts")).explain,
  tune: async () => (await import("./trials/tune.ts")).tune,
  gt: async () => (await import("./capture/review.ts")).gt,
  capture: async () => (await import("./capture/review.ts")).capture,
  index: async () => (await import("./capture/index-video.ts")).index,
  judge: async () => (await import("./results/judging.ts")).judge,
  table: async () => (await import("./results/table.ts")).table,
  compare: async () => (await import("./results/judging.ts")).compare,
  frames: async () => (await import("./results/frames.ts")).frames,
  accept: async () => (await import("./results/decisions.ts")).accept,
  overrule: async () => (await import("./results/decisions.ts")).overrule,
  show: async () => (await import("./results/show-chunk.ts")).show,
  export: async () => (await import("./results/export.ts")).exportRun,
  find: async () => (await import("./search/find.ts")).find,
  cuts: async () => (await import("./search/cuts.ts")).cuts,
  "charxiv run": async () => (await import("./charxiv/run.ts")).run,
  "charxiv grade": async () => (await import("./charxiv/stored.ts")).grade,
  "charxiv report": async () => (await import("./charxiv/stored.ts")).report,
  demo: async () => (await import("./setup/demo.ts")).demo,
  init: async () => (await import("./setup/init.ts")).init,
  doctor: async () => (await import("./setup/doctor.ts")).doctor,
};

export type ResultOf<Name extends CommandName> =
  Awaited<ReturnType<(typeof ACTIONS)[Name]>> extends Action<infer Value> ? Value : never;

export async function loadAction(name: CommandName): Promise<Action<unknown>> {
  const action: Action<unknown> = await ACTIONS[name]();
  // `table` only scores, and scoring does this once it is needed.
  if (name !== "table") keepHeapSmall();
  return (spec, job) => {
    const warn = (message: string): void => job.emit({ type: "warning", message });
    slowCalls.on("notice", warn);
    return action(spec, job).finally(() => slowCalls.off("notice", warn));
  };
}
