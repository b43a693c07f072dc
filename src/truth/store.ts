import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { StoredCapture } from "../capture/stored.ts";
import type { Capture } from "../capture/types.ts";
import type { Watch } from "../capture/watch.ts";
import { UserError } from "../platform/errors.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { withLock } from "../platform/lock.ts";
import { listFolder } from "../results/layout.ts";
import { DEFAULT_FRAMES } from "../spec/defaults.ts";
import { requestKey, type TruthRequest } from "./request.ts";

const LOCK_POLL_MS = 250;

const StoredTruth = z.object({
  simulated: z.boolean(),
  /** How many frames a chunk were asked for. */
  frames: z.int().optional(),
  capture: StoredCapture,
});
export type StoredTruth = z.infer<typeof StoredTruth>;

/** The ground truth of one video under one request: a file for each model and frame count. */
export class TruthStore {
  private readonly folder: string;

  constructor(
    videoHash: string,
    request: TruthRequest,
    /** For what is made. */
    private readonly frames = DEFAULT_FRAMES,
  ) {
    this.folder = storePath("ground-truth", contentKey(videoHash, requestKey(request)));
  }

  private file(model: string, extension = "json"): string {
    return join(this.folder, `${contentKey(model, this.frames)}.${extension}`);
  }

  private files(): string[] {
    return listFolder(this.folder).flatMap((file) => (file.endsWith(".json") ? join(this.folder, file) : []));
  }

  /** Where a video in progress keeps its chunks. */
  journal(model: string): string {
    return this.file(model, "partial");
  }

  /** Every model's, the newest first. */
  readAll(): StoredTruth[] {
    const paths = this.files().sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    return paths.map((path) => readJson(path, StoredTruth));
  }

  discardSimulated(): void {
    for (const path of this.files()) if (readJson(path, StoredTruth).simulated) rmSync(path);
  }

  /**
   * Stores what `caption` gives, which keeps its chunks at the path `journal` until then. Where another review has
   * made the same since the time `neededSince`, or is making it now, that is taken instead.
   */
  async make(
    { model, simulated, neededSince }: { model: string; simulated: boolean; neededSince: number },
    watch: Watch,
    caption: (journal: string) => Promise<Capture>,
  ): Promise<StoredTruth> {
    const [path, journal, lock] = [this.file(model), this.journal(model), this.file(model, "lock")];
    const busy = new UserError("The same ground truth is being made already.", "Waiting for it.");
    const makeOnce = async (): Promise<StoredTruth> => {
      if (existsSync(path) && statSync(path).mtimeMs >= neededSince) return readJson(path, StoredTruth);
      const truth = { simulated, frames: this.frames, capture: await caption(journal) };
      writeJson(path, truth);
      rmSync(journal, { force: true });
      for (const warning of truth.capture.warnings) watch.warn(`GT: ${warning}`);
      return truth;
    };
    for (let first = true; ; first = false) {
      try {
        return await withLock(lock, () => busy, makeOnce);
      } catch (error) {
        if (error !== busy) throw error;
        if (first) watch.say(busy.message);
        await sleep(LOCK_POLL_MS, null, { signal: watch.signal });
      }
    }
  }
}
