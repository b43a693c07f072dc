import assert from "node:assert/strict";
import fc from "fast-check";
import { turnsFor } from "../../src/capture/schedule.ts";
import { countStarts, type WorkItem } from "../../src/core/scheduler.ts";

describe("the capture order", () => {
  it("keeps each of any number of pairs back to back, with one start more than pairs", () => {
    const holds = (count: number) => {
      const turns = turnsFor([...Array(count).keys()]);
      for (let pair = 0; pair < count; pair++) {
        const own = turns.slice(2 * pair, 2 * pair + 2).map((turn) => `${turn.pair} ${turn.arm}`);
        assert.deepEqual(own, pair % 2 ? [`${pair} ref`, `${pair} hyp`] : [`${pair} hyp`, `${pair} ref`]);
      }
      const worker = {};
      assert.equal(countStarts(turns.map(({ arm }) => ({ worker, arm: { serverKey: arm } }) as WorkItem)), count + 1);
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 60 }), holds), { seed: 1 });
  });
});
