import type { Span } from "../captions/types.ts";
import { memoize } from "../language/memo.ts";
import { tagSentence } from "../language/tagger.ts";
import { type Cues, cuesOf } from "./cues.ts";
import { Dialogue } from "./dialogue.ts";
import { statementsOf } from "./statements.ts";
import { Timeline } from "./timeline.ts";
import type { Footage, Segment } from "./types.ts";
import { Vocabulary } from "./vocabulary.ts";
import { post, readWording, type Wording } from "./wording.ts";

export interface Line extends Wording {
  text: string;
  time: Span | null;
  /** It spells out its entities with their attributes, as the lines of a structured caption do. */
  isComplete: boolean;
}

/** A segment as it is searched. */
export interface Passage extends Segment {
  /** Its place in `SearchIndex.passages`, which run in time order within each scene. */
  position: number;
  footage: Footage;
  lines: Line[];
  cues: Cues;
  /** How many terms it has. */
  length: number;
  /** It stands for a time that has no caption, and is not among `SearchIndex.passages`. */
  isUncaptioned?: boolean;
}

export interface SearchIndex {
  passages: Passage[];
  timelines: Map<Footage, Timeline>;
  /** The positions of the passages that show each term. */
  seen: Map<string, number[]>;
  dialogue: Dialogue;
  vocabulary: Vocabulary;
  /** By position: 1 for the first passage of a scene. */
  opensScene: Uint8Array;
  meanLength: number;
}

export function buildIndex(allFootage: Footage[]): SearchIndex {
  // Loads the tagger, so that the first query is as quick as the rest.
  tagSentence("A dog barks.");
  const wordingOf = memoize(readWording);
  const seen = new Map<string, number[]>();
  const denied = new Set<string>();
  const passages: Passage[] = [];
  const timelines = new Map<Footage, Timeline>();
  for (const footage of allFootage) {
    const first = passages.length;
    for (const segment of footage.segments.toSorted((a, b) => a.startMs - b.startMs)) {
      const position = passages.length;
      const lines = statementsOf(segment).map(({ text, searched, time }): Line => {
        const { forms, terms, denied } = wordingOf(searched ?? text);
        return { text, time, isComplete: searched !== undefined, forms, terms, denied };
      });
      let length = 0;
      for (const line of lines) {
        post(seen, line.terms, position);
        for (const term of line.denied) denied.add(term);
        length += line.terms.length;
      }
      const { id, startMs, endMs, caption } = segment;
      const [cues, dialogue] = [cuesOf(caption), footage.subtitles ? "" : segment.dialogue];
      passages.push({ id, startMs, endMs, caption, dialogue, cues, position, footage, lines, length });
    }
    timelines.set(footage, new Timeline(footage, passages.slice(first)));
  }
  const dialogue = new Dialogue(timelines);
  return {
    passages,
    timelines,
    seen,
    dialogue,
    vocabulary: new Vocabulary(new Set([...seen.keys(), ...dialogue.heard.keys(), ...denied])),
    opensScene: Uint8Array.from(passages, ({ footage }, at) => Number(footage !== passages[at - 1]?.footage)),
    meanLength: passages.reduce((sum, { length }) => sum + length, 0) / passages.length || 1,
  };
}
