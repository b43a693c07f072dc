import assert from "node:assert/strict";
import fc from "fast-check";
import { UnreadableQuery } from "../../src/search/query-text.ts";
import { search } from "../../src/search/search.ts";
import { captionOf, type Script } from "../support/runs.ts";
import { full, indexOf } from "./footage.ts";

const IDLE = "An empty yard.";

function dock(...events: Script["events"]) {
  const entities: Script["entities"] = [
    ["E1", "person", "worker", "orange vest"],
    ["E2", "person", "worker", "blue shirt, no helmet"],
    ["E3", "vehicle", "forklift", "red"],
    ["E4", "object", "box", "cardboard"],
  ];
  return captionOf({ entities, events, interactions: [], critical: [] });
}

describe("searching prose", () => {
  it("finds a llama by 'animal', and an animal by 'llama' only as a near match", () => {
    assert.deepEqual(full(indexOf(IDLE, "A llama walks toward a fence."), "animal"), ["10-20"]);
    const [hit] = search(indexOf(IDLE, "An animal walks."), "a llama is walking").hits;
    assert.deepEqual([hit!.id, hit!.match, hit!.missing], ["1", "near", ["llama"]]);
  });

  it("finds the first time, weakly ranked among 200 stronger ones", () => {
    const weak =
      "Far away, behind crates, barrels, ropes and a rusty tractor, a small terrier briefly leaps in the evening mist.";
    const index = indexOf(IDLE, weak, ...Array.from({ length: 200 }, () => [IDLE, "A dog jumps."]).flat());
    assert.notEqual(search(index, "a dog jumps", { top: 200 }).hits.at(-1)!.id, "1");
    assert.deepEqual(full(index, "the first time a dog jumps"), ["10-20"]);
    assert.deepEqual(full(index, "the last time a dog jumps"), ["4010-4020"]);
  });

  it("counts adjacent chunks as one event", () => {
    const index = indexOf("A dog barks.", "A dog barks loudly.", IDLE, "The dog is barking.");
    assert.deepEqual(full(index, "first time a dog barks"), ["0-20"]);
    assert.deepEqual(full(index, "second time a dog barks"), ["30-40"]);
    const third = search(index, "third time a dog barks");
    assert.deepEqual([third.hits[0]!.missing, third.notes.length], [["the 3rd time"], 1]);
  });

  it("gives no full match for a near miss, another's clothes, or a thing that sounds like the action", () => {
    const index = indexOf(
      "A worker almost falls.",
      "A man in a black coat waves to a woman in a red coat.",
      "A dog chases a cat.",
    );
    for (const query of ["falling", "a man in a red coat", "a cat chases a dog"])
      assert.deepEqual(full(index, query), []);
    assert.deepEqual(full(index, "a worker almost falls"), ["0-10"]);
    assert.deepEqual(full(index, "a woman in a red coat"), ["10-20"]);
    assert.deepEqual(full(index, "a dog chases a cat"), ["20-30"]);
  });

  it("finds reported speech without quotation marks", () =>
    assert.deepEqual(full(indexOf("A door closes.", `${IDLE} | Hold the door!`), "someone says hold the door"), [
      "10-20",
    ]));

  it("binds colours, actors and targets", () => {
    const index = indexOf("A man in a red shirt washes a blue car. A woman opens a door. There is a window.");
    for (const query of ["a blue car", "a man washes a car", "a car is washed by a man", "someone opens the door"])
      assert.deepEqual(full(index, query), ["0-10"], query);
    for (const query of ["a red car", "a woman washes a car", "a woman opens a window"])
      assert.deepEqual(full(index, query), [], query);
    assert.deepEqual(search(index, "a red car").hits[0]!.missing, ["red car"]);
  });

  it("reads clauses, counts and split verbs", () => {
    const index = indexOf(
      "A forklift collides with a rack and boxes fall. Two ladies open a door. A man sees a key and picks it up.",
    );
    for (const query of ["boxes falling", "forklift crash", "2 women", "the door opens", "a guy grabs a key"])
      assert.deepEqual(full(index, query), ["0-10"], query);
    for (const query of ["a forklift falls", "three women"]) assert.deepEqual(full(index, query), [], query);
  });

  it("follows an actor into the next sentence, and an action into the next chunk", () => {
    assert.deepEqual(full(indexOf("A dog is in the yard. The animal jumps. It barks."), "a dog jumps and barks"), [
      "0-10",
    ]);
    const index = indexOf(IDLE, "A man picks up a box.", "The man leaves.");
    assert.deepEqual(full(index, "a man picks up a box and then leaves"), ["10-30"]);
  });

  it("respects negation in the caption and in the query", () => {
    const index = indexOf(
      "A worker in a helmet climbs.",
      IDLE,
      "A worker with no helmet climbs.",
      IDLE,
      "No one falls. The man does not run. There is no smoke.",
    );
    assert.deepEqual(full(index, "a worker without a helmet climbs"), ["20-30"]);
    assert.deepEqual(full(index, "helmet"), ["0-10"]);
    for (const query of ["smoke", "falls", "a man runs"]) assert.deepEqual(full(index, query), [], query);
  });

  it("holds to time relations", () => {
    const index = indexOf(
      "A man waves.",
      "A truck arrives.",
      "A man waves.",
      "A siren flashes.",
      "A man waves. A dog barks.",
    );
    assert.deepEqual(full(index, "a man waves before the truck arrives"), ["0-10"]);
    assert.deepEqual(full(index, "a man waves after the truck arrives"), ["20-30", "40-50"]);
    assert.deepEqual(full(index, "a man waves between the truck and the siren"), ["20-30"]);
    assert.deepEqual(full(index, "a man waves during the barking"), ["40-50"]);
    assert.deepEqual(full(index, "a dog barks after the third time a man waves"), ["40-50"]);
    assert.deepEqual(full(index, "a truck after the siren"), []);
  });

  it("gives only near matches when the anchor is not found", () => {
    const { hits, notes, trace } = search(indexOf("A man waves."), "a man waves after the explosion");
    assert.deepEqual([hits[0]!.match, hits[0]!.missing, trace.anchors[0]!.found], ["near", ["explosion"], null]);
    assert.match(notes[0]!, /No caption shows "the explosion"/);
  });

  it("finds dialogue whatever its case and punctuation, and only whole words", () => {
    const index = indexOf("A man talks. | Don’t move, Tom!", IDLE, "A woman talks. | Stop the concatenation. 别动");
    assert.deepEqual(search(index, `"don't move tom"`).hits[0]!.evidence, [
      { kind: "dialogue", text: "Don’t move, Tom!" },
    ]);
    assert.deepEqual(
      [full(index, '"cat"'), full(index, '"别动"'), full(index, 'a woman says "Tom"')],
      [[], ["20-30"], []],
    );
  });

  it("traces why each candidate was dropped", () => {
    const { trace } = search(
      indexOf("A dog in a hat barks.", "A dog sleeps.", "A dog barks."),
      "a dog without a hat barks",
    );
    const reasons = trace.steps.flatMap(({ name, dropped }) =>
      dropped.map(({ id, reason }) => `${name} ${id}: ${reason}`),
    );
    assert.deepEqual(reasons, ['negation 0: it shows "a hat"', "verify 1: lacks barks"]);
    assert.deepEqual([trace.terms.entities, trace.terms.actions], [["dog"], ["barks"]]);
  });

  it("says when a query is empty, too long or not English", () => {
    const cases = { " ? ": /empty/, ["dog ".repeat(300)]: /longer than/, 室外的金发女人: /English/ };
    for (const [query, message] of Object.entries(cases)) assert.throws(() => search(indexOf(IDLE), query), message);
  });

  it("answers any query with well-formed hits, or a message", () => {
    const index = indexOf("A man waves. | hello there", dock([11, 12, "E1 fall"]), "");
    const piece = fc.oneof(
      fc.constantFrom(
        ..."man waves worker falls not after between and first time then , \" the hello or nobody says right before don't no one".split(
          " ",
        ),
      ),
      fc.string(),
    );
    const holds = (pieces: string[]) => {
      try {
        return search(index, pieces.join(" ")).hits.every(
          (hit) =>
            hit.startMs <= hit.keyMs &&
            hit.keyMs < hit.endMs &&
            hit.evidence.length > 0 &&
            (hit.match === "full") === (hit.missing.length === 0),
        );
      } catch (error) {
        return error instanceof UnreadableQuery;
      }
    };
    fc.assert(fc.property(fc.array(piece), holds), { seed: 1, numRuns: 500 });
  });
});

describe("searching structured captions", () => {
  const index = indexOf(
    dock([1, 3, "E1 pick_up E4"], [7, 10, "E3 approach E2"]),
    dock([0, 2, "E3 approach E2"], [4, 5, "E3 collide_with E2"], [5, 6, "E2 fall"]),
    dock([21, 22, "E1 fall"], [27, 29, "E1 fall"]),
  );

  it("gives the event's own time, in video time", () => {
    assert.deepEqual(full(index, "someone lifts a box"), ["1-3"]);
    assert.deepEqual(full(index, "a worker crashes into a vehicle"), ["14-15"]);
    assert.deepEqual(full(index, "a collision"), ["14-15"]);
  });

  it("joins an event that crosses a chunk's edge, and counts two in one chunk", () => {
    assert.deepEqual(full(index, "a forklift approaches"), ["7-12"]);
    assert.deepEqual(full(index, "the third time a worker falls"), ["27-29"]);
  });

  it("spans two actions to the end of the second", () =>
    assert.deepEqual(full(index, "a worker lifts a box and then a forklift approaches"), ["1-12"]));

  it("knows who did it", () => {
    assert.deepEqual(full(index, "the worker in the blue shirt falls"), ["15-16"]);
    assert.deepEqual(full(index, "a worker approaches the forklift"), []);
    assert.deepEqual(full(index, "a worker picks up a forklift"), []);
  });

  it("takes no attribute for an actor", () => {
    const entities: Script["entities"] = [["E1", "vehicle", "truck", "white, driver inside"]];
    const truck = indexOf(captionOf({ entities, events: [[1, 2, "E1 exit"]], interactions: [], critical: [] }));
    assert.deepEqual([full(truck, "somebody leaves"), full(truck, "a white vehicle leaves")], [[], ["1-2"]]);
    assert.deepEqual(full(indexOf("A white truck leaves."), "a person"), []);
  });

  it("orders events within a chunk", () => {
    assert.deepEqual(full(index, "the first fall after the collision"), ["15-16"]);
    assert.deepEqual(full(index, "a worker falls before the collision"), []);
  });
});
