import type { Span } from "../captions/types.ts";
import { memoize } from "../language/memo.ts";
import { joinedForm, looksLikeVerb } from "../language/readings.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { tagSentence } from "../language/tagger.ts";
import { CLAUSE_BREAKS, FUNCTION_WORDS, NEGATIONS, OBJECT_PRONOUNS, PARTICLES } from "../language/word-classes.ts";
import { type Cues, cuesOf } from "./cues.ts";
import { statementsOf } from "./statements.ts";
import type { Footage, Segment } from "./types.ts";
import { Vocabulary } from "./vocabulary.ts";

interface Wording {
  /** In written order, with marks and function words, and without what is negated. */
  forms: string[];
  /** What is indexed: the content words among `forms`, and the compounds that they make. */
  terms: string[];
  /** Negated content words: "helmet" in "no helmet". */
  denied: string[];
}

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
}

export interface SearchIndex {
  passages: Passage[];
  /** The positions of the passages that show each term, and of those in which it is said. */
  seen: Map<string, number[]>;
  heard: Map<string, number[]>;
  vocabulary: Vocabulary;
  /** By position: 1 for the first passage of a scene. */
  opensScene: Uint8Array;
  meanLength: number;
}

/** "Not wearing a helmet or any gloves", "no one is running". */
const CARRY_DENIAL = new Set(["or", "a", "an", "any", "is", "are"]);

function readWording(text: string): Wording {
  const wording: Wording = { forms: [], terms: [], denied: [] };
  // "No worker falls" denies its verb too, and "a worker with no helmet falls" does not.
  let denial: "phrase" | "noun" | null = null;
  let previous = "";
  for (const form of splitWords(text)) {
    if (NEGATIONS.has(form)) {
      const last = wording.forms.at(-1);
      denial = form === "without" || (form === "no" && (last === "with" || last === "wearing")) ? "noun" : "phrase";
    } else if (isMark(form) || FUNCTION_WORDS.has(form)) {
      if (isMark(form) || CLAUSE_BREAKS.has(form) || (previous !== "" && !CARRY_DENIAL.has(form))) denial = null;
    } else {
      if (denial === "noun" && previous !== "" && looksLikeVerb(form)) denial = null;
      // "Picks it up" is "picks up".
      const isSplit = PARTICLES.has(form) && OBJECT_PRONOUNS.has(wording.forms.at(-1) ?? "");
      const first = isSplit ? (wording.forms.at(-2) ?? "") : previous;
      const compound = first === "" ? "" : joinedForm(first, form);
      const forms = compound === "" ? [form] : [form, compound];
      (denial ? wording.denied : wording.terms).push(...forms);
      if (!denial) wording.forms.push(...forms);
      previous = form;
      continue;
    }
    wording.forms.push(form);
    previous = "";
  }
  return wording;
}

function post(postings: Map<string, number[]>, terms: string[], position: number): void {
  for (const term of terms) {
    const positions = postings.get(term);
    if (!positions) postings.set(term, [position]);
    else if (positions.at(-1) !== position) positions.push(position);
  }
}

export function buildIndex(allFootage: Footage[]): SearchIndex {
  // Loads the tagger, so that the first query is as quick as the rest.
  tagSentence("A dog barks.");
  const wordingOf = memoize(readWording);
  const [seen, heard] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const denied = new Set<string>();
  const passages: Passage[] = [];
  for (const footage of allFootage) {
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
      post(heard, wordingOf(segment.dialogue).terms, position);
      const { id, startMs, endMs, caption, dialogue, subtitles } = segment;
      const cues = cuesOf(caption);
      passages.push({ id, startMs, endMs, caption, dialogue, subtitles, cues, position, footage, lines, length });
    }
  }
  return {
    passages,
    seen,
    heard,
    vocabulary: new Vocabulary(new Set([...seen.keys(), ...heard.keys(), ...denied])),
    opensScene: Uint8Array.from(passages, ({ footage }, at) => Number(footage !== passages[at - 1]?.footage)),
    meanLength: passages.reduce((sum, { length }) => sum + length, 0) / passages.length || 1,
  };
}
