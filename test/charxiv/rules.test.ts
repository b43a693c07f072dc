import assert from "node:assert/strict";
import fc from "fast-check";
import { gradeByRules } from "../../src/charxiv/grade/rules.ts";
import { buildQuestions } from "../../src/charxiv/questions.ts";

/** `kind` is a descriptive question's number, or a reasoning question's answer type. */
function grade(kind: number | `type ${number}`, answer: string, response: string) {
  const type = typeof kind === "string" ? Number(kind.slice(5)) : 1;
  const descriptive = typeof kind === "number" ? [{ qid: kind, answer }] : [];
  const reasoning = { query: "Is it higher or lower?", answer, type, source: 1 };
  const [question] = buildQuestions([
    { id: 1, subject: "cs", year: "20", subplots: 1, location: null, descriptive, reasoning },
  ]);
  return gradeByRules(question!, response)?.outcome ?? "judge";
}

const NA = "Not Applicable";
const CASES: [...Parameters<typeof grade>, string][] = [
  [1, "(b) Loss curve", '"loss curve".', "right"],
  [1, "Loss curve", "Accuracy", "wrong"],
  [1, "Loss curve", "Loss", "judge"],
  [1, NA, "It has none.", "judge"],
  [1, NA, "Unspecified", "judge"],
  [2, "α", "$\\alpha$", "right"],
  [2, "Time (s)", 'The label of the x-axis is "Time (s)".', "right"],
  [2, "Time", 'The label is not "Time".', "judge"],
  [2, "Time", NA, "wrong"],
  [2, "iCaRL*", "iCaRL", "judge"],
  [4, "0.50", "**.5**", "right"],
  [4, "-5", "5", "wrong"],
  [4, "-5", "−5", "right"],
  [4, "102", "10²", "wrong"],
  [4, "100", "10²", "judge"],
  [4, "12", "1 2", "judge"],
  [4, "1.5", "1,5", "judge"],
  [8, "1000", "Ticks are 1,000 and 2,000.\nAnswer: 1e3", "right"],
  [8, "5", "5 or 10", "judge"],
  [8, "5", "The answer is 5.\nOn second thought, the answer is 10.", "wrong"],
  [8, "5", "The answer is 5, but it could be 10.", "judge"],
  [8, "5", "The answer is 5. (This answer is directly read from the axis.)", "right"],
  [8, "5", "10\n\nMy answer is based on the ticks, which are 2.5 apart.", "wrong"],
  [8, "0.5", "50%", "judge"],
  [10, "3", "There are three lines in the plot.", "right"],
  [10, "3", "3 solid lines and 2 dashed lines", "judge"],
  [10, NA, "0", "wrong"],
  [10, NA, "There are no lines.\nAnswer: 0", "judge"],
  [10, NA, "N/A", "right"],
  [11, "No", "No, they stay apart.", "right"],
  [11, "yes", "No", "wrong"],
  [11, NA, "No", "wrong"],
  [11, NA, "No lines are plotted.", "judge"],
  [13, "a1, b2, c3", "a1; b2, and c3", "right"],
  [13, "a1, b2, c3", "b2, a1, c3", "wrong"],
  [13, "a1, b2, c3", "a1, b2", "wrong"],
  [14, "4", "The maximum is 5 and the minimum is 4.", "judge"],
  [14, "4", "5 - 1 gives $\\boxed{4}$", "right"],
  [16, "increases", "goes up", "judge"],
  [18, "2 by 3", "2x3", "right"],
  [18, "2 by 3", "3 rows and 2 columns", "wrong"],
  [18, "2 by 3", "3 columns and 2 rows", "judge"],
  [19, "4", "", "wrong"],
  ["type 1", "Ours, Baseline", "Answer: baseline, ours", "right"],
  ["type 1", "(2, 60)", "(60, 2)", "judge"],
  ["type 2", "higher", "greater", "judge"],
  ["type 2", "higher", "Lower.", "wrong"],
  ["type 2", "No", "Yes.", "wrong"],
  ["type 3", "94.0", "94", "right"],
  ["type 4", "2.50", "2.51", "wrong"],
];

describe("grading charts by rules", () => {
  for (const [kind, answer, response, expected] of CASES) {
    it(`${kind}: ${JSON.stringify(response)} for "${answer}" is ${expected === "judge" ? "left to the judge" : expected}`, () => {
      assert.equal(grade(kind, answer, response), expected);
    });
  }

  it("accepts any answer given back, and a number only if it is equal", () => {
    const qid = fc.integer({ min: 1, max: 19 });
    const echoed = fc.property(
      qid,
      fc.string({ unit: "grapheme" }),
      fc.stringMatching(/^[a-z]\w{0,9}$/),
      (kind, noise, word) => {
        grade(kind, word, noise);
        assert.equal(grade(kind, word, `Answer: ${word}`), "right");
      },
    );
    fc.assert(echoed, { seed: 1, numRuns: 300 });
    const tenths = fc.integer({ min: -30, max: 30 }).map((value) => value / 10);
    const numbers = fc.property(
      tenths,
      tenths,
      (a, b) => grade(8, String(a), b.toFixed(2)) === (a === b ? "right" : "wrong"),
    );
    fc.assert(numbers, { seed: 1, numRuns: 300 });
  });
});
