import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { storePath } from "../platform/locations.ts";
import { redact } from "../platform/secrets.ts";
import { hasGroundTruth, hasPair } from "../results/captures.ts";
import { RunFolder } from "../results/layout.ts";
import { readManifest } from "../results/manifest.ts";
import { findRun, isRunning, listRuns, resultsRoot } from "../results/run-folder.ts";
import type { ReviewOptions } from "./options.ts";
import type { VideoScene } from "./scenes.ts";

const text = z.string().optional();
/** What `--resume` need not be told again. Consent is not among it. */
const Remembered = z.object({
  cwd: text,
  base: text,
  set: z.array(z.string()).optional(),
  preset: z.literal("frame-selection").optional(),
  profile: text,
  config: text,
  modelPath: text,
  sfc: text,
  target: z.enum(["container", "compose"]).optional().catch(undefined),
  rtviContainer: text,
  vssRepoDir: text,
  keepDeployed: z.boolean().optional(),
  refUrl: text,
  hypUrl: text,
  gtUrl: text,
  gtSrc: text,
  gtModel: text,
  gtEndpoint: text,
  gtFrames: z.int().optional(),
  dedupDir: text,
  schedule: z.enum(["alternating", "two-starts"]).optional(),
  noiseFloor: z.boolean().optional(),
  judge: z.enum(["claude", "openai", "anthropic", "offline"]).optional(),
  judgeModel: text,
  judgeUrl: text,
  queries: text,
});

/** What a run's captions were made with. Only captures made with the same may join them. */
const Recipe = z.object({ arms: z.string().nullable(), gt: z.string() });
export type Recipe = z.infer<typeof Recipe>;

/** In the per-user store: a run folder can come from anyone, and must not name servers. */
function rememberedFile(run: RunFolder): string {
  return storePath("resume", `${contentKey(run.path)}.json`);
}

function recipeFile(run: RunFolder): string {
  return run.extraFile("recipe.json");
}

export function rememberRun(run: RunFolder, recipe: Recipe, options: ReviewOptions, baseCommit: string | null): void {
  const absolute = (path: string | undefined): string | undefined => path && resolve(options.cwd ?? "", path);
  const settled = { cwd: absolute("."), base: baseCommit ?? undefined };
  const paths = {
    config: absolute(options.config),
    dedupDir: absolute(options.dedupDir),
    queries: absolute(options.queries),
  };
  const entries = Object.entries(Remembered.parse({ ...options, ...settled, ...paths }));
  const withoutSecrets = entries.filter(([, value]) => redact(String(value)) === String(value));
  if (recipe.arms) writeJson(rememberedFile(run), Object.fromEntries(withoutSecrets));
  writeJson(recipeFile(run), { ...recipe, arms: recipe.arms ?? readRecipe(run)?.arms ?? null });
}

function readRecipe(run: RunFolder): Recipe | null {
  return existsSync(recipeFile(run)) ? readJson(recipeFile(run), Recipe) : null;
}

/** Under `--resume`, fills in the options, scenes and repeats that the run was started with. */
export function withResumed(options: ReviewOptions): ReviewOptions {
  if (!options.resume) return options;
  const named = /[/\\]/.test(options.resume) ? new RunFolder(options.resume) : null;
  const run = findRun(
    named ? { desc: named.name, resultsRoot: dirname(named.path) } : { ...options, desc: options.resume },
  );
  const manifest = readManifest(run);
  if (manifest?.kind !== "review" && manifest?.kind !== "noise-floor") {
    throw new UserError(`Run ${run.name} was not captured by a review, so it cannot be resumed.`, "Start a new run.");
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const remembered = existsSync(rememberedFile(run)) ? readJson(rememberedFile(run), Remembered) : {};
  const otherJudge = options.judge && options.judge !== remembered.judge;
  return {
    ...remembered,
    ...(otherJudge && { judgeModel: undefined, judgeUrl: undefined }),
    ...Object.fromEntries(given),
    desc: run.name,
    resultsRoot: dirname(run.path),
    scenes: [...manifest.scenes.map(({ name }) => name), ...(options.scenes ?? [])],
  };
}

/** The latest run that was capturing the same and stopped part of the way. */
export function findUnfinished(recipe: Recipe, options: ReviewOptions): RunFolder | undefined {
  const isUnfinished = (run: RunFolder): boolean => {
    if (existsSync(run.file("verdict.json")) || isRunning(run)) return false;
    return readRecipe(run)?.arms === recipe.arms && run.sceneNames().some((name) => hasPair(run.scene(name)));
  };
  return listRuns(resultsRoot(options)).find(isUnfinished);
}

/** Why captures made with this recipe cannot join the run. Null if they can. */
export function conflictWith(run: RunFolder, recipe: Recipe, scenes: VideoScene[]): string | null {
  const [earlier, manifest] = [readRecipe(run), readManifest(run)];
  const folders = run.sceneNames().map((name) => run.scene(name));
  if (recipe.arms && earlier?.arms !== recipe.arms && folders.some(hasPair)) {
    return `Run ${run.name} holds captions made with other settings or servers.`;
  }
  if (earlier && earlier.gt !== recipe.gt && folders.some(hasGroundTruth)) {
    return `Run ${run.name} holds ground truth for another prompt or chunk length.`;
  }
  const replaced = scenes.find(({ name, videoHash }) => {
    const before = manifest?.scenes.find((scene) => scene.name === name)?.videoHash ?? videoHash;
    return before !== videoHash && (hasPair(run.scene(name)) || hasGroundTruth(run.scene(name)));
  });
  return replaced ? `The video of scene ${replaced.name} has changed since run ${run.name} was captured.` : null;
}
