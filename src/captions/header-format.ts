import type { CaptionChunk, Span } from "./types.ts";

// A BOM inside a file is left by joining files that each had one.
const LOG_HEADER =
  /^[^\n[]{0,80}(?:\[\d\dm[^\n[]{0,20}\[0m )?\[VLMCaption\] +(chunk_id=\d+[^\n]{0,20000}?)\bcaption=/gim;
const PLAIN_HEADER = /^[\uFEFF \t]{0,8}(chunk_id ?= ?\d+(?:[ \t,;]+(?:start|end) ?= ?[^\s;]+)*)[ \t]*$/gim;
const ID = /chunk_id ?= ?(\d+)/i;
const START = /\b(?:chunk_start_pts|start) ?= ?(\d+(?:[.,]\d+)?)/i;
const END = /\b(?:chunk_end_pts|end) ?= ?(\d+(?:[.,]\d+)?)/i;
const FRAME_TIMES = /frame_times=\[([^\]]+)\]/;

function readWindow(header: string): Span | null {
  const [start, end] = [START.exec(header)?.[1], END.exec(header)?.[1]];
  return start && end ? { start: Number(start.replace(",", ".")), end: Number(end.replace(",", ".")) } : null;
}

function splitAt(text: string, pattern: RegExp): CaptionChunk[] {
  const headers = [...text.matchAll(pattern)];
  return headers.map(({ 0: line, 1: header = "", index }, place) => {
    const chunk: CaptionChunk = {
      id: Number(ID.exec(header)?.[1]),
      window: readWindow(header),
      text: unescapeHeaders(text.slice(index + line.length, headers[place + 1]?.index).trim()),
    };
    const frameTimes = FRAME_TIMES.exec(header)?.[1]?.match(/\d+(?:\.\d+)?/g);
    if (frameTimes) chunk.frameTimes = frameTimes.map(Number);
    return chunk;
  });
}

/** The reference's two formats: a log-style header with `caption=`, or a plain `chunk_id=N start=S end=E` line. */
export function readHeaderFormat(text: string): CaptionChunk[] {
  const logStyle = /\[VLMCaption\]/i.test(text) ? splitAt(text, LOG_HEADER) : [];
  return logStyle.length > 0 ? logStyle : splitAt(text, PLAIN_HEADER);
}

// A caption is untrusted and could quote a header. A word joiner, which shows as nothing, keeps that from opening a chunk.
const JOINER = "\u2060";

function unescapeHeaders(text: string): string {
  return text.includes(JOINER) ? text.replace(/(chunk)\u2060(?=\u2060*_id)/gi, "$1") : text;
}

function seconds(value: number): string {
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

export function writeHeaderFormat(chunks: CaptionChunk[], stream: string, at: Date = new Date()): string {
  const stamp = at.toISOString().slice(0, 19).replace("T", " ");
  const entries = chunks.map(({ id, window, frameTimes = [], text }) => {
    const span = window ? ` chunk_start_pts=${seconds(window.start)} chunk_end_pts=${seconds(window.end)}` : "";
    const frames = `frame_times=[${frameTimes.map(seconds).join(", ")}]`;
    const body = text.replace(/chunk(?=\u2060*_id)/gi, `$&${JOINER}`);
    const source = `stream=${stream.replace(/[^\w.-]/g, "_")}`;
    return `${stamp} INFO [VLMCaption] chunk_id=${id} ${source}${span} ${frames} source=BigVLM caption=${body}\n`;
  });
  return entries.join("");
}
