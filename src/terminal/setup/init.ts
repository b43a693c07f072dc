import { relative } from "node:path";
import { writeFirstConfig } from "../../review/init.ts";
import { containerName } from "../../review/site.ts";
import { printResult } from "../job.ts";
import type { Action } from "../options.ts";

export const init: Action<{ dedupDir?: string }> = async (_args, options) => {
  const written = await writeFirstConfig(process.cwd(), options.dedupDir);
  const { path, scenes, containers } = written;
  const needsChoice = containers.length > 0 && !containers.includes(containerName({}));
  printResult(options, written, () =>
    [
      `Wrote ${path}.`,
      scenes.length > 0
        ? `Scenes: ${scenes.join(", ")}.`
        : "No videos were found. Put some in the videos folder that it names.",
      ...(needsChoice ? [`RT-VLM containers: ${containers.join(", ")}. Choose one with RTVI_CONTAINER.`] : []),
      `Until it is on the base branch, give reviews --config "${relative(".", path)}". Next: caption-review doctor`,
    ].join("\n"),
  );
};
