import assert from "node:assert/strict";
import { parseCaption } from "../../src/captions/parse.ts";
import { incidentsOf, matchIncidents } from "../../src/incidents/in-words.ts";
import { captionOf } from "../support/runs.ts";

const sought = (kinds: string[] = [], quotes: { kind: string; quote: string }[] = []) => ({
  window: null,
  kinds,
  quotes,
});
const kinds = (text: string, ...args: Parameters<typeof sought>) =>
  incidentsOf(parseCaption(text), sought(...args)).map(({ type }) => type);

describe("incidents in prose", () => {
  const told: Record<string, string[]> = {
    fall: [
      "A worker in an orange vest falls from the ladder.",
      "He loses his balance and tumbles to the ground.",
      "The supervisor carrying a box trips over a cable.",
      "A woman slips on the wet floor.",
      "A man does not see the pallet and falls. After the fall he sits up.",
      "Two people help the fallen worker.",
      "A fall is seen near the rack.",
      "Someone has fallen off the dock.",
      "A driver without a cap falls.",
      '{"events": [{"type": "fall", "description": "Near the rack, by the door."}]}',
    ],
    fire_or_smoke: ["A fire burns in a bin.", "Thick smoke rises from the pallet.", "The van is in flames."],
    collision: ["A forklift hits the rack.", "Two cars collide.", "A cyclist is struck by a van."],
    fight: ["Two men fight by the gate.", "A man punches another man.", "They shove each other."],
    theft: ["A woman steals a parcel.", "A rider snatches her bag."],
    medical_event: ["A man lies motionless.", "A shopper faints."],
    unauthorized_access: ["A man climbs over the fence.", "An intruder enters."],
    crowd_surge: ["The crowd surges toward the exit."],
    unattended_object: ["A suitcase is left unattended."],
    emergency_response: ["An ambulance arrives."],
    rule_violation: [
      "A worker is not wearing a hard hat.",
      "A man without a helmet climbs.",
      "A car runs a red light.",
    ],
  };
  for (const [kind, sentences] of Object.entries(told))
    it(`finds ${kind}`, () =>
      assert.deepEqual(
        sentences.filter((text) => `${kinds(text)}` !== kind),
        [],
      ));

  it("finds none in what is denied, only nearly happens, or means something else", () => {
    const harmless = [
      "No one falls.",
      "The worker does not fall.",
      "There is no fire, smoke or collision.",
      "There are no signs of fire or smoke.",
      "Smoke is not visible.",
      "Fire: No",
      "A man almost falls.",
      "The forklift brakes to avoid a collision.",
      "He works at risk of falling.",
      "A box falls from the shelf.",
      "A worker watches as a box falls.",
      "Snow is falling on the yard.",
      "A fallen tree lies by the road.",
      "A man falls asleep.",
      "A fire extinguisher hangs beside the fire exit and a smoke detector.",
      "The worker wears fall protection.",
      "A man smokes a cigarette.",
      "A boy kicks a ball to his father.",
      "A player hits the ball.",
      "Waves crash on the rocks.",
      "Nobody is without a hard hat.",
      "A worker in a helmet does not move.",
      "He slips on his jacket.",
    ];
    assert.deepEqual(
      harmless.filter((text) => kinds(text).length > 0),
      [],
    );
  });

  it("finds the user's own kinds in other words, and not their denial", () => {
    const own = ["spill", "no hard hat", "door left open", "fall"];
    assert.deepEqual(kinds("Oil is spilled. A man works without a helmet. He leaves the door open. He falls.", own), [
      "spill",
      "no_hard_hat",
      "door_left_open",
      "fall",
    ]);
    assert.deepEqual(kinds("There is no spill. A man in a hard hat opens a box by the door.", own), []);
  });

  it("takes a model judge's quote in any caption that holds it", () => {
    const quotes = [{ kind: "fall", quote: "the worker ends up on his back" }];
    assert.deepEqual(kinds("Then the worker ends up on his back.", [], quotes), ["fall"]);
    assert.deepEqual(kinds("The worker ends his shift.", [], quotes), []);
  });

  it("counts a yes beside the prose as an incident of its own, which words cannot stand in for", () => {
    assert.deepEqual(kinds("Fire: Yes\nA fire burns."), ["fire_or_smoke", "alert"]);
    assert.deepEqual(kinds("Fire: No\nA fire burns."), ["fire_or_smoke"]);
  });

  it("counts one kind again only at a time far from the first", () => {
    assert.deepEqual(kinds("<1><2>A man falls.<3><4>He falls again.<30><31>A woman falls."), ["fall", "fall"]);
  });

  it("lets prose catch what a record or a label lists, and only that", () => {
    const gt = parseCaption(
      captionOf({
        entities: [["E1", "person", "worker", "cap"]],
        events: [],
        interactions: [],
        critical: [["fall", 3, "E1"]],
      }),
    );
    const caught = (truth: typeof gt.criticalEvents, source: typeof gt | null, text: string) =>
      matchIncidents(truth, source, parseCaption(text), sought()).pairs.length;
    assert.equal(caught(gt.criticalEvents, gt, "The worker falls beside the rack."), 1);
    assert.equal(caught(gt.criticalEvents, gt, "The worker is seen beside the rack. A box falls."), 0);
    const label = (type: string) => [{ type, description: "", time: null, participants: [] }];
    assert.equal(caught(label("worker_falls_off_ladder"), null, gt.text), 1);
    assert.equal(caught(label("spill"), null, gt.text), 0);
    assert.equal(caught(label("spill"), null, "A drum spills oil."), 1);
    assert.equal(caught(label("incident"), null, "Two cars collide."), 1);
  });
});
