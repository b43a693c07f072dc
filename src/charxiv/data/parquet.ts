import { statSync } from "node:fs";
import { join } from "node:path";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import * as z from "zod";
import { describeError, errorCode, UserError } from "../../platform/errors.ts";
import { validate, writeText } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { storePath } from "../../platform/locations.ts";
import type { Chart, ChartSet, Split } from "../types.ts";
import { answer, answerType, gridLocation, qid, source, wholeNumber, year } from "./fields.ts";
import { imagesIn } from "./official-json.ts";

const FIGURE_ID = /(\d+)\.\w+$/;

const row = z.object({
  figure_path: z.string().regex(FIGURE_ID),
  category: z.string(),
  year,
  num_subplots: wholeNumber(1),
  subplot_row: wholeNumber(0).nullish(),
  subplot_col: wholeNumber(0).nullish(),
  subplot_loc: z.string().nullish(),
  descriptive_q1: qid,
  descriptive_q2: qid,
  descriptive_q3: qid,
  descriptive_q4: qid,
  descriptive_a1: answer,
  descriptive_a2: answer,
  descriptive_a3: answer,
  descriptive_a4: answer,
  reasoning_q: z.string(),
  reasoning_q_source: source,
  reasoning_a: answer,
  reasoning_a_type: answerType,
});
const imageRows = z.array(z.object({ image: z.object({ bytes: z.instanceof(Uint8Array) }) }));

function toChart(fields: z.infer<typeof row>): Chart {
  return {
    id: Number(FIGURE_ID.exec(fields.figure_path)?.[1]),
    subject: fields.category,
    year: fields.year,
    subplots: fields.num_subplots,
    location: fields.subplot_loc || gridLocation(fields.subplot_row ?? 0, fields.subplot_col ?? 0),
    descriptive: ([1, 2, 3, 4] as const).map((n) => ({
      qid: fields[`descriptive_q${n}`],
      answer: fields[`descriptive_a${n}`],
    })),
    reasoning: {
      query: fields.reasoning_q,
      answer: fields.reasoning_a,
      type: fields.reasoning_a_type,
      source: fields.reasoning_q_source,
    },
  };
}

/** Reads the hub's form, one row a chart. */
export async function readParquet(path: string, split: Split): Promise<ChartSet> {
  const unreadable = (error: unknown): never => {
    if (errorCode(error)) throw error;
    const nextStep = "Give CharXiv's val.parquet, or the folder of its JSON files and images.";
    throw new UserError(`${path} cannot be read as a parquet file (${describeError(error)}).`, nextStep);
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(unreadable);
  const columns = parquetSchema(metadata)
    .children.map((column) => column.element.name)
    .filter((name) => name in row.shape);
  const rows = await parquetReadObjects({ file, metadata, columns }).catch(unreadable);
  const charts = validate(z.array(row), rows, path).map(toChart);

  async function images(): Promise<Map<number, string>> {
    const { size, mtimeMs } = statSync(path);
    const folder = storePath("charxiv", "images", contentKey(path, size, mtimeMs));
    const unpacked = imagesIn(folder);
    let rowEnd = 0;
    // A row group at a time, which bounds the memory.
    for (const group of metadata.row_groups) {
      const rowStart = rowEnd;
      rowEnd += Number(group.num_rows);
      const ids = charts.slice(rowStart, rowEnd).map((chart) => chart.id);
      if (ids.every((id) => unpacked.has(id))) continue;
      const read = parquetReadObjects({ file, metadata, columns: ["image"], rowStart, rowEnd, utf8: false });
      for (const [index, { image }] of validate(imageRows, await read.catch(unreadable), path).entries()) {
        writeText(join(folder, `${ids[index]}.jpg`), Buffer.from(image.bytes), { fsync: false });
      }
    }
    return imagesIn(folder);
  }
  return { path, split, charts, images };
}
