import { UserError } from "../platform/errors.ts";
import { onCommonWindows } from "./common-windows.ts";
import { formatSpan } from "./times.ts";
import { ARMS, type ArmName, type CaptionChunk, type Span } from "./types.ts";

export type Source = ArmName | "gt";

/** The three captions of one stretch of video, under GT's chunk id. */
export interface PairedChunk extends Record<Source, CaptionChunk> {
  id: number;
  window: Span | null;
}

export interface Pairing {
  /** In time order. */
  chunks: PairedChunk[];
  /** Why some footage is in one file and not usable from all three. */
  gaps: { chunk?: number; message: string }[];
  /** Arms that lack chunks which GT or the other arm has. */
  unfinished: ArmName[];
}

/** The chunks that an arm itself wrote for a window. */
export function partsOf(chunk: CaptionChunk): CaptionChunk[] {
  return chunk.parts ?? [chunk];
}

/** Files round their times differently, and the last chunk ends wherever the video does. */
function tolerance({ start, end }: Span): number {
  return Math.min(0.5, Math.max(0.02, (end - start) / 20));
}

function compareWindows(a: CaptionChunk, b: CaptionChunk): number {
  if (!a.window || !b.window) return a.id - b.id;
  const slack = tolerance(a.window);
  const [starts, ends] = [a.window.start - b.window.start, a.window.end - b.window.end];
  if (Math.abs(starts) > slack) return starts;
  return Math.abs(ends) > slack ? ends : 0;
}

type Order = (a: CaptionChunk, b: CaptionChunk) => number;

/** Sorted, with each stretch of video once. One written twice with different text is `doubled`. */
function distinct(chunks: CaptionChunk[], order: Order): { chunks: CaptionChunk[]; doubled: Set<CaptionChunk> } {
  const kept: CaptionChunk[] = [];
  const doubled = new Set<CaptionChunk>();
  for (const chunk of chunks.toSorted(order)) {
    const previous = kept.at(-1);
    if (!previous || order(previous, chunk) !== 0) kept.push(chunk);
    else if (previous.text !== chunk.text) doubled.add(previous);
  }
  return { chunks: kept, doubled };
}

function align(truth: CaptionChunk[], arm: CaptionChunk[], order: Order): Map<CaptionChunk, CaptionChunk> {
  const partners = new Map<CaptionChunk, CaptionChunk>();
  let next = 0;
  for (const chunk of truth) {
    while (next < arm.length && order(chunk, arm[next] as CaptionChunk) > 0) next++;
    const candidate = arm[next];
    if (candidate && order(chunk, candidate) === 0) {
      partners.set(chunk, candidate);
      next++;
    }
  }
  return partners;
}

/** Leftovers on both sides that overlap or share an id were cut differently, rather than lost. */
function refuseOtherWindows(arm: ArmName, unmatchedTruth: CaptionChunk[], strays: CaptionChunk[]): void {
  const byId = new Map(strays.map((chunk) => [chunk.id, chunk]));
  let next = 0;
  for (const { id, window } of unmatchedTruth) {
    if (!window) continue;
    const slack = tolerance(window);
    while ((strays[next]?.window?.end ?? Infinity) <= window.start + slack) next++;
    const overlapping = (strays[next]?.window?.start ?? Infinity) < window.end - slack ? strays[next] : byId.get(id);
    if (!overlapping?.window) continue;
    throw new UserError(
      `The chunk windows differ: GT has ${formatSpan(window)} where ${arm.toUpperCase()} has ${formatSpan(overlapping.window)}, so the captions describe different footage.`,
      "Capture all three from the same start, with chunk lengths that have a common multiple of up to two minutes.",
    );
  }
}

export function listIds(ids: number[]): string {
  const shown = 8;
  return ids.length > shown ? `${ids.slice(0, shown).join(", ")} and ${ids.length - shown} more` : ids.join(", ");
}

/** Pairs chunks by their time window, or by id where a file has no times. Chunks of different lengths are joined. */
export function pairChunks(files: Record<Source, CaptionChunk[]>): Pairing {
  const timed = Object.values(files).every((chunks) => chunks.every(({ window }) => window));
  const order: Order = timed ? compareWindows : (a, b) => a.id - b.id;
  const read = { gt: distinct(files.gt, order), ref: distinct(files.ref, order), hyp: distinct(files.hyp, order) };
  const sources = [read.gt, read.ref, read.hyp];
  const joined = timed ? onCommonWindows(sources.map(({ chunks }) => chunks)) : null;
  for (const [at, source] of sources.entries()) {
    source.chunks = joined?.[at] ?? source.chunks;
    for (const chunk of joined?.[at] ?? [])
      if (chunk.parts?.some((part) => source.doubled.has(part))) source.doubled.add(chunk);
  }
  const truth = read.gt.chunks;
  const partners = { ref: align(truth, read.ref.chunks, order), hyp: align(truth, read.hyp.chunks, order) };
  const pairing: Pairing = { chunks: [], gaps: [], unfinished: [] };

  for (const arm of ARMS) {
    const paired = new Set(partners[arm].values());
    const missing = truth.filter((chunk) => !partners[arm].has(chunk));
    const strays = read[arm].chunks.filter((chunk) => !paired.has(chunk));
    refuseOtherWindows(arm, missing, strays);
    const name = arm.toUpperCase();
    if (missing.length > 0) {
      const ids = listIds(missing.map(({ id }) => id));
      pairing.gaps.push({
        message: `${name} is incomplete: it has ${paired.size} of ${truth.length} chunks (missing: ${ids}).`,
      });
    }
    if (strays.length > 0) {
      pairing.gaps.push({ message: `GT lacks chunks that ${name} has (${listIds(strays.map(({ id }) => id))}).` });
    }
    const other = read[arm === "ref" ? "hyp" : "ref"].chunks;
    if (missing.length > 0 || read[arm].chunks.length < other.length) pairing.unfinished.push(arm);
  }

  const idsAreUnique = new Set(truth.map(({ id }) => id)).size === truth.length;
  for (const [index, gt] of truth.entries()) {
    const [ref, hyp] = [partners.ref.get(gt), partners.hyp.get(gt)];
    if (!ref || !hyp) continue;
    const chunk = { id: idsAreUnique ? gt.id : index, window: gt.window ?? ref.window ?? hyp.window, gt, ref, hyp };
    const doubled = (["gt", "ref", "hyp"] as const).find((source) => read[source].doubled.has(chunk[source]));
    if (doubled) {
      const message = `${doubled.toUpperCase()} holds a duplicate of chunk ${chunk.id} with different text. The intended one cannot be known, so the chunk is left out.`;
      pairing.gaps.push({ chunk: chunk.id, message });
    } else pairing.chunks.push(chunk);
  }
  if (!timed) refuseKnownMismatch(pairing.chunks);
  return pairing;
}

/** Pairing by id, because one file has no times, must not hide that the other two disagree. */
function refuseKnownMismatch(chunks: PairedChunk[]): void {
  for (const chunk of chunks) {
    const known = { ...chunk.gt, window: chunk.window };
    for (const arm of ARMS) {
      if (chunk[arm].window && compareWindows(known, chunk[arm]) !== 0) refuseOtherWindows(arm, [known], [chunk[arm]]);
    }
  }
}
