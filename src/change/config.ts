import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { TASKS, type Task } from "../captions/task.ts";
import { readText, validate } from "../platform/files.ts";
import { LIMITS } from "../platform/limits.ts";
import { parseYaml } from "./yaml-file.ts";

export const CONFIG_FILE = "caption-review.yaml";
const USUAL_MARGIN = 0.03;

const words = z.string().trim().min(1);
const context = z.string().describe("Tells the judge what the camera watches and which events matter.");
const video = words.describe("A video file, relative to the videos folder.");
const seconds = z.number().min(0);

const fieldName = z.string().regex(/^[a-z][a-z0-9_]*$/);
const client = z.strictObject({
  file: words.describe(
    "Its YAML, JSON or env file, relative to the repository. Any other file has the one key `text`.",
  ),
  fields: z.record(fieldName, words).describe("For each request field, the key that sets it, such as vlm.frames."),
  request: z.record(fieldName, z.unknown()).optional().describe("Fields that it sends where the file sets none."),
});

const percentage = z
  .string()
  .regex(/^\d+(\.\d+)? ?%$/)
  .transform((text) => Number.parseFloat(text) / 100);
const SHARE = "a share from 0 to 1, or a percentage such as 10%";

export const Budget = z.strictObject({
  slowdown: z.number().min(0).optional(),
  latency: z.number().positive().optional(),
  memory: z.number().positive().optional(),
});
export type Budget = z.infer<typeof Budget>;

const budget = z.strictObject({
  // A bare 10 may mean a tenth or ten times.
  slowdown: z
    .union([z.number().min(0).max(1, `Give ${SHARE}`), percentage], `Give ${SHARE}`)
    .optional()
    .describe(`How much more time a change may take: ${SHARE}.`),
  latency: Budget.shape.latency.describe("The highest 95th-percentile latency of a chunk, in seconds."),
  memory: Budget.shape.memory.describe("The highest peak of GPU memory, in GiB."),
});

export const configSchema = z
  .strictObject({
    margin: z.coerce
      .number()
      .positive()
      .max(0.5)
      .nullish()
      .describe(`The loss in the score (0 to 1) that "unchanged" must rule out. Default: ${USUAL_MARGIN}.`),
    budget: budget.nullish().describe("A change that costs more than this is `worse`."),
    videos: words.nullish().describe("The videos folder, relative to this file. Default: videos."),
    context: context.nullish(),
    scenes: z
      .record(words, z.union([video, z.strictObject({ video: video.nullish(), context: context.nullish() }), z.null()]))
      .nullish()
      .describe("The scenes to review, by name. Default: each video in the videos folder."),
    prompt: words.nullish().describe("Replaces the built-in caption prompt. An edit to it is reviewed as a change."),
    request: z
      .record(fieldName, z.unknown())
      .nullish()
      .describe("Fields of POST /v1/generate_captions, such as max_tokens. An edit to them is reviewed as a change."),
    task: z
      .enum(TASKS)
      .nullish()
      .describe(
        "`answers` scores a yes or no, and `captions` a description. Default: told from the prompt and replies.",
      ),
    labels: z
      .union([words, z.array(words)])
      .nullish()
      .describe("People's labels of incidents: CSV, SRT, WebVTT or JSON files, relative to this file."),
    incidents: z
      .array(words.max(200))
      .max(100)
      .nullish()
      .describe("Your own kinds of incident to look for in prose, in a few words each, such as `no hard hat`."),
    queries: z
      .array(
        z.union([
          words,
          z.strictObject({
            text: words.describe("What someone would search for."),
            scene: words.optional().describe("The scene that holds the moment."),
            start: seconds.optional().describe("Where the moment starts, in seconds."),
            end: seconds.optional().describe("Where the moment ends, in seconds."),
          }),
        ]),
      )
      .nullish()
      .describe("Searches that must still find their moment after the change."),
    profiles: z
      .array(words)
      .min(1)
      .nullish()
      .describe("The profiles to review, by name or path. A verdict names the changed ones that this leaves out."),
    clients: z
      .record(words, client)
      .nullish()
      .describe("Other programs that send requests to RT-VLM, by a name of your choice."),
    compose: z
      .strictObject({
        files: z.array(words).min(1).optional().describe("Compose files in merge order, relative to the repository."),
        service: words.optional().describe("The name of the RT-VLM service."),
      })
      .nullish()
      .describe("Needed only where the RT-VLM service is not found by its name or image."),
  })
  .meta({ title: "Caption Review configuration" });

interface ConfiguredScene {
  name: string;
  /** As written, relative to the videos folder. Null means the video that is named after the scene. */
  video: string | null;
  context: string;
}

export interface ConfiguredQuery {
  text: string;
  scene?: string;
  start?: number;
  end?: number;
}

export interface LabelsFile {
  /** An absolute path. */
  path: string;
  /** Null for a file that does not exist. */
  text: string | null;
}

export interface ReviewConfig {
  margin: number;
  budget: Budget;
  /** An absolute path. */
  videos: string | null;
  /** Empty when there is no scene map. */
  scenes: ConfiguredScene[];
  /** For scenes that have none of their own. */
  context: string;
  prompt: string | null;
  request: Record<string, unknown>;
  task: Task | null;
  /** As the revision of this configuration has them. */
  labels: LabelsFile[];
  incidents: string[];
  queries: ConfiguredQuery[];
  /** Empty for all. */
  profiles: string[];
  clients: Record<string, z.infer<typeof client>>;
  compose: { files?: string[]; service?: string };
}

function readIfThere(path: string): string | null {
  return existsSync(path) ? readText(path, LIMITS.labelsBytes) : null;
}

/** `name` stands for the file in messages; paths in it are relative to `folder`, and `read` gives their text. */
export function parseConfig(text: string, name: string, folder: string, read = readIfThere): ReviewConfig {
  const file = validate(configSchema, parseYaml(text, name, { uniqueKeys: true }).value ?? {}, name);
  const context = file.context ?? "";
  return {
    margin: file.margin ?? USUAL_MARGIN,
    budget: file.budget ?? {},
    videos: file.videos ? resolve(folder, file.videos) : null,
    scenes: Object.entries(file.scenes ?? {}).map(([name, scene]) =>
      typeof scene === "string"
        ? { name, video: scene, context }
        : { name, video: scene?.video ?? null, context: scene?.context ?? context },
    ),
    context,
    prompt: file.prompt ?? null,
    request: file.request ?? {},
    task: file.task ?? null,
    labels: [file.labels ?? []]
      .flat()
      .map((written) => resolve(folder, written))
      .map((path) => ({ path, text: read(path) })),
    incidents: file.incidents ?? [],
    queries: (file.queries ?? []).map((query) => (typeof query === "string" ? { text: query } : query)),
    profiles: file.profiles ?? [],
    clients: file.clients ?? {},
    compose: file.compose ?? {},
  };
}

export function readConfig(path: string): ReviewConfig {
  return parseConfig(readText(path, LIMITS.configBytes), path, dirname(path));
}
