import assert from "node:assert/strict";
import fc from "fast-check";
import { readAnswer } from "../../src/captions/reply/answer.ts";
import { differInForm, recogniseTask } from "../../src/captions/task.ts";
import { captionOf, randomScript, seeded } from "../support/runs.ts";
import { ANSWER_FORMS } from "../support/wrappers.ts";

const chunks = (write: (yes: boolean) => string) =>
  Array.from({ length: 30 }, (_, id) => ({ id, window: null, text: write(id % 5 === 0) }));
const record = () => captionOf(randomScript(seeded(1), 0));

describe("reading an answer", () => {
  for (const [name, write] of Object.entries(ANSWER_FORMS)) {
    it(name, () => {
      for (const yes of [true, false]) {
        const { raisesAlert, says } = readAnswer(write(yes));
        assert.deepEqual([raisesAlert, says], [yes, yes]);
      }
      assert.equal(recogniseTask(chunks(write), chunks(write)), "answers");
    });
  }

  it("raises an alert exactly where RT-VLM does, whatever the reply means", () => {
    const words = fc.constantFrom("No", "YES", "eyes", "untrue", "y", "es", "affirmative", '{"a": 1}', ".", " ", "\n");
    fc.assert(
      fc.property(fc.array(words), (parts) => {
        const lowered = parts.join("").toLowerCase();
        return readAnswer(parts.join("")).raisesAlert === (lowered.includes("yes") || lowered.includes("true"));
      }),
      { seed: 15, numRuns: 500 },
    );
    assert.deepEqual(
      [readAnswer("No. His eyes are shut.").raisesAlert, readAnswer("No. His eyes are shut.").says],
      [true, false],
    );
  });

  it("finds none in a description, a doubt, an error or the question itself", () => {
    for (const text of [
      "",
      "A man climbs.",
      "I cannot tell.",
      "Error: No response generated",
      "Answer yes or no.",
      "Yes/no?",
      '{"alert": 1}',
    ])
      assert.equal(readAnswer(text).says, null, text);
    assert.equal(readAnswer("There is no one without a hard hat.").says, false);
  });
});

describe("recognising a task", () => {
  it("takes records, prose, and descriptions with a yes-or-no field for captions", () => {
    const long = (yes: boolean) => JSON.stringify({ hazard: yes, description: "A man lifts a box. ".repeat(12) });
    const constant = () => JSON.stringify({ daytime: true, description: "A man lifts a box." });
    for (const write of [record, () => "No one is there. A van parks.", long, constant])
      assert.equal(recogniseTask(chunks(write), chunks(write)), "captions");
    assert.equal(recogniseTask(chunks(long), null), "answers");
  });

  it("tells another form throughout from one that fails now and then", () => {
    assert.ok(
      differInForm(
        chunks(record),
        chunks(() => "A van parks."),
      ),
    );
    assert.ok(
      !differInForm(
        chunks(record),
        chunks((some) => (some ? "A van parks." : record())),
      ),
    );
  });
});
