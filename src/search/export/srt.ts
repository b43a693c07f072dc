import { clockTime, type MsRange, toMs } from "../../video/time-base.ts";
import { buildSequence, sourceOf } from "./sequence.ts";
import type { PlacedMoment } from "./types.ts";

/** SRT has no escapes, so what a player would take for a tag, an override or a time line is swapped for a look-alike. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("-->", "→")
    .replace(/<(?! )/g, "‹")
    .replace(/\{(?=\\|\w:)/g, "(")
    .replace(/\\(?=[Nnh])/g, "∖");
}

function endToEnd(moments: PlacedMoment[]): MsRange[] {
  if (moments.every((moment) => moment.frames)) {
    const { edits, clock } = buildSequence(moments);
    return edits.map((edit) => toMs(edit.record, clock.rate));
  }
  let endMs = 0;
  return moments.map((moment) => {
    const startMs = endMs;
    endMs += moment.endMs - moment.startMs;
    return { startMs, endMs };
  });
}

/** Subtitles for the video itself. Several videos share no clock, so their cues follow the XML's and EDL's sequence. */
export function toSrt(moments: PlacedMoment[]): string {
  const oneVideo = new Set(moments.map(sourceOf)).size === 1;
  const times = oneVideo ? moments : endToEnd(moments);
  const cues = moments.map((moment, index) => {
    const { startMs, endMs } = times[index] ?? moment;
    const origin = oneVideo ? "" : `[${moment.scene} ${clockTime(moment.startMs)}] `;
    const span = [startMs, Math.max(endMs, startMs + 1)].map((ms) => clockTime(ms).replace(".", ","));
    return `${index + 1}\n${span.join(" --> ")}\n${plain(origin + (moment.text || moment.id))}\n`;
  });
  return cues.join("\n");
}
