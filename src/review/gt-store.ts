import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { chunking, type RequestFields } from "../capture/settings.ts";
import { StoredCapture } from "../capture/stored.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { listFolder } from "../results/layout.ts";

const StoredTruth = z.object({ simulated: z.boolean(), capture: StoredCapture });
export type StoredTruth = z.infer<typeof StoredTruth>;

/** All that decides what GT a request gives, apart from the video and the model. */
export function requestKey(request: RequestFields): string {
  return contentKey(chunking(request), request.prompt);
}

/** The ground truth of one video under one request: a file for each model that has made it. */
export class TruthShelf {
  private readonly folder: string;

  constructor(videoHash: string, request: RequestFields) {
    this.folder = storePath("ground-truth", contentKey(videoHash, requestKey(request)));
  }

  private file(model: string, extension = "json"): string {
    return join(this.folder, `${contentKey(model)}.${extension}`);
  }

  /** Where a capture in progress keeps its chunks. */
  journal(model: string): string {
    return this.file(model, "partial");
  }

  read(model: string): StoredTruth | null {
    return existsSync(this.file(model)) ? readJson(this.file(model), StoredTruth) : null;
  }

  private files(): string[] {
    return listFolder(this.folder).flatMap((file) => (file.endsWith(".json") ? join(this.folder, file) : []));
  }

  discardSimulated(): void {
    for (const path of this.files()) if (readJson(path, StoredTruth).simulated) rmSync(path);
  }

  readNewest(): StoredTruth | null {
    const [newest] = this.files().sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    return newest ? readJson(newest, StoredTruth) : null;
  }

  write(model: string, truth: StoredTruth): void {
    writeJson(this.file(model), truth);
  }
}
