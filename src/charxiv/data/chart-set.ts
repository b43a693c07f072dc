import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { installedPath, storePath } from "../../platform/locations.ts";
import { nameOption } from "../../spec/naming.ts";
import type { ChartSet, Split } from "../types.ts";
import { holdsOfficialJson, readOfficialJson } from "./official-json.ts";

/** `--data demo` names the drawn charts that ship with the product. */
export const DEMO_DATA = "demo";

/** Where a download is kept. */
export function downloadedData(split: Split): string {
  return storePath("charxiv", `${split}.parquet`);
}

export function hubUrl(split: Split): string {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  return `${hub}/datasets/princeton-nlp/CharXiv/resolve/main/${split}.parquet`;
}

async function readParquetFile(path: string, split: Split): Promise<ChartSet> {
  return (await import("./parquet.ts")).readParquet(path, split);
}

async function findChartSet(path: string, split: Split): Promise<ChartSet> {
  if (!existsSync(path))
    throw new UserError(
      `CharXiv's charts are not at ${path}.`,
      `Set ${nameOption("data")} to their folder or parquet file.`,
    );
  const isFile = statSync(path).isFile();
  if (isFile && !/\.json$/i.test(path)) return readParquetFile(path, split);
  const root = isFile ? dirname(path) : path;
  const folders = [root, join(root, "data"), join(root, "official")].filter((folder) => existsSync(folder));
  const official = folders.find((folder) => holdsOfficialJson(folder, split));
  if (official) return readOfficialJson(official, split);
  const parquet = folders.flatMap((folder) =>
    readdirSync(folder).flatMap((name) =>
      name.includes(split) && name.endsWith(".parquet") ? join(folder, name) : [],
    ),
  );
  if (parquet.length > 1)
    throw new UserError(`${root} holds ${parquet.length} parquet files.`, `Name one with ${nameOption("data")}.`);
  if (parquet[0]) return readParquetFile(parquet[0], split);
  const cause = `${root} holds neither descriptive_${split}.json nor ${split}.parquet.`;
  throw new UserError(cause, `Set ${nameOption("data")} to CharXiv's folder or parquet file.`);
}

/** Reads a folder of the official JSON files and images, or the hub's parquet file. */
export async function readChartSet(data: string, split: Split): Promise<ChartSet> {
  // A stored check keeps the word, since the product's own folder moves with each update.
  const set =
    data === DEMO_DATA
      ? { ...(await findChartSet(installedPath("media", "charts"), split)), path: DEMO_DATA }
      : await findChartSet(resolve(data), split);
  if (set.charts.length === 0)
    throw new UserError(`${set.path} holds no charts.`, `Set ${nameOption("data")} to CharXiv's data.`);
  const unanswered = set.charts.find(({ reasoning, descriptive }) =>
    [reasoning, ...descriptive].some(({ answer }) => answer === null),
  );
  if (split === "val" && unanswered) {
    const cause = `${set.path} has no answers for figure ${unanswered.id}.`;
    throw new UserError(
      cause,
      `Use the validation data, or add ${nameOption("split", "test")} to write responses without a score.`,
    );
  }
  return set;
}
