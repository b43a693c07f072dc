import { decodeHTMLStrict } from "entities";
import { UserError } from "../platform/errors.ts";
import type { CaptionChunk, Span } from "./types.ts";

export const CUE_TIMES = /^[ \t]{0,8}(?:\d+:)?\d\d?:\d\d?(?:[.,]\d{1,6})?[ \t]*-->/m;

/** Meant as a cue's times, however badly written. With whole seconds, another arrow or further words make it text. */
const TIMING =
  /^\s{0,20}(-?\d+:[^\s>]{1,20}?) {0,8}\t?(?:-->|(?<=[.,]\d+\s*)(?:- ?-?>|[–—]>|→))\s{0,8}(?!\s|[\d:]+ +\p{L}+(?: |$))(\S*)/u;
const TIME = /^(?:(\d{1,4}):)?(\d{1,3}):(\d\d?)(?:[.,](\d{1,6}))?$/;
const VTT_BLOCK = /(?:^|\n)\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*/g;
const MARKUP = /<\/?(?:[biusv]|c|font|span|lang|ruby|rt)(?:[ .][^<>\n]{0,200})?>|<[\d:]+\.\d+>|\{\\[^{}\n]{1,200}\}/gi;

function secondsOf(written: string): number {
  const [, hours = "0", minutes, seconds, fraction = "0"] = TIME.exec(written) ?? [];
  // Some tools round 999.6 ms up without carrying the second.
  const ms = fraction === "1000" ? 1000 : Math.round(Number(`0.${fraction}`) * 1000);
  return (((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + ms) / 1000;
}

function windowOf([, from = "", to = ""]: RegExpExecArray, place: string): Span {
  const [start, end] = [secondsOf(from), secondsOf(to)];
  if (end >= start) return { start, end };
  const cause = end < start ? "ends before it starts" : "has a time that cannot be read";
  throw new UserError(`The cue on ${place} ${cause}.`, "Write its times like 00:00:24,000 --> 00:00:27,500.");
}

function plainText(lines: string[], isVtt: boolean): string {
  const written = lines.join("\n");
  const text = (isVtt ? written.replace(VTT_BLOCK, "") : written).replace(/<br ?\/?>|\\N/g, "\n").replace(MARKUP, "");
  return decodeHTMLStrict(text)
    .replace(/[\u200e\u200f]/g, "")
    .replace(/\n{3,}/g, "\n\n")
    .replaceAll("\u00a0", " ")
    .trim();
}

/** SRT and WebVTT: each cue is a chunk. Its text runs to the next cue, since captions hold empty lines. */
export function readSubtitleFormat(text: string, source: string): CaptionChunk[] {
  const isVtt = /^\s*WEBVTT/i.test(text);
  const cues: { window: Span; lines: string[] }[] = [];
  for (const [at, line] of text.split("\n").entries()) {
    const [timing, lines = []] = [TIMING.exec(line), cues.at(-1)?.lines];
    if (!timing) {
      lines.push(line);
      continue;
    }
    // The line above the times numbers or names the cue.
    if (lines.at(-2) === "" || /^\s*\d+$/.test(lines.at(-1) ?? "")) lines.pop();
    cues.push({ window: windowOf(timing, `line ${at + 1} of ${source}`), lines: [] });
  }
  return cues
    .sort((a, b) => a.window.start - b.window.start)
    .map(({ window, lines }, id) => ({ id, window, text: plainText(lines, isVtt) }));
}
