import { join } from "node:path";
import { build } from "esbuild";
import { projectRoot, scratchFolder } from "../../support/harness.ts";
import { reportOf } from "../support/sample-runs.ts";

/** Bundles the suite, and reviews the demo PR for it to look at. */
export async function prepareSuite() {
  // Inside the project, so that the editor counts it as the extension's code and it finds Mocha.
  const suite = join(projectRoot, ".vscode-test/suite.cjs");
  const entryPoints = [join(import.meta.dirname, "host-entry.ts")];
  await build({ entryPoints, outfile: suite, bundle: true, platform: "node", external: ["vscode", "mocha"] });
  const env = { RESULTS_ROOT: scratchFolder(), CAPTION_REVIEW_HOME: scratchFolder() };
  const { change } = await reportOf(["demo", "--no-open"], { env });
  return { suite, env, repository: change!.repository!, results: join(env.CAPTION_REVIEW_HOME, "suite-results.json") };
}
