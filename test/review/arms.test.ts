import assert from "node:assert/strict";
import { armRequest } from "../../src/capture/settings.ts";
import { readChange } from "../../src/change/read-change.ts";
import { placeGroup } from "../../src/core/arms.ts";
import { runningServers } from "../../src/workers/urls/worker.ts";
import { useSimulators } from "../simulator/client.ts";
import { scratchFolder } from "../support/harness.ts";
import { GT_SERVER, review, useOwnStore } from "./support.ts";

describe("the arms", () => {
  useOwnStore();
  const serve = useSimulators();

  it("are both reached before either captions anything", async () => {
    const [gt, hyp] = [await serve(GT_SERVER), await serve()];
    await assert.rejects(review({ gtUrl: gt.url, hypUrl: hyp.url, refUrl: `${hyp.url}/wrong` }), /answered 404/);
    assert.deepEqual(hyp.requests, []);
  });

  it("compare --set with what REF really runs: the container's own value, or the field that is sent", async () => {
    const read = await readChange({ cwd: scratchFolder(), set: ["MODEL_PATH=/new", "max_tokens=99"] });
    const {
      arms,
      group: { summary },
    } = placeGroup(read.lead, { ...runningServers({}), env: { MODEL_PATH: "/own" } });
    assert.equal(arms.ref.server.env.MODEL_PATH, "/own");
    assert.deepEqual(
      summary.settings.map(({ ref }) => ref),
      ["/own", "4096"],
    );
  });

  it("leave HYP the server's default for a field that the change removes", () => {
    const arms = { ref: { env: {}, request: { max_tokens: 2048, temperature: 0.2 } }, hyp: { env: {}, request: {} } };
    const { max_tokens, temperature, top_p } = armRequest(arms, "hyp");
    assert.deepEqual([max_tokens, temperature, top_p], [undefined, undefined, undefined]);
  });
});
