import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { lemmaOf } from "../../src/language/lemmas.ts";
import { sensesOf } from "../../src/language/lexicon.ts";
import { implies, likeness, type Word } from "../../src/language/meaning.ts";
import { isForeign } from "../../src/language/readings.ts";
import { installedPath } from "../../src/platform/locations.ts";

describe("the lexicon", () => {
  it("finds its first, last and every hundredth word", () => {
    const lines = readFileSync(installedPath("dist", "lexicon.txt"), "latin1").trimEnd().split("\n");
    const words = lines.filter((line) => !line.startsWith("#"));
    for (const line of words.filter((_, at) => at % 100 === 0 || at === words.length - 1)) {
      const [lemma, senses] = line.split("\t");
      assert.notEqual(sensesOf(lemma!, senses![0] as "n").length, 0, lemma);
    }
  });

  it("ships small and with WordNet's notice", () => {
    assert.ok(statSync(installedPath("dist", "lexicon.txt")).size < 6e6);
    assert.match(readFileSync(installedPath("dist", "lexicon.LICENSE.txt"), "utf8"), /Princeton University/);
  });

  it("has no senses for what is not a word", () => {
    const odd = fc.oneof(
      fc.constantFrom("", "#n0", "\t", "__proto__"),
      fc.string({ unit: "binary" }).map((text) => `${text}9`),
    );
    fc.assert(
      fc.property(odd, (text) => sensesOf(text, "n").length === 0),
      { seed: 1 },
    );
  });

  it("gives lemmas", () => {
    assert.deepEqual([lemmaOf("women", "n"), lemmaOf("fell", "v"), lemmaOf("boxes", "n")], ["woman", "fall", "box"]);
    const verbs = ["riding", "staring", "singing", "hopped"].map((form) => lemmaOf(form, "v"));
    assert.deepEqual(verbs, ["ride", "stare", "sing", "hop"]);
    assert.deepEqual([lemmaOf("gas", "n"), lemmaOf("constructor", "n")], ["gas", "constructor"]);
  });
});

describe("meanings", () => {
  it("go from the specific to the general only", () => {
    assert.ok(implies("n:llama", "n:animal") > 0.7);
    assert.equal(implies("n:animal", "n:llama"), 0);
  });

  for (const pair of [
    "n:kid n:child",
    "n:sedan n:car",
    "v:leave v:exit",
    "v:crash v:collide",
    "v:fall_down v:fall",
    "n:collision v:collide",
  ]) {
    it(`join ${pair}`, () => assert.ok(likeness(...(pair.split(" ") as [Word, Word])) > 0.7));
  }
  for (const pair of [
    "n:man n:woman",
    "n:cyclist n:bicycle",
    "n:car n:truck",
    "v:push v:pull",
    "v:walk v:run",
    "v:pick_up v:put_down",
    "n:box n:object",
  ]) {
    it(`keep apart ${pair}`, () => assert.equal(likeness(...(pair.split(" ") as [Word, Word])), 0));
  }

  it("tell other languages from names and slips", () => {
    for (const text of [
      "室内的军装女人",
      "ein Arbeiter fällt von der Leiter",
      "una mujer abre la puerta",
      "человек падает",
    ])
      assert.ok(isForeign(text, 1), text);
    for (const text of ["Celia waves to Thom", "a wroker falls", "Caminandes"]) assert.ok(!isForeign(text, 1), text);
  });
});
