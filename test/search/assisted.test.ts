import assert from "node:assert/strict";
import { chooseModel } from "../../src/judge/choose.ts";
import { searchWithModel } from "../../src/search/assisted.ts";
import { startModelMock } from "../support/model-mock.ts";
import { indexOf } from "./footage.ts";

const index = indexOf("A soldier guards a door.", "An empty yard.", "A woman in military gear stands by a door.");
let models = 0;

async function searchThroughMock(query: string, plan: unknown, verdict: (visual: string) => object) {
  const mock = await startModelMock({
    reply({ user }) {
      if (user.includes('"request"')) return JSON.stringify(plan);
      const { captions } = JSON.parse(user.slice(0, user.lastIndexOf("]}") + 2));
      return JSON.stringify({
        verdicts: captions.map(({ n, visual }: { n: number; visual: string }) => ({ n, ...verdict(visual) })),
      });
    },
  });
  try {
    const { model } = (await chooseModel({
      judge: "openai",
      judgeUrl: `${mock.url}/v1`,
      judgeModel: `m${models++}`,
      maxWorkers: 4,
    }))!;
    const result = await searchWithModel(index, query, model, new AbortController().signal);
    return { ...result, full: result.hits.filter(({ match }) => match === "full") };
  } finally {
    await mock.close();
  }
}

describe("searching with a model", () => {
  const plan = { text: "a female soldier by a door" };

  it("plans a Chinese query, and promotes a hit that it can quote", async () => {
    const { full } = await searchThroughMock("门边的女兵", plan, (visual) => ({
      shows: visual.includes("woman"),
      quote: "woman in military gear",
    }));
    assert.deepEqual(
      full.map(({ id, evidence }) => [id, evidence[0]!.text]),
      [["2", "woman in military gear"]],
    );
  });

  it("promotes nothing on a quotation that is made up, empty or trivial", async () => {
    for (const quote of ["a female soldier", "", "a"]) {
      assert.deepEqual((await searchThroughMock("query", plan, () => ({ shows: true, quote }))).full, [], quote);
    }
  });

  it("lowers a full match, and traces why", async () => {
    const { full, trace } = await searchThroughMock("query", { text: "a soldier" }, () => ({
      shows: false,
      missing: "a uniform",
    }));
    assert.deepEqual(
      [full, trace.steps.find(({ name }) => name === "model")!.dropped[0]!.reason],
      [[], "lacks a uniform"],
    );
  });

  it("counts promoted hits for an ordinal", async () => {
    const { full } = await searchThroughMock("query", { text: "a soldier by a door", ordinal: 2 }, () => ({
      shows: true,
      quote: "military gear",
    }));
    assert.deepEqual(
      full.map(({ id }) => id),
      ["2"],
    );
  });

  it("falls back to the rules, and says so", async () => {
    const { full, notes, trace } = await searchThroughMock("a soldier", { ordinal: 0 }, () => ({}));
    assert.deepEqual([full[0]!.id, trace.plannedBy, notes.length], ["0", "rules", 2]);
  });
});
