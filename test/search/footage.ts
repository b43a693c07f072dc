import { segmentsOf } from "../../src/search/footage.ts";
import { search } from "../../src/search/search.ts";
import { buildIndex, type SearchIndex } from "../../src/search/search-index.ts";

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

/** The seconds of each full match, the best first. */
export function full(index: SearchIndex, query: string) {
  const hits = search(index, query, { top: 20 }).hits.filter(({ match }) => match === "full");
  return hits.map(({ startMs, endMs }) => `${startMs / 1000}-${endMs / 1000}`);
}
