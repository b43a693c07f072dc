// Reads what format version 1 stored as version 2. Nothing is rewritten or deleted here: the next ordinary write stores
// the new run.json in one atomic step, so a kill leaves either version whole.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { readJson } from "../platform/files.ts";
import { formatInterval, signed } from "../score/wording.ts";
import { listSubfolders, RunFolder } from "./layout.ts";
import { FORMAT_VERSION, Manifest, StoredInterval } from "./manifest-schema.ts";
import { noiseFloorAmong } from "./noise-floor.ts";
import { type CheckResult, StoredVerdictName, storedVerdict } from "./records.ts";

const [text, number] = [z.string(), z.number()];

function readIfThere<T>(path: string, schema: z.ZodType<T>): T | null {
  return existsSync(path) ? readJson(path, schema) : null;
}

/** Version 1 looked for a noise floor among the run's neighbours each time that it was opened. */
function noiseBeside(run: RunFolder, manifest: Manifest): Manifest["noise"] {
  const neighbours = listSubfolders(dirname(run.path)).flatMap((name) => {
    const other = new RunFolder(join(dirname(run.path), name));
    try {
      const stored = readIfThere(other.file("run.json"), z.looseObject({ kind: text }));
      const found =
        stored?.kind === "noise-floor" &&
        Manifest.safeParse({ ...stored, formatVersion: FORMAT_VERSION, status: "finished" }).data;
      const result = found && name !== run.name && storedVerdict.read(other);
      return found && result ? { name, manifest: found, result } : [];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  return noiseFloorAmong(neighbours, manifest);
}

/** `stored` is its run.json, which a chart check did not have. Null for a folder that no release has made. */
export function manifestOfFormat1(run: RunFolder, stored: Record<string, unknown> | null): object | null {
  const formatVersion = FORMAT_VERSION;
  if (!stored) {
    const charts = readIfThere(
      join(run.path, "charxiv.json"),
      z.looseObject({ identity: text.optional(), finished: z.boolean().optional() }),
    );
    const status = charts?.finished ? "finished" : "stopped";
    return (
      charts && {
        formatVersion,
        kind: "charts",
        createdAt: new Date(0).toISOString(),
        status,
        identity: charts.identity,
      }
    );
  }
  const recipe = readIfThere(run.extraFile("recipe.json"), z.object({ arms: text.nullable(), gt: text }));
  // An index became a run only once it was done. Any other run lost its verdict whenever more was to be captured.
  const status = stored.kind === "index" || existsSync(run.file("verdict.json")) ? "finished" : "stopped";
  const converted = { ...stored, formatVersion, status, identity: recipe?.arms, truthKey: recipe?.gt };
  const manifest = Manifest.safeParse(converted).data;
  if (!manifest || manifest.kind === "compare" || manifest.kind === "index") return converted;
  return { ...converted, noise: noiseBeside(run, manifest) };
}

const recall = z.object({ at1: number, at3: number });
const Search = z.looseObject({
  queries: number,
  recall: z.object({ ref: recall, hyp: recall }),
  lost: z.array(z.looseObject({ scene: text, text })),
});
const subset = z.looseObject({ name: text, questions: number, delta: number, interval: StoredInterval, verdict: text });
const Charts = z.object({ folder: text, verdict: StoredVerdictName, subsets: z.array(subset) });

/** The search check, and the copy that a chart check wrote into its review. */
export function checksOfFormat1(run: RunFolder): (CheckResult & { folder: string })[] {
  const [search, charts] = [
    readIfThere(join(run.path, "search.json"), Search),
    readIfThere(join(run.path, "charts.json"), Charts),
  ];
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const results: (CheckResult & { folder: string })[] = [];
  if (search) {
    const { queries, recall, lost } = search;
    const lines = [
      `Search on ${queries} queries: the right moment comes first for ${percent(recall.ref.at1)} → ${percent(recall.hyp.at1)}.`,
    ];
    const losses = lost.map(({ scene, text }) => `${scene}: ${text}`);
    results.push({
      check: "search",
      change: null,
      verdict: null,
      samples: queries,
      lines,
      losses,
      details: search,
      folder: run.path,
    });
  }
  if (charts) {
    const { verdict, subsets } = charts;
    const lines = subsets.map(
      (part) =>
        `CharXiv ${part.name}: ${part.verdict}, ${signed(part.delta, 2)} points (interval ${formatInterval(part.interval, 2)}).`,
    );
    const samples = subsets.reduce((total, { questions }) => total + questions, 0);
    results.push({
      check: "charts",
      change: null,
      verdict,
      samples,
      lines,
      losses: [],
      details: { verdict, subsets },
      folder: resolve(run.path, charts.folder),
    });
  }
  return results;
}
