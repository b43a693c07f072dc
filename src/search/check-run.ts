import type { ConfiguredQuery } from "../change/config.ts";
import { UserError } from "../platform/errors.ts";
import { RunFolder } from "../results/layout.ts";
import { missingSources, readSceneCaptions } from "../results/scene-captions.ts";
import { checkSearch, SAMPLED_SCENES } from "./check.ts";
import { evenSample } from "./truth-queries.ts";
import type { SearchCheck } from "./types.ts";

/** The search check on a run's finished scenes, or else the fault in the queries or captions that prevents it. */
export function checkRunSearch(input: {
  folder: string;
  queries: string | ConfiguredQuery[];
}): SearchCheck | null | string {
  const run = new RunFolder(input.folder);
  try {
    const names = run.sceneNames().filter((name) => missingSources(run.scene(name)).length === 0);
    // Queries from GT search a few scenes, so a large run need not be held in memory.
    const wanted = input.queries.length > 0 ? names : evenSample(names, SAMPLED_SCENES);
    const scenes = wanted.flatMap((name) => {
      const { gt, ref, hyp, task } = readSceneCaptions(run.scene(name));
      return task === "answers" ? [] : { name, gt: gt.chunks, ref: ref.chunks, hyp: hyp.chunks };
    });
    return scenes.length === 0 && names.length > 0 ? null : checkSearch(scenes, input.queries);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}
