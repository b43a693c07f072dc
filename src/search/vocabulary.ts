import { stemOf } from "../language/lemmas.ts";
import { areOpposites, lemmaIn, meaningOf, type Word } from "../language/meaning.ts";
import { readingsOf } from "../language/readings.ts";

/** Forms of the captions, each with how surely (0 to 1) it means a word of the query. */
export type Expansion = Map<string, number>;

/** From this weight up, a form proves a word; below it, it only helps to rank. */
export const PROOF = 0.55;

const SAME_STEM = 0.9;
const SYNONYM = 0.85;
const VAGUER = 0.45;
/** One word is in the other's definition, as "water" is in that of "lake". */
const ASSOCIATED = 0.5;

interface Entry {
  form: string;
  word: Word;
  weight: number;
}

/** The distinct forms of a set of captions, found by meaning. */
export class Vocabulary {
  private readonly entries = new Map<string, Entry[]>();

  constructor(forms: Iterable<string>) {
    for (const form of forms) {
      for (const { word, weight } of readingsOf(form)) {
        const file = (key: string, strength: number): void => {
          const entries = this.entries.get(key) ?? [];
          this.entries.set(key, entries);
          entries.push({ form, word, weight: weight * strength });
        };
        file(`lemma ${lemmaIn(word)}`, 1);
        file(`stem ${stemOf(form)}`, 1);
        const meaning = meaningOf(word);
        for (const link of ["own", "related", "broader", "definition"] as const) {
          for (const [concept, strength] of meaning[link]) file(`${link} ${concept}`, strength);
        }
      }
    }
  }

  /** "Animal" finds "llama", which proves it. "Llama" finds "animal" too, but only as a hint. */
  expand(form: string): Expansion {
    const found: Expansion = new Map();
    for (const { word, weight } of readingsOf(form)) {
      const take = (key: string, strength: number): void => {
        for (const entry of this.entries.get(key) ?? []) {
          const total = weight * strength * entry.weight;
          if (total > (found.get(entry.form) ?? 0) && !areOpposites(word, entry.word)) found.set(entry.form, total);
        }
      };
      take(`lemma ${lemmaIn(word)}`, 1);
      take(`stem ${stemOf(form)}`, SAME_STEM);
      const meaning = meaningOf(word);
      for (const [concept, strength] of meaning.own) {
        take(`own ${concept}`, strength * SYNONYM);
        take(`related ${concept}`, strength);
        take(`broader ${concept}`, strength);
      }
      for (const [concept, strength] of meaning.broader) take(`own ${concept}`, strength * VAGUER);
      take(`definition ${stemOf(form)}`, ASSOCIATED);
      for (const [stem, strength] of meaning.definition) take(`stem ${stem}`, strength * ASSOCIATED);
    }
    return found;
  }
}
