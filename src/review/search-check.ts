import type { ConfiguredQuery } from "../change/config.ts";
import { inBackground } from "../platform/background.ts";
import type { RunFolder } from "../results/layout.ts";
import { searchCheck } from "../results/records.ts";
import type { checkRunSearch } from "../search/check-run.ts";
import type { JobContext } from "./progress.ts";

/** Stores whether search still works on HYP. `queries` is a file, or the config's own; with neither, GT gives them. */
export async function storeSearchCheck(
  run: RunFolder,
  queries: string | ConfiguredQuery[],
  job: JobContext,
): Promise<void> {
  const check = await inBackground<typeof checkRunSearch>("checkRunSearch", { folder: run.path, queries }, job.signal);
  // Only a warning, since the verdict does not rest on this check.
  if (typeof check === "string") job.emit({ type: "warning", message: `The search check was left out. ${check}` });
  else if (check) searchCheck.write(run, check);
}
