import { parseSync } from "subtitle";
import { describeError, UserError } from "../platform/errors.ts";
import type { CaptionChunk } from "./types.ts";

export const CUE_TIMES = /^[ \t]{0,8}(?:\d+:)?\d\d:\d\d[.,]\d{1,3}[ \t]*-->/m;

const MARKUP = /<\/?(?:[biuv]|c|font|lang|ruby|rt)(?:[ .][^<>\n]{0,200})?>|<[\d:]+\.\d+>|\{\\an\d\}/gi;
const ESCAPES: Record<string, string> = { amp: "&", lt: "<", gt: ">", nbsp: " ", lrm: "", rlm: "" };

/** The parser would take `,5` for 5 ms. */
function inMilliseconds(time: string): string {
  return time.replace(/[.,]\d{1,2}$/, (fraction) => fraction.padEnd(4, "0"));
}

/** SRT and WebVTT: each cue is a chunk. */
export function readSubtitleFormat(text: string, source: string): CaptionChunk[] {
  // The parser takes only what it expects, so headers, titles, comments and named cue ids are left out first.
  // Text that it would take for a comment or a cue is escaped.
  const isVtt = /^\s*WEBVTT/i.test(text);
  const cues = text
    .slice(text.search(CUE_TIMES))
    .replace(/^(?![ \t]*\d+:).*-->.*/gm, (line) => line.replaceAll("-->", "--&gt;"))
    .replace(/\n{3,}/g, "\n\n")
    .replace(/\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*/g, (note) => (isVtt ? "" : `\n\n&lrm;${note.slice(2)}`))
    .replace(/(?:\n\n.+|\n[ \t]*\d+[ \t]*)(?=\n.{0,30}-->)/g, "\n")
    .replace(
      /^[ \t]*([\d:.,]+)[ \t]*-->[ \t]*([\d:.,]+)/gm,
      (_, from, to) => `${inMilliseconds(from)} --> ${inMilliseconds(to)}`,
    );
  try {
    return parseSync(cues)
      .flatMap((node) => (node.type === "cue" ? node.data : []))
      .sort((a, b) => a.start - b.start)
      .map(({ start, end, text: cue }, id) => ({
        id,
        window: { start: start / 1000, end: end / 1000 },
        text: (cue ?? "")
          .replace(MARKUP, "")
          .replace(/&(amp|lt|gt|nbsp|lrm|rlm);/g, (_, name: string) => ESCAPES[name] ?? "")
          .trim(),
      }));
  } catch (error) {
    throw new UserError(`${source} is not valid SRT or WebVTT (${describeError(error)}).`, "Correct that cue.");
  }
}
