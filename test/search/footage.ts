import { segmentsOf } from "../../src/search/footage.ts";
import { buildIndex } from "../../src/search/search-index.ts";

/** 10 s chunks, end to end. A caption may be followed by ` | ` and what is said. */
export function chunksOf(captions: string[]) {
  return captions.map((line, id) => {
    const [text = "", transcript] = line.split(" | ");
    return { id, window: { start: id * 10, end: id * 10 + 10 }, text, transcript };
  });
}

export function indexOf(...captions: string[]) {
  return buildIndex([{ name: "yard", video: null, segments: segmentsOf(chunksOf(captions)) }]);
}
