import { stripVTControlCharacters } from "node:util";
import { UserError } from "../platform/errors.ts";
import { decodeStrictly, decodeText, readBytes } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { readHeaderFormat } from "./header-format.ts";
import { readInBlocks } from "./long-file.ts";
import { readReplyFormat } from "./reply-format.ts";
import { CUE_TIMES, readSubtitleFormat } from "./subtitle-format.ts";
import type { CaptionChunk } from "./types.ts";

const LONG_FILE_BYTES = 2 * 1024 * 1024;

function readAnyFormat(text: string, source: string): CaptionChunk[] {
  const chunks = readHeaderFormat(text);
  if (chunks.length > 0 || text.trim() === "") return chunks;
  if (/^\s*(?:\{|\[\s*[{\]])/.test(text) || /^data: ?[{[]/m.test(text)) return readReplyFormat(text, source);
  if (CUE_TIMES.test(text)) return readSubtitleFormat(text, source);
  throw new UserError(
    `${source} is not a caption file: it has no chunk header.`,
    'Give text with "chunk_id=N start=S end=E" lines or [VLMCaption] headers, a saved RT-VLM reply, SRT or WebVTT.',
  );
}

/** So that a caption is the same text whichever editor saved it. */
function withPlainLineEnds(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n");
}

function hasOddLineEnds(file: string | Buffer): boolean {
  return file.includes("\r") || file.includes(" \n");
}

function fewEnough(chunks: CaptionChunk[], source: string): CaptionChunk[] {
  if (chunks.length <= LIMITS.chunksPerScene) return chunks;
  throw new UserError(`${source} has more than ${LIMITS.chunksPerScene} chunks.`, "Split it into several scenes.");
}

/** Chunks in written order, duplicates included; none for an empty file. `source` names the text in messages. */
export function parseCaptionFile(text: string, source: string, tidies = hasOddLineEnds(text)): CaptionChunk[] {
  const chunks = fewEnough(readAnyFormat(tidies ? withPlainLineEnds(text) : text, source), source);
  for (const { id, text: caption, window } of chunks) {
    if (caption.length > LIMITS.captionCharacters) {
      const cause = `Chunk ${id} of ${source} is longer than ${LIMITS.captionCharacters} characters.`;
      throw new UserError(cause, "Check that the headers after it are intact.");
    }
    if (window && window.end < window.start) {
      throw new UserError(`Chunk ${id} of ${source} ends before it starts.`, "Correct its times.");
    }
  }
  return chunks;
}

function readChunks(path: string, decode: (bytes: Buffer) => string): CaptionChunk[] {
  const bytes = readBytes(path);
  if (bytes.length <= LONG_FILE_BYTES) return parseCaptionFile(decode(bytes), path);
  // Decided for the whole file, so that a caption does not depend on where the blocks are cut.
  const tidies = hasOddLineEnds(bytes);
  const parse = (text: string): CaptionChunk[] => parseCaptionFile(text, path, tidies);
  return fewEnough(readInBlocks(bytes, { decode, parse }), path);
}

/** A file that the user brings, which may have been saved from a terminal with its colours. */
export function readCaptionFile(path: string): CaptionChunk[] {
  return readChunks(path, (bytes) => stripVTControlCharacters(decodeStrictly(bytes, path)));
}

/** A stored capture cannot be saved again, so one bad byte must not cost the run. */
export function readStoredCaptionFile(path: string): CaptionChunk[] {
  return readChunks(path, decodeText);
}
