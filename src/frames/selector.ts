import type { CaptionChunk, Span } from "../captions/types.ts";
import type { ChunkFrames } from "./types.ts";

/** One round of picks by one decoder. A chunk that overflows the selector's cache has several. */
interface Batch {
  firstFrameIn: number | null;
  motionLevel: string | null;
  count: { value: number; line: number; endOfChunk: boolean } | null;
  picks: { time: number; line: number }[];
}

const PTS = /PTS=(\d+):(\d\d):(\d\d(?:\.\d+)?)/;
const DECODER = /(?:\b\d{1,10}(?:.\[\d*m)? {1,20})?\b0x[\da-f]+/;
const ELEMENT = /<([^<>]{1,100})>/;
const COUNT = /(EOS )?(?:OF-only ->|algorithm selected =) (\d+)/;
const LEVEL = /MOTION .*?level=([A-Z_]+)/;
/** Far above the decoders of any machine; keeps a log of stray lines from filling memory. */
const MOST_OPEN_BATCHES = 1024;
const MOST_PICKS = 10_000;

function readPts(line: string): number | null {
  const [, hours, minutes, seconds] = PTS.exec(line) ?? [];
  return seconds === undefined
    ? null
    : Math.round((Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1e6) / 1e6;
}

/** Process, thread and element: each decoder's pipeline may use the same element name. */
function decoderOf(line: string): string {
  return `${DECODER.exec(line)?.[0]} ${ELEMENT.exec(line)?.[1]}`;
}

/**
 * Follows the frame selector's lines. They have no chunk id and interleave across decoders, so they are grouped by
 * decoder and given to the chunk whose window holds their PTS. A later decode of a chunk replaces an earlier one.
 */
export class SelectorTrace {
  private readonly windows: (Span & { id: number })[];
  private readonly open = new Map<string, Batch>();
  private readonly byChunk = new Map<number, Batch[]>();
  private counts: number[] = [];

  constructor(private readonly chunks: Pick<CaptionChunk, "id" | "window">[]) {
    this.windows = chunks
      .flatMap(({ id, window }) => (window ? { id, ...window } : []))
      .sort((a, b) => a.start - b.start);
  }

  /** Forgets what came before, such as the warm-up. */
  reset(): void {
    this.open.clear();
    this.byChunk.clear();
    this.counts = [];
  }

  read(line: string, number: number): void {
    if (line.includes("OUT [")) {
      const time = readPts(line);
      const { picks } = this.batchOf(line, () => false);
      if (time !== null && picks.length < MOST_PICKS) picks.push({ time, line: number });
    } else if (line.includes("first-frame-in")) {
      this.batchOf(line, () => true).firstFrameIn = readPts(line);
    } else if (line.includes("MOTION ")) {
      const batch = this.batchOf(line, ({ count, picks }) => count !== null || picks.length > 0);
      batch.motionLevel = LEVEL.exec(line)?.[1] ?? null;
    } else if (line.includes("residency first-in")) {
      this.close(decoderOf(line));
    } else {
      const [, endOfChunk, value] = COUNT.exec(line) ?? [];
      if (value === undefined) return;
      const batch = this.batchOf(line, ({ count, picks }) => count !== null || picks.length > 0);
      batch.count = { value: Number(value), line: number, endOfChunk: Boolean(endOfChunk) };
      if (endOfChunk && this.counts.push(Number(value)) > 2 * this.chunks.length) this.counts = this.lastCounts();
    }
  }

  /** The frames of each chunk whose picks were logged, and the last `EOS OF-only` counts, whose chunks are unknown. */
  finish(): { frames: Map<number, ChunkFrames>; counts: number[] } {
    for (const key of [...this.open.keys()]) this.close(key);
    const frames = new Map([...this.byChunk].map(([id, batches]) => [id, joinBatches(batches)]));
    return { frames, counts: this.lastCounts() };
  }

  private lastCounts(): number[] {
    return this.counts.slice(Math.max(0, this.counts.length - this.chunks.length));
  }

  private batchOf(line: string, startsAnother: (open: Batch) => boolean): Batch {
    const key = decoderOf(line);
    const current = this.open.get(key);
    if (current && !startsAnother(current)) return current;
    this.close(key);
    if (this.open.size >= MOST_OPEN_BATCHES) this.close(this.open.keys().next().value ?? key);
    const batch: Batch = { firstFrameIn: null, motionLevel: null, count: null, picks: [] };
    this.open.set(key, batch);
    return batch;
  }

  private close(key: string): void {
    const batch = this.open.get(key);
    this.open.delete(key);
    if (!batch || (batch.picks.length === 0 && batch.count?.value !== 0)) return;
    const id = this.chunkOf(batch);
    if (id === undefined) return;
    const earlier = this.byChunk.get(id) ?? [];
    const from = batch.firstFrameIn ?? batch.picks[0]?.time ?? Infinity;
    const last = earlier.at(-1);
    // A decoder that failed halfway is only noticed at the end of the log, after its retry.
    if (last && lastLine(last) > lastLine(batch)) return;
    const isRetry = last?.count?.endOfChunk || (last?.picks.at(-1)?.time ?? -1) >= from;
    this.byChunk.set(id, isRetry ? [batch] : [...earlier, batch]);
  }

  /** Where windows overlap, the first frame that the decoder got tells which one it was working on. */
  private chunkOf({ picks, firstFrameIn }: Batch): number | undefined {
    const time = picks[(picks.length - 1) >> 1]?.time ?? firstFrameIn;
    if (time === null) return undefined;
    let [low, high] = [0, this.windows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.windows[middle]?.start ?? Infinity) <= time) low = middle + 1;
      else high = middle;
    }
    const holding = [];
    for (let index = low - 1; (this.windows[index]?.end ?? -1) > time; index--)
      holding.push(this.windows[index] as Span & { id: number });
    const origin = firstFrameIn ?? picks[0]?.time ?? time;
    return holding.sort((a, b) => Math.abs(a.start - origin) - Math.abs(b.start - origin))[0]?.id;
  }
}

function lastLine({ picks, count }: Batch): number {
  return picks.at(-1)?.line ?? count?.line ?? 0;
}

function joinBatches(batches: Batch[]): ChunkFrames {
  const picks = batches.flatMap((batch) => batch.picks).sort((a, b) => a.time - b.time);
  return {
    count: picks.length,
    times: picks.map(({ time }) => time),
    timesFrom: "log",
    motionLevel: batches.findLast(({ motionLevel }) => motionLevel)?.motionLevel ?? null,
    countLine: batches.findLast(({ count }) => count)?.count?.line ?? null,
    timeLines: picks.map(({ line }) => line),
  };
}
