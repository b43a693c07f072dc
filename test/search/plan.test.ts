import assert from "node:assert/strict";
import fc from "fast-check";
import { planQuery } from "../../src/search/plan.ts";

const PLAIN = { quotes: [], without: [], ordinal: null };
const anchor = (text: string, ordinal: number | null = null) => ({ ...PLAIN, text, ordinal });

describe("planning a query", () => {
  const cases: Record<string, object> = {
    "second time the animal is shocked": { text: "the animal is shocked", ordinal: 2 },
    "Find the moment where a dog barks for the 3rd time": { text: "a dog barks", ordinal: 3 },
    "When does the truck first stop?": { text: "the truck stop?", ordinal: 1 },
    "the second to last car": { text: "car", ordinal: -2 },
    "LAST woman outdoors": { text: "woman outdoors", ordinal: -1 },
    "2 people pause for a second": { text: "2 people pause for a second" },
    "first aid is given": { text: "first aid is given" },
    "a worker without a helmet climbs": { text: "a worker climbs", without: ["a helmet"] },
    "woman outdoors who isn't looking": { text: "woman outdoors", without: ["looking"] },
    "a street with no cars or buses": { text: "a street", without: ["cars", "buses"] },
    'a man says "not before the first time"': { text: "a man", quotes: ["not before the first time"] },
    "the dog's owner shouts 'don't move'": { text: "the dog's owner", quotes: ["don't move"] },
    "After the second crash, a man runs": {
      text: "a man runs",
      relations: [{ relation: "after", anchors: [anchor("crash", 2)] }],
    },
    "after the crash": { text: "", relations: [{ relation: "after", anchors: [anchor("the crash")] }] },
    "After that, a man runs": { text: "a man runs that" },
    "a woman between the fall and the alarm": {
      text: "a woman",
      relations: [{ relation: "between", anchors: [anchor("the fall"), anchor("the alarm")] }],
    },
    "a ball between two cones": { text: "a ball two cones" },
  };
  for (const [query, plan] of Object.entries(cases)) {
    it(query, () => assert.deepEqual(planQuery(query), { ...PLAIN, relations: [], ...plan }));
  }

  it("never rewrites what is quoted", () => {
    const words = fc.constantFrom("not", "after", "first", "time", "between", "and", "says", "dog", ",");
    const phrase = fc.array(words, { minLength: 1 }).map((parts) => parts.join(" "));
    fc.assert(
      fc.property(phrase, (quote) =>
        assert.deepEqual(planQuery(`a man "${quote}"`), { ...PLAIN, text: "a man", quotes: [quote], relations: [] }),
      ),
      { seed: 1 },
    );
  });
});
