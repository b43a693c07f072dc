import type { Source } from "../captions/pairing.ts";
import type { CaptionChunk } from "../captions/types.ts";
import type { ConfiguredQuery } from "../change/config.ts";
import { UserError } from "../platform/errors.ts";
import type { RunFolder } from "../results/layout.ts";
import { searchCheck } from "../results/records.ts";
import { missingSources, readSceneCaptions } from "../results/scene-captions.ts";
import type { JobContext } from "./progress.ts";

/** Stores whether search still works on HYP. `queries` is a file, or the config's own; with neither, GT gives them. */
export async function storeSearchCheck(
  run: RunFolder,
  queries: string | ConfiguredQuery[],
  job: JobContext,
): Promise<void> {
  const { checkSearch } = await import("../search/check.ts");
  try {
    const names = run.sceneNames().filter((name) => missingSources(run.scene(name)).length === 0);
    const scenes = names.map((name): { name: string } & Record<Source, CaptionChunk[]> => {
      const { gt, ref, hyp } = readSceneCaptions(run.scene(name));
      return { name, gt: gt.chunks, ref: ref.chunks, hyp: hyp.chunks };
    });
    const check = checkSearch(scenes, queries);
    if (check) searchCheck.write(run, check);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // The verdict does not rest on it.
    job.emit({ type: "warning", message: `The search check was left out. ${error.message}` });
  }
}
