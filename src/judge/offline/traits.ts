// How the traits of two entities compare. Each entity meets every other, so it remembers what it says of each word.
import { areOpposites, lemmaIn, likeness, type Word, word } from "../../language/meaning.ts";
import { sexOf } from "../../language/noun-kinds.ts";
import { isColour } from "../../language/word-classes.ts";
import { once } from "../../platform/once.ts";
import type { EntityClaim, Trait } from "./claims.ts";

export const SAME_NOUN = 0.7;
export const SAME_VERB = 0.8;
export const PLAUSIBLE = 0.5;

export function wordFit(a: Word, b: Word): number {
  const fit = likeness(a, b);
  return fit >= (a.startsWith("v") || b.startsWith("v") ? SAME_VERB : SAME_NOUN) ? fit : 0;
}

function samePart(a: Trait["of"], b: Trait["of"]): boolean {
  return a === null || b === null ? a === b : wordFit(a, b) > 0;
}

/** Only as nouns does the lexicon know that crimson is a red and silver a grey. */
function sameTrait(a: Word, b: Word): boolean {
  if (a === b) return true;
  if (!isColour(a) || !isColour(b)) return wordFit(a, b) > 0;
  return likeness(word("n", lemmaIn(a)), word("n", lemmaIn(b))) > PLAUSIBLE;
}

function clash(a: Word, b: Word): boolean {
  return (isColour(a) && isColour(b)) || (a.startsWith("a") && areOpposites(a, b));
}

type KeyedTrait = Trait & { key: string };

class Profile {
  readonly traits: readonly Trait[];
  private readonly words: Word[];
  /** Its traits and its sex, each once. */
  readonly claims: KeyedTrait[];
  private readonly supported = new Map<string, boolean>();
  private readonly disputed = new Map<string, KeyedTrait[]>();

  constructor({ kind, traits }: EntityClaim) {
    this.traits = traits;
    this.words = [...new Set(traits.map(({ word }) => word))];
    const all = [...traits, ...sexOf(kind).map((word) => ({ word, of: null }))];
    const keyed = all.map(({ word, of }) => ({ word, of, key: `${word} ${of}` }));
    this.claims = [...new Map(keyed.map((trait) => [trait.key, trait])).values()];
  }

  // The lexicon's opposites do not all go both ways, so it matters which entity comes first.
  readonly hasAsFirst = once((theirs: Word) => this.words.some((ours) => sameTrait(ours, theirs)));
  readonly hasAsSecond = once((theirs: Word) => this.words.some((ours) => sameTrait(theirs, ours)));
  readonly names = once((thing: Word) => this.words.some((ours) => wordFit(ours, thing) > 0));
  private readonly claimsOn = once((part: Trait["of"]) => this.claims.filter(({ of }) => samePart(part, of)));

  supports(trait: KeyedTrait): boolean {
    const known = this.supported.get(trait.key);
    if (known !== undefined) return known;
    const found = this.claimsOn(trait.of).some((ours) => sameTrait(trait.word, ours.word));
    this.supported.set(trait.key, found);
    return found;
  }

  /** Those of its claims that cannot hold along with this one, unless it makes this one too. */
  against(trait: KeyedTrait): KeyedTrait[] {
    const known = this.disputed.get(trait.key);
    if (known) return known;
    const clashing = this.claimsOn(trait.of).filter((ours) => clash(trait.word, ours.word));
    const found = clashing.length > 0 && this.supports(trait) ? [] : clashing;
    this.disputed.set(trait.key, found);
    return found;
  }
}

function profileOf(entity: EntityClaim & { profile?: Profile }): Profile {
  if (entity.profile?.traits !== entity.traits) entity.profile = new Profile(entity);
  return entity.profile;
}

/** The share of both entities' traits that has a counterpart in the other. */
export function sharedTraits(a: EntityClaim, b: EntityClaim): number {
  if (a.traits.length === 0 || b.traits.length === 0) return Number(a.traits.length === b.traits.length);
  const { hasAsFirst } = profileOf(a);
  const { hasAsSecond } = profileOf(b);
  let found = 0;
  for (const { word } of a.traits) if (hasAsSecond(word)) found++;
  for (const { word } of b.traits) if (hasAsFirst(word)) found++;
  return found / (a.traits.length + b.traits.length);
}

/** An orange vest is not a blue vest, unless one caption also gives it the other's colour. */
export function contradict(first: EntityClaim, second: EntityClaim): boolean {
  const a = profileOf(first);
  const b = profileOf(second);
  if (second.lacks.some((thing) => a.names(thing) && !b.names(thing))) return true;
  if (first.lacks.some((thing) => b.names(thing) && !a.names(thing))) return true;
  return a.claims.some((ours) => ours.word.startsWith("a") && b.against(ours).some((theirs) => !a.supports(theirs)));
}
