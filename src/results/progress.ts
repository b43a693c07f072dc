import { hasPair } from "./captures.ts";
import { isEmpty, lackedBy, wantedBy } from "./footage.ts";
import type { RunFolder } from "./layout.ts";
import { readManifest } from "./manifest.ts";
import { groupsOf } from "./run-folder.ts";

/** How many of the planned scenes are captured in every group and repeat. Nothing is scored to find that. */
export function progressOf(run: RunFolder): { done: number; of: number } {
  const [planned, lacking] = [new Set<string>(), new Set<string>()];
  for (const group of groupsOf(run)) {
    const { scenes = [], rounds = [], repeats = 1 } = readManifest(group) ?? {};
    const wanted = wantedBy(rounds);
    for (const { name } of scenes) {
      planned.add(name);
      const parts = wanted.get(name);
      for (let repeat = 1; repeat <= repeats; repeat++) {
        const scene = group.scene(name, repeat);
        if (!hasPair(scene) || (parts && !isEmpty(lackedBy(scene, parts)))) lacking.add(name);
      }
    }
  }
  return { done: planned.size - lacking.size, of: planned.size };
}
