import { findCollapse } from "../captions/collapse.ts";
import { parseCaption } from "../captions/parse.ts";
import { type RequestFields, tokenLimit } from "./settings.ts";
import type { CapturedChunk } from "./types.ts";

const LONG_CHUNK_SECONDS = 5;

/** The server reports some failures as successful captions. */
export function holdsNoCaption(chunk: CapturedChunk): boolean {
  const collapse = findCollapse(parseCaption(chunk.text, chunk.window));
  return collapse === "empty" || collapse === "error text";
}

/** What is wrong with chunks that the server delivered as successes. */
export function chunkWarnings(chunks: CapturedChunk[], fields: RequestFields): string[] {
  const maxTokens = tokenLimit(fields);
  const wantsSections = /^\W*ENTITIES\b/m.test(String(fields.prompt));
  const faults: [finding: string, applies: (chunk: CapturedChunk) => boolean][] = [
    ["hold nothing or an error text in place of a caption", holdsNoCaption],
    [
      "ignore the sections that the prompt asks for, so no critical event or interaction can be read from them",
      (chunk) => wantsSections && parseCaption(chunk.text, chunk.window).form === "prose" && !holdsNoCaption(chunk),
    ],
    [`were cut off at ${maxTokens} tokens; raise max_tokens`, (chunk) => (chunk.outputTokens ?? 0) >= maxTokens],
    [
      "were captioned from one frame, so the model saw no motion; check the server's frame count",
      ({ frameCount, window }) => frameCount === 1 && !!window && window.end - window.start >= LONG_CHUNK_SECONDS,
    ],
  ];
  return faults.flatMap(([finding, applies]) => {
    const count = chunks.filter(applies).length;
    return count ? [`${count} of ${chunks.length} chunks ${finding}.`] : [];
  });
}
