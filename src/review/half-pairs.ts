import { existsSync, rmSync } from "node:fs";
import * as z from "zod";
import type { ArmName } from "../captions/types.ts";
import type { Evidence } from "../capture/setting-status.ts";
import { StoredCapture } from "../capture/stored.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { keepFailedCapture } from "../results/captures.ts";
import type { RunFolder } from "../results/layout.ts";
import type { PairToCapture, Plan } from "./plan.ts";

const StoredEvidence = z.object({
  request: z.record(z.string(), z.unknown()),
  env: z.record(z.string(), z.string()).nullable(),
  capture: StoredCapture,
});

/**
 * First halves that wait for their other arm. A pair that is meant to be back to back is redone whole after an
 * interruption. Under two starts no pair is, so there the halves go to disk and a resume keeps them.
 */
export class HalfPairs {
  private readonly waiting = new Map<PairToCapture, { arm: ArmName; evidence: Evidence }>();

  constructor(
    private readonly run: RunFolder,
    private readonly plan: Plan,
  ) {}

  private file({ scene, repeat }: PairToCapture, arm: ArmName): string {
    return this.run.extraFile(
      `half-${contentKey(this.plan.recipe.arms, scene.name, scene.videoHash, repeat, arm)}.json`,
    );
  }

  isStored(pair: PairToCapture, arm: ArmName): boolean {
    return existsSync(this.file(pair, arm));
  }

  get(pair: PairToCapture, arm: ArmName): Evidence | null {
    if (this.isStored(pair, arm)) return readJson(this.file(pair, arm), StoredEvidence);
    return this.waiting.get(pair)?.evidence ?? null;
  }

  put(pair: PairToCapture, arm: ArmName, evidence: Evidence): void {
    if (this.plan.schedule === "two-starts") writeJson(this.file(pair, arm), evidence);
    else this.waiting.set(pair, { arm, evidence });
  }

  remove(pair: PairToCapture, arm: ArmName): void {
    this.waiting.delete(pair);
    rmSync(this.file(pair, arm), { force: true });
  }

  /** Keeps the captions of halves that will never be scored. */
  setAside(): void {
    for (const [{ scene, repeat }, { arm, evidence }] of this.waiting) {
      keepFailedCapture(this.run.scene(scene.name, repeat), arm, evidence.capture);
    }
    this.waiting.clear();
  }
}
