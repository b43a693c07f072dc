// A long caption file is kept as its bytes, and a block of it is decoded when a caption there is asked for. As one
// string it would take twice the memory, and four times while it is made.
import { LRUCache } from "lru-cache";
import { headerStyleOf } from "./header-format.ts";
import type { CaptionChunk } from "./types.ts";

const BLOCK_BYTES = 32 * 1024;
/** Chunks are written as they arrive, so neighbours in time may lie in neighbouring blocks. */
const BLOCKS_DECODED = 4;
/** The style of a header shows within this much of its line. */
const HEADER_BYTES = 21_000;
const NEWLINE = 0x0a;

interface Reader {
  decode(bytes: Buffer): string;
  parse(text: string): CaptionChunk[];
}

/** The start of the first header line after `from`, of this style if one is given. */
function nextHeader(bytes: Buffer, from: number, wanted?: string): { start: number; style: string } | null {
  for (let at = bytes.indexOf("chunk_id", from); at >= 0; ) {
    const [start, end] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
    if (end < 0) break;
    const style = headerStyleOf(bytes.toString("utf8", start, Math.min(end, start + HEADER_BYTES)).trimEnd());
    if (start >= from && style && style === (wanted ?? style)) return { start, style };
    at = bytes.indexOf("chunk_id", end);
  }
  return null;
}

/** Each block holds whole chunks. A file without header lines stays in one piece. */
function cutAtHeaders(bytes: Buffer, blockBytes: number): Buffer[] {
  const first = nextHeader(bytes, 0);
  const starts = [0];
  for (let header = first; header; ) {
    header = nextHeader(bytes, header.start + blockBytes, first?.style);
    if (header) starts.push(header.start);
  }
  return starts.map((start, at) => bytes.subarray(start, starts[at + 1]));
}

const PLACE = Symbol("place");
type Placed = CaptionChunk & { [PLACE]: { texts(): string[]; index: number } };

/** Enumerable, so that a copy of the chunk has the text itself. One for all chunks, which then share their shape. */
const TEXT = {
  enumerable: true,
  get(this: Placed): string | undefined {
    return this[PLACE].texts()[this[PLACE].index];
  },
};

export function readInBlocks(bytes: Buffer, { decode, parse }: Reader, blockBytes = BLOCK_BYTES): CaptionChunk[] {
  const blocks = cutAtHeaders(bytes, blockBytes);
  if (blocks.length === 1) return parse(decode(bytes));
  const decoded = new LRUCache<Buffer, string[]>({
    max: BLOCKS_DECODED,
    memoMethod: (block) => parse(decode(block)).map(({ text }) => text),
  });
  return blocks.flatMap((block) => {
    const texts = (): string[] => decoded.memo(block);
    return parse(decode(block)).map(({ id, window, frameTimes }, index) => {
      const chunk = frameTimes ? { id, window, frameTimes } : { id, window };
      Object.defineProperty(chunk, PLACE, { value: { texts, index } });
      return Object.defineProperty(chunk, "text", TEXT) as Placed;
    });
  });
}
