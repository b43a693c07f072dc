import assert from "node:assert/strict";
import { buildQuestions } from "../../src/charxiv/questions.ts";
import { compareSheets } from "../../src/charxiv/report/comparison.ts";
import type { Outcome } from "../../src/charxiv/types.ts";
import { seededRandom } from "../../src/simulator/random.ts";

type Rule = (index: number) => Outcome;

function compare(charts: number, ref: Rule, hyp: Rule, response = (arm: string) => arm) {
  const descriptive = [1, 2, 3, 4].map((qid) => ({ qid, answer: "x" }));
  const chart = { subject: "cs", year: "20", subplots: 1, location: null, descriptive };
  const reasoning = { query: "", answer: "x", type: 1, source: 1 };
  const questions = buildQuestions(Array.from({ length: charts }, (_, id) => ({ id, ...chart, reasoning }))).slice(
    0,
    4 * charts,
  );
  const sheet = (model: string, rule: Rule) => ({
    model,
    responses: new Map(questions.map(({ key }) => [key, response(model)])),
    grades: new Map(questions.map(({ key }, index) => [key, { outcome: rule(index), extracted: "" }])),
  });
  return compareSheets(questions, sheet("ref", ref), sheet("hyp", hyp));
}

const right: Rule = () => "right";
const every =
  (step: number, outcome: Outcome): Rule =>
  (index) =>
    index % step === 0 ? outcome : "right";

describe("comparing two arms on charts", () => {
  it("calls a clear loss worse, and its mirror improved", () => {
    const [loss, gain] = [compare(250, right, every(20, "wrong")), compare(250, every(20, "wrong"), right)];
    assert.deepEqual([loss.verdict, loss.delta, loss.broken, loss.fixed], ["worse", -5, 50, 0]);
    assert.deepEqual([gain.verdict, gain.interval], ["improved", loss.interval!.map((end) => -end).reverse()]);
  });

  it("calls a sure loss below the noise floor unchanged", () => {
    const { verdict, interval } = compare(1000, right, every(200, "wrong"));
    assert.ok(interval![1] < 0);
    assert.equal(verdict, "unchanged");
  });

  it("widens the interval when a chart's questions fail together", () => {
    const width = (hyp: Rule) => compare(250, right, hyp).interval!.reduce((low, high) => high - low);
    assert.ok(width((index) => (index < 40 ? "wrong" : "right")) > 1.8 * width(every(25, "wrong")));
  });

  it("does not pass a few questions that happen to agree", () => {
    assert.match(compare(5, right, right).reason, /About \d+ questions would settle it/);
    assert.deepEqual(
      [1, 5, 30].map((charts) => compare(charts, right, right).verdict),
      ["inconclusive", "inconclusive", "unchanged"],
    );
  });

  it("leaves a failed grading out of the delta, but gives no pass that it could turn", () => {
    const { verdict, delta, broken, compared } = compare(250, right, every(10, "failed"));
    assert.deepEqual([verdict, delta, broken, compared], ["inconclusive", 0, 0, 900]);
    assert.equal(compare(250, right, every(500, "failed")).verdict, "unchanged");
  });

  it("knows that the same ungraded response cannot differ between the arms", () => {
    const ungraded = every(5, "ungraded");
    assert.equal(compare(250, ungraded, ungraded).verdict, "inconclusive");
    assert.equal(compare(250, ungraded, ungraded, () => "the same").verdict, "unchanged");
  });

  it("rarely calls an equal pair worse, or passes a loss of the margin", () => {
    const random = seededRandom("charts");
    const chance =
      (share: number): Rule =>
      () =>
        random.chance(share) ? "right" : "wrong";
    const share = (wanted: RegExp, ref: Rule, hyp: Rule) =>
      Array.from({ length: 400 }, () => compare(25, ref, hyp)).filter(({ verdict }) => wanted.test(verdict)).length /
      400;
    assert.ok(share(/worse/, chance(0.7), chance(0.7)) <= 0.05);
    assert.ok(share(/unchanged|improved/, right, chance(0.97)) <= 0.08);
  });
});
