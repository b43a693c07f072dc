import { stemOf } from "../language/lemmas.ts";
import { areOpposites, meaningOf, type Word } from "../language/meaning.ts";
import { isPhysical } from "../language/noun-kinds.ts";
import { readingsOf } from "../language/readings.ts";
import { namesMotion } from "../language/verbs.ts";

/** Forms of the captions, each with how surely (0 to 1) it means a word of the query. */
export type Expansion = Map<string, number>;

/** From this weight up, a form proves a word; below it, it only helps to rank. */
export const PROOF = 0.62;

const SAME_STEM = 0.9;
/** The tagger may be wrong, but "carries" must not prove "a bear". */
const OTHER_READING = 0.7;
const ANY_MOTION = 0.7;
const VAGUER = 0.45;
/** One word is in the other's definition, as "water" is in that of "lake". */
const ASSOCIATED = 0.58;

interface Entry {
  form: string;
  word: Word;
  weight: number;
}

type EntriesByKey = Map<string, Entry[]>;

function file(byKey: EntriesByKey, keys: Iterable<[string, number]>, { form, word, weight }: Entry): void {
  for (const [key, strength] of keys) {
    const entries = byKey.get(key) ?? [];
    byKey.set(key, entries);
    entries.push({ form, word, weight: weight * strength });
  }
}

/** The distinct forms of a set of captions, found by meaning. */
export class Vocabulary {
  private readonly stems: EntriesByKey = new Map();
  private readonly own: EntriesByKey = new Map();
  private readonly implied: EntriesByKey = new Map();
  private readonly associated: EntriesByKey = new Map();

  constructor(readonly forms: ReadonlySet<string>) {
    for (const form of forms) {
      for (const reading of readingsOf(form)) {
        const [entry, meaning] = [{ form, ...reading }, meaningOf(reading.word)];
        file(this.stems, [[stemOf(form), 1]], entry);
        for (const link of ["own", "implied", "associated"] as const) file(this[link], meaning[link], entry);
        // Too broad to tell two captions apart, but a query may ask for no more.
        if (namesMotion(reading.word)) file(this.implied, [["v:move", ANY_MOTION]], entry);
      }
    }
  }

  /** "Animal" finds "llama", which proves it. "Llama" finds "animal" too, but only as a hint. `meant` is its reading in context. */
  expand(form: string, meant?: Word): Expansion {
    const found: Expansion = new Map();
    const readings = readingsOf(form).map(({ word, weight }) => ({
      word,
      weight: meant?.startsWith("n") && isPhysical(meant) ? weight * OTHER_READING : weight,
    }));
    for (const { word, weight } of meant ? [{ word: meant, weight: 1 }, ...readings] : readings) {
      const take = (byKey: EntriesByKey, keys: Iterable<[string, number]>, worth: number): void => {
        for (const [key, strength] of keys) {
          for (const entry of byKey.get(key) ?? []) {
            const total = weight * worth * strength * entry.weight;
            if (total > (found.get(entry.form) ?? 0) && !areOpposites(word, entry.word)) found.set(entry.form, total);
          }
        }
      };
      const meaning = meaningOf(word);
      take(this.implied, meaning.own, 1);
      take(this.stems, [[stemOf(form), 1]], SAME_STEM);
      take(this.own, meaning.implied, VAGUER);
      take(this.associated, [[stemOf(form), 1]], ASSOCIATED);
      take(this.stems, meaning.associated, ASSOCIATED);
    }
    return found;
  }
}
