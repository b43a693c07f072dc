import * as z from "zod";
import { CUE_TIMES, readSubtitleFormat } from "../captions/subtitle-format.ts";
import { formatSpan } from "../captions/times.ts";
import { parseJson, validate } from "../platform/files.ts";
import { type CsvTable, readTable } from "../platform/table.ts";
import type { WrittenLabel } from "./types.ts";

export const COLUMNS = ["scene", "start", "end", "label"] as const;

/** Other headings for each column, the likeliest first. */
const HEADINGS: Record<(typeof COLUMNS)[number], string[]> = {
  scene: "scene_name scene_id video video_name video_id video_file file filename file_name clip camera".split(" "),
  start: "start_time starttime start_s start_sec start_seconds begin from in".split(" "),
  end: "end_time endtime end_s end_sec end_seconds stop finish to out".split(" "),
  label: "labels incident event type category class action description sentence caption text".split(" "),
};

/** `Start (s)` is `start`. Another unit stays in the name, so that its numbers are never taken for seconds. */
function withUsualNames(written: string[]): string[] {
  const names = written.map((name) => name.replace(/_?[([](?:s|secs?|seconds|[hms:.]*:[hms:.]+)[)\]]$/, ""));
  for (const column of COLUMNS) {
    const found = [column, ...HEADINGS[column]].find((heading) => names.includes(heading));
    if (found) names[names.indexOf(found)] = column;
  }
  return names;
}

export function readLabelTable(text: string, source: string): CsvTable {
  const hasNoHeader = /^[^\n,;\t]+([,;\t]) ?"?\d[\d:.,]*"?\1 ?"?\d[\d:.,]*"?\1/.test(text.trimStart());
  const required = ["start", "end"];
  return readTable(text, source, { required, rename: withUsualNames, ...(hasNoHeader && { columns: [...COLUMNS] }) });
}

function fromTable(text: string, source: string): WrittenLabel[] {
  return readLabelTable(text, source).rows.map(({ line, lastLine, cells }) => ({
    place: `Row ${line} of ${source}`,
    lines: [line, lastLine],
    scene: cells.scene ?? null,
    start: cells.start ?? "",
    end: cells.end ?? "",
    label: cells.label ?? "",
  }));
}

function fromCues(text: string, source: string): WrittenLabel[] {
  const cues = CUE_TIMES.test(text) ? readSubtitleFormat(text.replace(/[ \t]*\r\n?|[ \t]+\n/g, "\n"), source) : [];
  return cues.flatMap(({ window, text: label }) =>
    window
      ? {
          place: `The cue at ${formatSpan(window)} of ${source}`,
          scene: null,
          start: `${window.start}`,
          end: `${window.end}`,
          label,
        }
      : [],
  );
}

const time = z.union([z.number(), z.string()]).transform(String);
const segment = z.tuple([time, time]);
/** ActivityNet Captions has `timestamps` and `sentences`, and ActivityNet itself `annotations`. */
const video = z.union(
  [
    z
      .object({ timestamps: z.array(segment), sentences: z.array(z.string()) })
      .refine(
        ({ timestamps, sentences }) => timestamps.length === sentences.length,
        "each timestamp needs one sentence",
      )
      .transform(({ timestamps, sentences }) =>
        timestamps.map((span, at) => ({ segment: span, label: sentences[at] ?? "" })),
      ),
    z
      .object({ annotations: z.array(z.object({ segment, label: z.string() })) })
      .transform(({ annotations }) => annotations),
  ],
  "a video needs timestamps and as many sentences, or annotations with a segment and a label",
);
const rows = z.array(z.object({ scene: z.string(), start: time, end: time, label: z.string().default("") }));

function fromJson(text: string, source: string): WrittenLabel[] {
  const json = parseJson(text, source);
  if (Array.isArray(json))
    return validate(rows, json, source).map((row, at) => ({ ...row, place: `Entry ${at + 1} of ${source}` }));
  const videos = validate(z.record(z.string(), video), (json as { database?: unknown }).database ?? json, source);
  return Object.entries(videos).flatMap(([scene, entries]) =>
    entries.length === 0
      ? { place: `The entry ${scene} of ${source}`, scene, start: "", end: "", label: "none" }
      : entries.map(({ segment: [start, end], label }, at) => ({
          place: `Entry ${at + 1} for ${scene} in ${source}`,
          scene,
          start,
          end,
          label,
        })),
  );
}

export function formatOf(text: string): "json" | "cues" | "table" {
  if (/^\s*(?:\{|\[\s*[{\]])/.test(text)) return "json";
  return CUE_TIMES.test(text) || /^\s*WEBVTT/.test(text) ? "cues" : "table";
}

/** The rows of a labels file in any of its formats, unchecked. */
export function writtenLabels(text: string, source: string): WrittenLabel[] {
  return { json: fromJson, cues: fromCues, table: fromTable }[formatOf(text)](text, source);
}
