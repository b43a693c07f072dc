import assert from "node:assert/strict";
import { alternativesOf } from "../../src/search/alternatives.ts";
import { search } from "../../src/search/search.ts";
import { full, indexOf } from "./footage.ts";

const index = indexOf(
  "An empty dock.",
  "<12><15>A forklift enters the dock.<16><19>A worker in a hard hat waves.",
  "<21><24>The forklift lifts a pallet.",
  "<33><37>The forklift exits.",
  "A worker with no helmet carries a crate.",
  "<52><54>He falls.",
  "<61><63>A woman opens the gate.<66><69>A red truck parks.",
  "A box falls from a shelf.",
  "<84><88>Smoke rises.",
  "A man in a helmet talks to a man without a helmet. A dog runs. A car leaves.",
);

function finds(cases: Record<string, string[]>) {
  for (const [query, expected] of Object.entries(cases))
    it(query, () => assert.deepEqual(full(index, query), expected));
}

describe("a query that denies its subject", () => {
  finds({
    "nobody falls": ["0-50", "60-100"],
    "nobody ever falls on the floor": ["0-50", "60-100"],
    "nobody without a helmet": ["16-19"],
    "no worker falls": ["0-50", "60-100"],
    "nothing falls": ["0-50", "60-70", "80-100"],
    "no one is wearing a hard hat": ["40-50", "0-10", "20-40", "50-90"],
    "none of the men wears a helmet or runs": ["0-90"],
    "a worker without a hard hat": ["40-50", "90-100"],
    "a truck parks and no-one waves": ["66-69"],
    "nobody in the dock": ["0-10"],
    "there is nobody": ["0-10", "20-40", "70-90"],
  });

  it("does not take a lost caption for an absence", () =>
    assert.deepEqual(full(indexOf("", "A man falls.", "A yard."), "nobody falls"), ["20-30"]));
});

describe("a query with a broad verb", () => {
  const yard = indexOf(
    "A forklift enters the warehouse.",
    "A truck is parked at the dock.",
    "A worker exits the room.",
    "A car stops at the gate.",
    "A van reverses.",
  );
  const cases = {
    "a vehicle moves": ["0-10", "40-50"],
    "no vehicles are moving": ["10-40"],
    "nothing moves": ["10-20", "30-40"],
    "a forklift comes in": ["0-10"],
    "a truck comes in": [],
    "someone goes out": ["20-30"],
  };
  for (const [query, expected] of Object.entries(cases))
    it(query, () => assert.deepEqual(full(yard, query).sort(), expected));
});

describe("a query of several actions", () => {
  finds({
    "the forklift enters and then exits": ["12-37"],
    "the forklift enters then leaves": ["12-37"],
    "the forklift enters, lifts a pallet and exits": ["12-37"],
    "the forklift exits and then enters": [],
    "a woman opens the gate and then a truck parks": ["61-69"],
    "a truck parks and then a woman opens the gate": [],
    "a dog runs and later a car leaves": ["90-100"],
    "a forklift enters and then a dog runs": [],
  });

  it("names the order, where only that is wrong", () =>
    assert.deepEqual(search(index, "a car leaves and then a dog runs").hits[0]!.missing, ["that order"]));

  it("spans both actions of one chunk", () =>
    assert.deepEqual(full(indexOf("<1><3>A van enters.<7><9>The van exits."), "a van enters and exits"), ["1-9"]));

  it("takes no place for an action", () =>
    assert.deepEqual(full(indexOf("The loading dock. A van leaves."), "a van enters and leaves"), []));

  it("starts at the last time that the first action happens", () => {
    const twice = indexOf("A van arrives.", "A yard.", "A van arrives.", "A yard.", "The van leaves.");
    assert.deepEqual(full(twice, "a van arrives and then leaves"), ["20-50"]);
  });
});

describe("a query for the time beside an event", () => {
  finds({
    "right before the smoke": ["74-84"],
    "What happens after the first fall?": ["54-64"],
    "after the smoke, what happens next": ["88-98"],
    "the 5 seconds before the smoke": ["79-84"],
    "what led up to the smoke": ["74-84"],
    "30s after the smoke": ["88-100"],
    "a minute before the forklift enters": ["0-12"],
    "what happens when the truck parks": ["66-69"],
    "between the smoke and the dog": ["88-90"],
    "a truck parks right after the gate opens": ["66-69"],
    "a dog runs right after the gate opens": [],
  });

  it("shows what happens then, or says that there is no such time", () => {
    assert.equal(search(index, "right after the gate opens").hits[0]!.evidence[0]!.text, "A red truck parks.");
    assert.deepEqual(search(index, "before the empty dock").notes, ["There is no footage before the empty dock."]);
  });
});

describe('a query with "or"', () => {
  finds({ "a green or red truck": ["66-69"], "a green or blue truck": [], "the last time a cat or smoke": ["84-88"] });

  const cases: Record<string, string[]> = {
    "a man or a woman opens the door": ["a man opens the door", "a woman opens the door"],
    "someone opens or closes the gate": ["someone opens the gate", "someone closes the gate"],
    "a worker falls or drops a box": ["a worker falls", "a worker drops a box"],
    "the forklift exits or the dog runs": ["the forklift exits", "the dog runs"],
    "an orange or green vest": ["an orange vest", "an green vest"],
    "a box in the aisle or on a shelf": ["a box in the aisle", "a box on a shelf"],
    "either a dog, a cat or a bird": ["a dog", "a cat", "a bird"],
    "smoke or a worker falls": ["smoke", "a worker falls"],
  };
  for (const [text, expected] of Object.entries(cases))
    it(text, () => assert.deepEqual(alternativesOf(text).sort(), expected.sort()));

  it("is refused past the limit", () =>
    assert.throws(
      () => search(index, Array.from({ length: 60 }, (_, at) => `a dog${at}`).join(" or ")),
      /16 alternatives/,
    ));
});

describe("a query with typos", () => {
  finds({ "forklfit entrs": ["12-15"], "teh forkleeft exits": ["33-37"], "persn opens": ["61-63"] });

  it("says how they were read, and leaves names and quotations alone", () => {
    assert.deepEqual(search(index, "smok").notes, ['"smok" is read as "smoke".']);
    assert.deepEqual(search(index, "a truck and Smoko").notes, ['No caption has "Smoko". Check the spelling.']);
    assert.deepEqual(full(index, '"smok"'), []);
  });

  it("is told apart from another language", () =>
    assert.throws(() => search(index, "ein Gabelstapler fährt rückwärts"), /only English.*"Gabelstapler"/));
});
