import { extname } from "node:path";
import { UserError } from "../../platform/errors.ts";
import { redact } from "../../platform/secrets.ts";
import { toEdl } from "./edl.ts";
import { toFcpXml } from "./fcp-xml.ts";
import { toJson } from "./json.ts";
import { sourceOf } from "./sequence.ts";
import { toSrt } from "./srt.ts";
import { EXPORT_FORMATS, type ExportFormat, type PlacedMoment } from "./types.ts";

const WRITERS: Record<ExportFormat, (moments: PlacedMoment[], title: string) => string> = {
  json: toJson,
  srt: toSrt,
  xml: toFcpXml,
  edl: toEdl,
};

export function formatOfFile(path: string): ExportFormat {
  const format = EXPORT_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`);
  if (format) return format;
  throw new UserError(`The name ${path} gives no export format.`, "End it in .json, .srt, .xml or .edl.");
}

/** The text of the export. Moments are put in time order, video by video. */
export function exportMoments(moments: PlacedMoment[], format: ExportFormat, title: string): string {
  if (moments.length === 0) throw new UserError("There is nothing to export.", "Choose at least one moment.");
  const ordered = moments
    .map((moment) => ({ ...moment, text: redact(moment.text) }))
    .sort((a, b) => sourceOf(a).localeCompare(sourceOf(b), "en") || a.startMs - b.startMs || a.endMs - b.endMs);
  return WRITERS[format](ordered, redact(title));
}
