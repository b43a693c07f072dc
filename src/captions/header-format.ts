import { clockSeconds } from "./times.ts";
import type { CaptionChunk, Span } from "./types.ts";

const LOG_HEADER = /\[VLMCaption\] +(chunk_id=\d+[^\n]{0,20000}?)\bcaption=/gi;
const PLAIN_HEADER = /(chunk_id ?= ?\d+(?:[ \t,;]+(?:start|end) ?= ?[^\s;]+){0,2})[ \t]*$/gim;
/** What may stand before each on its line: a time and a level; a BOM left by joining files. */
const LOG_LEAD = /^[\uFEFF\s]*(?:\[?\d|info\b|$)/i;
const PLAIN_LEAD = /^[\uFEFF\s#]*$/;
const LONGEST_LEAD = 80;
const ID = /chunk_id ?= ?(\d+)/i;
const START = /\b(?:chunk_start_pts|start) ?= ?(\d+(?::\d\d)*(?:[.,]\d+)?)/i;
const END = /\b(?:chunk_end_pts|end) ?= ?(\d+(?::\d\d)*(?:[.,]\d+)?)/i;
const FRAME_TIMES = /frame_times=\[([^\]]+)\]/;

function readSeconds(written: string): number {
  return Number(written) || clockSeconds(written.replace(",", "."));
}

function readWindow(header: string): Span | null {
  const [start, end] = [START.exec(header)?.[1], END.exec(header)?.[1]];
  return start && end ? { start: readSeconds(start), end: readSeconds(end) } : null;
}

function findHeaders(text: string, pattern: RegExp, lead: RegExp): { fields: string; start: number; end: number }[] {
  const headers = [];
  for (const { 0: found, 1: fields = "", index } of text.matchAll(pattern)) {
    const before = text.slice(Math.max(0, index - LONGEST_LEAD), index);
    const onLine = before.slice(before.lastIndexOf("\n") + 1);
    if (onLine.length < LONGEST_LEAD && lead.test(onLine))
      headers.push({ fields, start: index - onLine.length, end: index + found.length });
  }
  return headers;
}

function splitAt(text: string, pattern: RegExp, lead: RegExp): CaptionChunk[] {
  const headers = findHeaders(text, pattern, lead);
  return headers.map(({ fields: header, end }, place) => {
    const chunk: CaptionChunk = {
      id: Number(ID.exec(header)?.[1]),
      window: readWindow(header),
      text: unescapeHeaders(text.slice(end, headers[place + 1]?.start).trim()),
    };
    const frameTimes = FRAME_TIMES.exec(header)?.[1]?.match(/\d+(?:\.\d+)?/g);
    if (frameTimes) chunk.frameTimes = frameTimes.map(Number);
    return chunk;
  });
}

/** The reference's two formats: a log-style header with `caption=`, or a plain `chunk_id=N start=S end=E` line. */
export function readHeaderFormat(text: string): CaptionChunk[] {
  const logStyle = splitAt(text, LOG_HEADER, LOG_LEAD);
  return logStyle.length > 0 ? logStyle : splitAt(text, PLAIN_HEADER, PLAIN_LEAD);
}

export function headerStyleOf(line: string): "log" | "plain" | null {
  if (findHeaders(line, LOG_HEADER, LOG_LEAD).length > 0) return "log";
  return findHeaders(line, PLAIN_HEADER, PLAIN_LEAD).length > 0 ? "plain" : null;
}

// A caption is untrusted and could quote a header. A word joiner, which shows as nothing, keeps that from opening a chunk.
const JOINER = "\u2060";

function unescapeHeaders(text: string): string {
  return text.includes(JOINER) ? text.replace(/(chunk)\u2060(?=\u2060*_id)/gi, "$1") : text;
}

function seconds(value: number): string {
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

/** An entry for each chunk. */
export function* writeHeaderFormat(chunks: CaptionChunk[], stream: string, at: Date = new Date()): Iterable<string> {
  const stamp = at.toISOString().slice(0, 19).replace("T", " ");
  for (const { id, window, frameTimes = [], text } of chunks) {
    const span = window ? ` chunk_start_pts=${seconds(window.start)} chunk_end_pts=${seconds(window.end)}` : "";
    const frames = `frame_times=[${frameTimes.map(seconds).join(", ")}]`;
    const body = text.replace(/chunk(?=\u2060*_id)/gi, `$&${JOINER}`);
    const source = `stream=${stream.replace(/[^\w.-]/g, "_")}`;
    yield `${stamp} INFO [VLMCaption] chunk_id=${id} ${source}${span} ${frames} source=BigVLM caption=${body}\n`;
  }
}
