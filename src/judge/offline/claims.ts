import type { Span } from "../../captions/types.ts";
import type { Detail } from "../../language/details.ts";
import type { Word } from "../../language/meaning.ts";
import type { Turn } from "../../language/sequence.ts";
import type { Item } from "../judgement.ts";
import type { Storyline } from "./storyline.ts";

// What a caption asserts, in one form for structured captions and prose.

/** An adjective or a noun that describes an entity, and the part of it that it describes: orange, of the vest. */
export interface Trait {
  word: Word;
  of: Word | null;
}

export interface EntityClaim {
  item: Item;
  kind: Word;
  /** Only the ENTITIES of a structured caption have one. */
  category: string | null;
  traits: readonly Trait[];
  /** What it is said not to have: "no helmet". */
  lacks: Word[];
  /** How many of it there are, where the caption gives a number. */
  count?: number | undefined;
  /** Where it is named only in the singular, the most that those mentions could be. */
  atMost?: number | undefined;
  /** What it does and when. Tells entities apart that look alike. */
  role: string[];
}

export interface EventClaim {
  item: Item;
  verb: Word;
  actor: EntityClaim | null;
  /** Its actor is an id that the caption does not list. */
  byStranger?: boolean;
  objects: EntityClaim[];
  /** Those of the objects that it is done to. Only prose tells them apart. */
  themes: EntityClaim[];
  /** Each time at which prose says that it happens. A structured event has its one time in `item`. */
  toldAt?: Span[];
  /** Its direction and manner. */
  details: Detail[];
  /** Each place at which the caption tells it, ranked through the whole caption. */
  places: Turn[];
}

export interface Claims {
  entities: EntityClaim[];
  events: EventClaim[];
  /** The words of a structured caption's SCENE; null for prose. */
  scene: Word[] | null;
  /** Those of its fields that name a place or make a choice. */
  fields: Map<string, Word[]>;
  /** What a record's attributes say that people hold. In prose these are entities. */
  carried: Word[];
  /** The bare denials that a record adds to its own items: "not present". */
  retractions: string[];
  /** The words that carry meaning, once for each statement that uses them. */
  words: Word[];
  /** Empty for a record. */
  storyline: Storyline;
  /** It is prose that tells one thing after another. */
  isNarrative: boolean;
  details: Detail[];
}

/** What an entity claim says, whatever its id and its place in the caption. */
export function entitySignature({ kind, category, count, traits, lacks, role }: EntityClaim): string {
  return [
    kind,
    category,
    count,
    traits.map(({ word, of }) => `${word} ${of}`).sort(),
    lacks.toSorted(),
    role.toSorted(),
  ].join("|");
}

export function eventSignature({ verb, item, actor, objects, themes }: EventClaim, ofParty = entitySignature): string {
  const parties = [...(actor ? [actor] : []), ...themes, ...objects].map(ofParty);
  return [verb, item.time?.start, item.time?.end, ...parties].join("/");
}

/** The positions of the claims, in an order that depends only on what they say. */
export function canonicalOrder<T>(claims: T[], signature: (claim: T) => string): number[] {
  const signatures = claims.map((claim) => signature(claim));
  return [...claims.keys()].sort((a, b) => {
    const [first = "", second = ""] = [signatures[a], signatures[b]];
    return first < second ? -1 : Number(first > second);
  });
}

export function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
