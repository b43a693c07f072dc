import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { CONFIG_FILE } from "../change/config.ts";
import { findRepository } from "../change/git.ts";
import { RT_VLM_NAME } from "../change/names.ts";
import { relativePath } from "../change/revision.ts";
import { UserError } from "../platform/errors.ts";
import { writeText } from "../platform/files.ts";
import { DEFAULT_THRESHOLDS } from "../score/types.ts";
import { connectEngine } from "../workers/docker/engine.ts";
import { videosIn } from "./scenes.ts";

export interface FirstConfig {
  path: string;
  scenes: string[];
  /** RT-VLM containers on the engine. */
  containers: string[];
}

async function findContainers(): Promise<string[]> {
  const engine = await connectEngine().catch(() => null);
  const all = (await engine?.docker.listContainers({ all: true })) ?? [];
  return all
    .filter(({ Names, Image }) => RT_VLM_NAME.test(`${Names} ${Image}`))
    .flatMap(({ Names }) => Names[0]?.slice(1) ?? []);
}

function configText(videos: string, scenes: Map<string, string>, containers: string[]): string {
  const sceneMap = new Map([...scenes].map(([name, video]) => [name, { video, context: null }]));
  return [
    "# Reviews read this file from the base branch, so a PR cannot change how it is judged.",
    "",
    "# The loss in the score (0 to 1) that a pass must rule out.",
    stringify({ margin: DEFAULT_THRESHOLDS.margin }),
    stringify({ videos }),
    "# What the cameras watch and which events matter, for the judge. A scene's own context replaces it.",
    'context: ""',
    "",
    "# Without this map, each video in the folder is a scene named after its file.",
    scenes.size > 0
      ? stringify({ scenes: sceneMap }, { nullStr: "" })
      : "# scenes:\n#   dock:\n#     video: dock.mp4\n#     context: A loading dock. Falls and collisions matter most.\n",
    "# Request fields for both arms. A PR that edits them, or `prompt`, is reviewed like any other config change.",
    "# request:\n#   max_tokens: 4096\n",
    ...(containers.length > 0
      ? [
          `# A repository cannot choose the container. Set RTVI_CONTAINER, or captionReview.container.name in the editor, to one of: ${containers.join(", ")}\n`,
        ]
      : []),
  ].join("\n");
}

/** Writes a first caption-review.yaml at the top of the repository. Never replaces one. */
export async function writeFirstConfig(cwd: string, dedupDir?: string): Promise<FirstConfig> {
  const root = resolve((await findRepository(cwd)) ?? cwd);
  const path = join(root, CONFIG_FILE);
  if (existsSync(path)) throw new UserError(`${path} exists already.`, "Edit it, or delete it to start again.");
  const usual = join(root, "videos");
  const folder = dedupDir
    ? resolve(cwd, dedupDir)
    : ([resolve(cwd, "videos"), usual, cwd].find((place) => videosIn(place).size > 0) ?? usual);
  const scenes = new Map([...videosIn(folder)].map(([name, video]) => [name, relative(folder, video)]));
  const containers = await findContainers();
  const inside = relativePath(root, folder) || ".";
  writeText(path, configText(inside.startsWith("..") ? folder : inside, scenes, containers));
  return { path, scenes: [...scenes.keys()], containers };
}
