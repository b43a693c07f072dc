import assert from "node:assert/strict";
import fc from "fast-check";
import type { Matching } from "../../../src/judge/judgement.ts";
import { judgeOffline } from "../../../src/judge/offline/judge-task.ts";
import { judged } from "../../support/agreement.ts";
import { captionOf, lossy, randomScript, type Script, seeded } from "../../support/runs.ts";

const DOCK: Script = {
  entities: [
    ["E1", "person", "worker", "orange vest"],
    ["E2", "person", "worker", "blue shirt"],
    ["E3", "vehicle", "forklift", "red"],
  ],
  events: [
    [1, 2, "E1 fall"],
    [3, 5, "E2 pick_up the box"],
    [6, 8, "E3 collide_with E2"],
  ],
  interactions: [],
  critical: [],
};

function missed({ truth, pairs }: Matching) {
  return truth.filter((_, at) => !pairs.some(([paired]) => paired === at)).map(({ label }) => label);
}

async function missedAfter(from: string, to: string) {
  const gt = captionOf(DOCK);
  assert.ok(gt.includes(from));
  const { entities, events } = await judged(gt, gt.replace(from, to));
  return [...missed(entities), ...missed(events)];
}

async function scores(gt: string, caption: string) {
  const { composite, entityF1, eventF1 } = await judged(gt, caption);
  return [composite, entityF1, eventF1];
}

function renumberedAndReversed(script: Script): Script {
  const renumbered: Script = JSON.parse(JSON.stringify(script).replace(/E(\d)/g, (_, id) => `E${9 - Number(id)}`));
  return { ...renumbered, entities: renumbered.entities.toReversed(), events: renumbered.events.toReversed() };
}

describe("the offline judge on structured captions", () => {
  it("names each item's entity and time", async () => {
    const { entities, events } = await judged(captionOf(DOCK), captionOf(DOCK));
    assert.deepEqual(entities.truth[0], { label: "E1 worker (orange vest)", entityId: "E1" });
    assert.deepEqual(events.truth[0], { label: "E1 fall", time: { start: 1, end: 2 } });
  });

  it("is not swayed by order or numbering", () =>
    fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const random = seeded(seed);
        const [truth, other] = [randomScript(random, 0), lossy(randomScript(random, 0), random, 0.2)];
        assert.deepEqual(await scores(captionOf(truth), captionOf(renumberedAndReversed(truth))), [1, 1, 1]);
        assert.deepEqual(
          await scores(captionOf(truth), captionOf(renumberedAndReversed(other))),
          await scores(captionOf(truth), captionOf(other)),
        );
      }),
      { seed: 1 },
    ));

  it("pairs look-alikes by what they do", async () => {
    const twins: Script = { ...DOCK, entities: DOCK.entities.map(([id]) => [id, "person", "worker", ""]) };
    const { entities } = await judged(captionOf(twins), captionOf(renumberedAndReversed(twins)));
    assert.deepEqual(
      entities.pairs.map(([, at]) => entities.candidate[at]!.entityId),
      ["E8", "E7", "E6"],
    );
  });

  const cases: [what: string, from: string, to: string, lost: string[]][] = [
    ["a broader term", "subtype: forklift", "subtype: vehicle", []],
    ["a person by their looks", "subtype: worker", "subtype: woman", []],
    ["a near colour", "attributes: red", "attributes: crimson", []],
    ["an everyday verb", "E1 fall", "E1 collapses", []],
    ["free words", "E1 fall", "E1 is falling", []],
    ["a collision told the other way round", "E3 collide_with E2", "E2 collide_with E3", []],
    ["a second's delay", "[1.0–2.0 s]", "[2.0–3.0 s]", []],
    ["another colour, which spares the event", "orange vest", "green vest", ["E1 worker (orange vest)"]],
    ["another kind", "subtype: forklift", "subtype: bicycle", ["E3 forklift (red)", "E3 collide with E2"]],
    ["another actor", "E1 fall", "E2 fall", ["E1 fall"]],
    ["another time", "[1.0–2.0 s]", "[8.0–9.0 s]", ["E1 fall"]],
    ["the opposite action", "pick_up", "put_down", ["E2 pick up the box"]],
    ["another object", "the box", "the phone", ["E2 pick up the box"]],
    ["another victim", "collide_with E2", "collide_with E1", ["E3 collide with E2"]],
    ["an actor that is not listed", "E1 fall", "E9 fall", ["E1 fall"]],
    ["a denied attribute", "orange vest", "no vest", ["E1 worker (orange vest)"]],
    ["the denial of what GT does not mention", "orange vest", "orange vest, no helmet", []],
    ["a near miss", "E1 fall", "E1 almost falls", ["E1 fall"]],
    ["a denial", "E1 fall", "E1 does not fall", ["E1 fall"]],
  ];
  for (const [what, from, to, lost] of cases) {
    it(`${lost.length > 0 ? "notices" : "accepts"} ${what}`, async () =>
      assert.deepEqual(await missedAfter(from, to), lost));
  }

  it("marks down entities that lose all their attributes", async () => {
    const bare: Script = { ...DOCK, entities: DOCK.entities.map(([id, category, kind]) => [id, category, kind, ""]) };
    const [composite, entityF1] = await scores(captionOf(DOCK), captionOf(bare));
    assert.ok(composite! < 0.9);
    assert.equal(entityF1, 1);
  });

  it("gives nothing for repeats", async () => {
    const partial = { ...DOCK, events: DOCK.events.slice(0, 1) };
    const [gt, once] = [captionOf(DOCK), await judged(captionOf(DOCK), captionOf(partial))];
    const looped = await judged(gt, captionOf({ ...partial, events: Array(20).fill(DOCK.events[0]) }));
    const drifting = await judged(
      gt,
      captionOf({ ...partial, events: [1, 2, 3, 4].map((start) => [start, start + 1, "E1 fall"]) }),
    );
    assert.equal(looped.combined, once.combined);
    assert.ok(drifting.combined < once.combined);
  });
});

describe("the offline judge on prose", () => {
  const GT = "A man in a red shirt opens the gate. A woman rides a bicycle. A dog chases a blue car.";

  it("quotes the text", async () => {
    const { entities, events } = await judged(GT, GT);
    assert.deepEqual(
      entities.truth.map(({ label }) => label),
      ["man", "red shirt", "gate", "woman", "bicycle", "dog", "blue car"],
    );
    assert.deepEqual(
      events.truth.map(({ label }) => label),
      ["man in a red shirt opens the gate", "woman rides a bicycle", "dog chases a blue car"],
    );
  });

  it("scores the same sentences 1, in any order and number", async () => {
    const shuffled = GT.split(/(?<=\.) /)
      .toReversed()
      .join(" ");
    assert.deepEqual(await scores(GT, `${shuffled} `.repeat(50)), [1, 1, 1]);
  });

  it("accepts other words and the passive voice", async () => {
    const caption =
      "The gate is opened by a guy wearing a red shirt. A lady is riding a bike. A blue automobile is chased by a dog.";
    assert.deepEqual((await scores(GT, caption)).slice(1), [1, 1]);
  });

  it("binds colours to things and actions to actors", async () => {
    const { entities, events } = await judged(
      GT,
      "A woman opens the gate. A man in a blue shirt rides a bicycle. A dog chases a red car.",
    );
    assert.deepEqual(missed(entities), ["man", "red shirt", "blue car"]);
    assert.equal(missed(events).length, 2);
  });

  it("counts crowds and signs as entities, and not moods or hands", async () => {
    const { entities } = await judged("A crowd with raised hands passes a stop sign amid rising tension.", "");
    assert.deepEqual(missed(entities), ["crowd", "stop sign"]);
  });

  it("takes no unit of time for a thing, as in this caption by SmolVLM2-500M", async () => {
    const caption = "The video shows a white car driving down a parking lot, with the time stamp of 0 s to 10 s.";
    assert.deepEqual(missed((await judged(caption, "")).entities), ["white car"]);
  });

  it("respects negation", async () => {
    const { entities, events } = await judged(
      "A worker falls. There is smoke.",
      "The worker does not fall. There is no smoke.",
    );
    assert.deepEqual([missed(entities), missed(events)], [["smoke"], ["worker falls"]]);
  });

  it("gives nothing for padding", async () => {
    const caption = "A man opens the gate.";
    const plain = await judged(GT, caption);
    for (const padding of [
      "A person opens the gate. The guy is opening the gate.",
      "Someone moves. There are things and objects in the scene. The camera pans.",
      "Overall, the video offers an engaging look at daily life.",
      "A chef slices onions in a kitchen.",
    ]) {
      assert.ok((await judged(GT, `${caption} ${padding}`)).combined <= plain.combined, padding);
    }
  });

  it("scores an empty or garbled caption 0", async () => {
    for (const caption of ["", "一个男人打开了门", "%%% zxq ###"])
      assert.deepEqual(await scores(GT, caption), [0, 0, 0]);
  });

  it("compares prose with a structured caption, either way round", async () => {
    const prose = "A worker in an orange vest falls. A red forklift crashes into a worker in a blue shirt.";
    for (const [gt, caption] of [
      [captionOf(DOCK), prose],
      [prose, captionOf(DOCK)],
    ]) {
      assert.equal((await judged(gt!, caption!)).events.pairs.length, 2);
    }
  });

  it("refuses ground truth in another language, where both arms would score alike", async () => {
    const task = {
      chunkId: 0,
      window: null,
      gt: "一个男人打开了门。",
      ref: "男人开门。",
      hyp: "一只猫。",
      context: "",
      repeat: 1,
    };
    const outcome = judgeOffline(task);
    assert.match("failure" in outcome ? outcome.failure : "", /not in English/);
  });
});

describe("events in prose", () => {
  it("are other events when done to other things", async () => {
    const { events } = await judged(
      "A cook chops a lemon. She chops an onion.",
      "A cook chops an onion. She chops a potato.",
    );
    assert.deepEqual([events.truth.length, events.candidate.length, events.pairs], [2, 2, [[1, 0]]]);
  });

  it("leave out states", async () => {
    const { events } = await judged("A man holding a cup opens a box that contains books.", "A man.");
    assert.deepEqual(
      events.truth.map(({ label }) => /opens/.test(label)),
      [true],
    );
  });
});
