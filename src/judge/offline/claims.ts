import type { Word } from "../../language/meaning.ts";
import type { Item } from "../judgement.ts";

// What a caption asserts, in one form for structured captions and prose.

/** An adjective or a noun that describes an entity, and the part of it that it describes: orange, of the vest. */
export interface Trait {
  word: Word;
  of: Word | null;
}

export interface EntityClaim {
  item: Item;
  kind: Word;
  /** Only a structured caption names one. */
  category: Word | null;
  traits: Trait[];
  /** What it does and when. Tells entities apart that look alike. */
  role: string[];
}

export interface EventClaim {
  item: Item;
  verb: Word;
  actor: EntityClaim | null;
  objects: EntityClaim[];
  negated: boolean;
}

export interface Claims {
  entities: EntityClaim[];
  events: EventClaim[];
  /** A structured caption's SCENE fields. */
  scene: Map<string, Word[]>;
  /** Every distinct word that carries meaning. */
  words: Word[];
}

/** Matching takes cubic time, so a caption's items past this many count as unmatched. */
export const MOST_MATCHED_ITEMS = 300;
