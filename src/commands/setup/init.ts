import { relative } from "node:path";
import { type FirstConfig, writeFirstConfig } from "../../review/init.ts";
import { containerName } from "../../workers/container/name.ts";
import type { Action } from "../outcome.ts";

export const init: Action<FirstConfig> = async (spec) => {
  const written = await writeFirstConfig(spec.cwd ?? process.cwd(), spec.dedupDir);
  const { path, scenes, containers } = written;
  const needsChoice = containers.length > 0 && !containers.includes(containerName({}));
  const text = (): string =>
    [
      `Wrote ${path}.`,
      scenes.length > 0
        ? `Scenes: ${scenes.join(", ")}.`
        : "No videos were found. Put some in the videos folder that it names.",
      ...(needsChoice ? [`RT-VLM containers: ${containers.join(", ")}. Choose one with RTVI_CONTAINER.`] : []),
      `Until it is on the base branch, give reviews --config "${relative(".", path)}". Next: caption-review doctor`,
    ].join("\n");
  return { value: written, text };
};
