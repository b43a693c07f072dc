import assert from "node:assert/strict";
import { incidentsAt, reviewRates, type World } from "./simulation.ts";

// `npm run bench -- schedule` runs the whole grid, with more trials.
const TRIALS = 200;

describe("simulated reviews of 6 scenes of 60 chunks", function () {
  this.timeout(180_000);

  it("pass most equal pairs whose model catches 12 incidents 70% of the time, within five starts", () => {
    const { pass, worse, mostStarts } = reviewRates({ incidents: incidentsAt(12, 0.7) }, TRIALS);
    assert.ok(pass >= 0.85 && worse <= 0.05 && mostStarts <= 5, `${pass} ${worse} ${mostStarts}`);
  });

  const losses: [string, World, most: number][] = [
    ["a loss at the margin", { shift: -0.03 }, 0.05],
    ["a loss at the margin, when scenes are added until there is a verdict", { shift: -0.03, extendBy: 6 }, 0.05],
    ["a loss at the margin where neighbours are most alike", { shift: -0.03, deviation: 0.05, correlation: 0.6 }, 0.05],
    ["4% of chunks lost outright", { lostOutright: 0.04 }, 0.05],
    ["one incident that goes from 95% to 5%", { incidents: [[0.95, 0.05], ...incidentsAt(11, 0.7)] }, 0.05],
    ["incidents that all go from 70% to 40%", { incidents: incidentsAt(12, 0.7, 0.4) }, 0.05],
    ["one scene at -0.10 among five at +0.05", { shift: [-0.1, 0.05, 0.05, 0.05, 0.05, 0.05] }, 0.1],
  ];
  for (const [name, world, most] of losses) {
    it(`seldom pass ${name}`, () => {
      const { pass } = reviewRates(world, TRIALS);
      assert.ok(pass <= most, `${pass}`);
    });
  }

  it("pass a comparison whose lost incidents are all accepted as often as one without incidents", () => {
    const [accepted, none] = [incidentsAt(12, 0.7), []].map(
      (incidents) => reviewRates({ compared: true, incidents }, TRIALS).pass,
    );
    assert.ok(accepted! >= none! - 0.04, `${accepted} ${none}`);
  });
});
