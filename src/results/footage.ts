// Which parts of a scene's video its pair of captures covers, and the shifted windows that were captured beside them.
import { existsSync, rmSync } from "node:fs";
import * as z from "zod";
import type { ArmName, Span } from "../captions/types.ts";
import { StoredCapture, StoredChunk } from "../capture/stored.ts";
import type { Capture } from "../capture/types.ts";
import { sum } from "../platform/arithmetic.ts";
import { readJson, readLossyText, writeJson } from "../platform/files.ts";
import { isWhole, joinSpans, startsIn, subtractSpans, WHOLE } from "../rounds/spans.ts";
import { captionFile, hasPair, readStoredCaptions, writePair } from "./captures.ts";
import type { SceneFolder } from "./layout.ts";
import { type Manifest, StoredSpan } from "./manifest-schema.ts";

const Sitting = StoredCapture.pick({ seconds: true, origin: true });
/** What both arms captured in one sitting. A pair without this file is of the whole video. */
const Parts = z.array(z.object({ spans: z.array(StoredSpan), ref: Sitting, hyp: Sitting }));

const Try = z.object({ window: StoredSpan, ref: z.array(StoredChunk), hyp: z.array(StoredChunk) });
export type Try = z.infer<typeof Try>;

function readParts(scene: SceneFolder): z.infer<typeof Parts> | null {
  return existsSync(scene.footage) ? readJson(scene.footage, Parts) : null;
}

/** Both arms' seconds in each sitting. Empty where the pair was captured whole. */
export function sittingSeconds(scene: SceneFolder): (Record<ArmName, number> & { flight?: string })[] {
  return (readParts(scene) ?? []).flatMap(({ ref: { seconds: ref, origin }, hyp: { seconds: hyp } }) =>
    ref === null || hyp === null ? [] : { ref, hyp, flight: origin?.flight },
  );
}

/** Empty while the scene has no pair. */
export function coveredBy(scene: SceneFolder): Span[] {
  if (!hasPair(scene)) return [];
  return joinSpans(readParts(scene)?.flatMap(({ spans }) => spans) ?? [WHOLE]);
}

export function chunksWithin<Chunk extends { window: Span | null }>(spans: Span[], chunks: Chunk[]): Chunk[] {
  return chunks.filter(({ window }) => spans.some((span) => startsIn(span, window)));
}

/** What earlier rounds captured with this arm, without anything that an interrupted save left. */
export function earlierCapture(scene: SceneFolder, arm: ArmName): Capture | null {
  const path = hasPair(scene) && captionFile(scene, arm);
  const { chunks = [], record = null } = path ? readStoredCaptions(scene, path) : {};
  if (!record) return null;
  const seconds = readParts(scene)?.map((part) => part[arm].seconds) ?? [null];
  return {
    ...record,
    chunks: chunksWithin(coveredBy(scene), chunks),
    seconds: seconds.includes(null) ? null : sum(seconds.map(Number)),
    log: existsSync(scene.log(arm)) ? readLossyText(scene.log(arm)) : null,
  };
}

/** `joined` holds the earlier footage and what was `added`. Only the last file that is written makes it count. */
export function addFootage(
  scene: SceneFolder,
  added: ({ spans: Span[] } & Record<ArmName, Capture>)[],
  joined: Record<ArmName, Capture>,
): void {
  const sitting = ({ seconds, origin }: Capture): z.infer<typeof Sitting> => ({ seconds, origin });
  const parts = added.map(({ spans, ref, hyp }) => ({ spans, ref: sitting(ref), hyp: sitting(hyp) }));
  if (hasPair(scene)) {
    writePair(scene, joined);
    writeJson(scene.footage, [...(readParts(scene) ?? []), ...parts]);
    return;
  }
  const [only] = parts.length === 1 ? parts : [];
  if (only && isWhole(only.spans) && !only.ref.origin?.flight) rmSync(scene.footage, { force: true });
  else writeJson(scene.footage, parts);
  writePair(scene, joined);
}

export function readTries(scene: SceneFolder): Try[] {
  return existsSync(scene.tries) ? readJson(scene.tries, z.array(Try)) : [];
}

export function addTries(scene: SceneFolder, tries: Try[]): void {
  writeJson(scene.tries, [...readTries(scene), ...tries]);
}

export interface Wanted {
  footage: Span[];
  tries: Span[];
}

/** By scene, all that these rounds ask for. */
export function wantedBy(rounds: Manifest["rounds"]): Map<string, Wanted> {
  const wanted = new Map<string, Wanted>();
  for (const { scene, footage, tries } of rounds.flat()) {
    const before = wanted.get(scene) ?? { footage: [], tries: [] };
    wanted.set(scene, { footage: joinSpans([...before.footage, ...footage]), tries: [...before.tries, ...tries] });
  }
  return wanted;
}

/** Every repeat covers the same footage. Only the first has tries. */
export function lackedBy(scene: SceneFolder, { footage, tries }: Wanted): Wanted {
  const open = scene.repeat === 1 ? tries : [];
  const taken = new Set(open.length > 0 ? readTries(scene).map(({ window }) => window.start) : []);
  return { footage: subtractSpans(footage, coveredBy(scene)), tries: open.filter(({ start }) => !taken.has(start)) };
}

export function isEmpty({ footage, tries }: Wanted): boolean {
  return footage.length + tries.length === 0;
}
