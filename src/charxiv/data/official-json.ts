import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { UserError } from "../../platform/errors.ts";
import { readJson } from "../../platform/files.ts";
import type { Chart, ChartSet, Split } from "../types.ts";
import { answer, answerType, qid, source, subplotLocation, year } from "./fields.ts";

const byFigure = <T>(entry: z.ZodType<T>): z.ZodType<Record<string, T>> => z.record(z.string().regex(/^\d+$/), entry);

const descriptiveFile = byFigure(
  z.object({
    num_subplots: z.int().positive(),
    subplot_loc: subplotLocation,
    qids: z.array(qid),
    answers: z.array(answer).nullish(),
  }),
);
const reasoningFile = byFigure(z.object({ query: z.string(), answer, inst_category: answerType, qa_source: source }));
const metadataFile = byFigure(z.object({ category: z.string(), year }));

/** Image files by figure id: `<id>.jpg`, or a PNG. */
export function imagesIn(folder: string): Map<number, string> {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.(jpe?g|png)$/i.test(name)) : [];
  return new Map(names.map((name) => [Number.parseInt(name, 10), join(folder, name)]));
}

export function holdsOfficialJson(folder: string, split: Split): boolean {
  return existsSync(join(folder, `descriptive_${split}.json`));
}

export function readOfficialJson(folder: string, split: Split): ChartSet {
  const file = (name: string): string => join(folder, `${name}_${split}.json`);
  const descriptive = readJson(file("descriptive"), descriptiveFile);
  const reasoning = readJson(file("reasoning"), reasoningFile);
  // The test split's metadata only feeds scores, which it does not have.
  const metadata = split === "val" ? readJson(file("image_metadata"), metadataFile) : null;
  const charts = Object.entries(descriptive).map(([id, chart]): Chart => {
    const asked = reasoning[id];
    const about = metadata ? metadata[id] : { category: "", year: "" };
    if (!asked || !about) {
      const lacking = file(asked ? "image_metadata" : "reasoning");
      throw new UserError(`${lacking} lacks figure ${id}.`, "Use files from one release of CharXiv.");
    }
    return {
      id: Number(id),
      subject: about.category,
      year: about.year,
      subplots: chart.num_subplots,
      location: chart.subplot_loc,
      descriptive: chart.qids.map((number, index) => ({ qid: number, answer: chart.answers?.[index] ?? null })),
      reasoning: { query: asked.query, answer: asked.answer, type: asked.inst_category, source: asked.qa_source },
    };
  });
  // The official repository keeps images/ beside data/.
  const imageFolders = [join(folder, "..", "images"), folder, join(folder, "images")];
  return { path: folder, split, charts, images: async () => new Map(imageFolders.flatMap((at) => [...imagesIn(at)])) };
}
