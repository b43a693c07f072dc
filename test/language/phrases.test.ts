import assert from "node:assert/strict";
import fc from "fast-check";
import { readPhrases } from "../../src/language/phrases.ts";
import { splitSentences } from "../../src/language/sentences.ts";

function actionsOf(sentence: string) {
  return readPhrases(sentence)
    .actions.filter(({ negated, isState }) => !negated && !isState)
    .map(({ actor, verb, objects }) =>
      [actor?.head, verb, objects[0]?.head].map((word) => word?.slice(2) ?? "-").join(" "),
    );
}

function thingsOf(sentence: string) {
  return readPhrases(sentence).things.flatMap(({ head, negated }) => (negated ? [] : head.slice(2)));
}

describe("reading a sentence", () => {
  const cases: Record<string, string[]> = {
    "Forklift hits rack": ["forklift hit rack"],
    "The man's dog rides a skateboard.": ["dog ride skateboard"],
    "Smoke fills the room": ["smoke fill room"],
    "Spill on the floor": [],
    "A man is chased by a dog.": ["dog chase man"],
    "A woman picks the box up while talking.": ["woman pick_up box", "woman talk -"],
    "A forklift reverses and a worker without a helmet climbs the ladder.": [
      "forklift reverse -",
      "worker climb ladder",
    ],
    "The scene shifts to a girl sitting on a bench.": [],
    "The worker does not fall but the box drops.": ["box drop -"],
    "No one falls.": [],
    "The man is no longer running.": [],
  };
  for (const [sentence, actions] of Object.entries(cases))
    it(sentence, () => assert.deepEqual(actionsOf(sentence), actions));

  it("leaves out what is denied", () => {
    assert.deepEqual(thingsOf("No cars, trucks, or people are on the bridge."), ["bridge"]);
    assert.deepEqual(thingsOf("The worker is not wearing a helmet."), ["worker"]);
  });

  it("gives clothes to their wearer", () => {
    const [man] = readPhrases("A tall man in a red shirt waves.").things;
    assert.deepEqual(
      [man!.modifiers, man!.details[0]!.head, man!.details[0]!.modifiers],
      [["a:tall"], "n:shirt", ["a:red"]],
    );
  });

  it("quotes any text exactly", () => {
    const piece = fc.oneof(
      fc.constantFrom("A", "Man", "doesn't", "falls", "İ", "red", "by", "and", ",", "😀", "can’t"),
      fc.string({ unit: "grapheme" }),
    );
    const holds = (pieces: string[]) =>
      splitSentences(pieces.join(" ")).every((sentence) => {
        const { things, actions } = readPhrases(sentence);
        return [...things, ...actions].every(({ quote }) => quote !== "" && sentence.includes(quote));
      });
    fc.assert(fc.property(fc.array(piece), holds), { seed: 1, numRuns: 300 });
  });
});
