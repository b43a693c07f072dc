import { stripVTControlCharacters } from "node:util";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { readHeaderFormat } from "./header-format.ts";
import { readReplyFormat } from "./reply-format.ts";
import { CUE_TIMES, readSubtitleFormat } from "./subtitle-format.ts";
import type { CaptionChunk } from "./types.ts";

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
  if (!text.includes("\r") && !text.includes(" \n")) return text;
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n");
}

/** Chunks in written order, duplicates included; none for an empty file. `source` names the text in messages. */
export function parseCaptionFile(text: string, source: string): CaptionChunk[] {
  const chunks = readAnyFormat(withPlainLineEnds(text), source);
  if (chunks.length > LIMITS.chunksPerScene) {
    throw new UserError(`${source} has more than ${LIMITS.chunksPerScene} chunks.`, "Split it into several scenes.");
  }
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

/** A file that the user brings, which may have been saved from a terminal with its colours. */
export function readCaptionFile(path: string): CaptionChunk[] {
  return parseCaptionFile(stripVTControlCharacters(readText(path)), path);
}
