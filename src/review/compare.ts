import { basename, dirname, resolve } from "node:path";
import { readCaptionFile } from "../captions/file.ts";
import { pairChunks, type Source } from "../captions/pairing.ts";
import { withChecks } from "../checks/checks.ts";
import type { JobContext } from "../core/job.ts";
import { inRun } from "../core/lifecycle.ts";
import type { Judge } from "../judge/judgement.ts";
import { UserError } from "../platform/errors.ts";
import type { Report } from "../report/types.ts";
import { importedCapture, saveGroundTruth, savePair } from "../results/captures.ts";
import { checkName, type RunFolder } from "../results/layout.ts";
import { createRun, type RunChoice } from "../results/run-folder.ts";
import { refuseEmptyFiles } from "../results/scene-captions.ts";
import { writeTables } from "./table.ts";

export interface CompareOptions extends Record<Source, string>, RunChoice {
  scene?: string | undefined;
  context?: string | undefined;
  video?: string | undefined;
  queries?: string | undefined;
  margin?: number | undefined;
}

/** Judges and scores three caption files as a new run of one scene, so that it opens like any other. */
export async function compareFiles(
  options: CompareOptions,
  chosen: { judge: Judge; fallback: boolean },
  job: JobContext,
): Promise<Report> {
  const files = {
    gt: readCaptionFile(options.gt),
    ref: readCaptionFile(options.ref),
    hyp: readCaptionFile(options.hyp),
  };
  refuseEmptyFiles((["gt", "ref", "hyp"] as const).map((source) => ({ path: options[source], chunks: files[source] })));
  const { chunks, gaps } = pairChunks(files);
  if (chunks.length === 0 && gaps.every(({ chunk }) => chunk === undefined)) {
    throw new UserError("The three files have no chunk in common.", "Give captions of the same footage.");
  }
  const name = checkName(options.scene ?? (basename(dirname(resolve(options.gt))) || "captions"), "scene");

  const video = options.video ? resolve(options.video) : null;
  const scenes = [{ name, video, videoHash: null, context: options.context ?? "" }];
  const manifest = { kind: "compare" as const, scenes, ...(options.margin && { margin: options.margin }) };
  async function work(run: RunFolder): Promise<Report> {
    job.emit({ type: "run", folder: run.path });
    const context = { run, config: { queries: [] }, spec: { queries: options.queries }, judge: chosen, job };
    await withChecks([context], async () => {
      saveGroundTruth(run.scene(name), importedCapture(files.gt));
      savePair(run.scene(name), { ref: importedCapture(files.ref), hyp: importedCapture(files.hyp) });
    });
    return writeTables(run);
  }
  return inRun({ claimRun: () => createRun(options, "compare"), manifest, work }, job);
}
