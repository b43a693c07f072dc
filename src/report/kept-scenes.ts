import { LRUCache } from "lru-cache";
import type { PairedChunk } from "../captions/pairing.ts";
import type { SceneMaterial } from "./chunk-review.ts";
import type { RepeatResult } from "./repeat-result.ts";

const MOST_CHUNKS = 2000;

interface Read {
  material: SceneMaterial;
  byId: Map<number, PairedChunk>;
}

type Evidence = RepeatResult["evidence"];

/** The captions of an open run. Those of the scenes last used stay in memory, and the others are read again. */
export class KeptScenes {
  private readonly all = new Map<string, { evidence: Evidence; reread(): SceneMaterial }>();
  private readonly recent = new LRUCache<string, Read>({
    maxSize: MOST_CHUNKS,
    // A scene of any size stays, if alone.
    sizeCalculation: ({ byId }) => Math.max(1, Math.min(MOST_CHUNKS, byId.size)),
  });

  private remember(key: string, material: SceneMaterial): Read {
    const read = { material, byId: new Map(material.captions.pairing.chunks.map((chunk) => [chunk.id, chunk])) };
    this.recent.set(key, read);
    return read;
  }

  add(key: string, material: SceneMaterial, evidence: Evidence, reread: () => SceneMaterial): void {
    this.all.set(key, { evidence, reread });
    this.remember(key, material);
  }

  has(key: string): boolean {
    return this.all.has(key);
  }

  get(key: string): (Read & { evidence: Evidence }) | undefined {
    const known = this.all.get(key);
    return known && { ...(this.recent.get(key) ?? this.remember(key, known.reread())), evidence: known.evidence };
  }
}
