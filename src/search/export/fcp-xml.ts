import { pathToFileURL } from "node:url";
import xmlbuilder from "xmlbuilder";
import { convertFrame, type FrameRate, isNtsc, nominalRate } from "../../video/time-base.ts";
import { clockOf, type TimecodeClock, timecode } from "../../video/timecode.ts";
import { buildSequence, clipName, type Edit, framesAtRate, sourceOf } from "./sequence.ts";
import type { PlacedMoment } from "./types.ts";

function rateElement(rate: FrameRate): object {
  return { timebase: nominalRate(rate), ntsc: isNtsc(rate) ? "TRUE" : "FALSE" };
}

function timecodeElement(clock: TimecodeClock): object {
  const displayformat = clock.dropFrame ? "DF" : "NDF";
  return { rate: rateElement(clock.rate), string: timecode(0, clock), frame: clock.offset, displayformat };
}

function pictureElement({ frames }: Edit, rate: FrameRate): object {
  return { samplecharacteristics: { rate: rateElement(rate), ...frames.media.size } };
}

function fileElement(edit: Edit, clock: TimecodeClock, duration: number): object {
  const { video } = edit.moment;
  return {
    name: clipName(edit.moment),
    ...(video !== null && { pathurl: pathToFileURL(video).href.replace("file:///", "file://localhost/") }),
    rate: rateElement(clock.rate),
    duration,
    timecode: timecodeElement(clock),
    media: { video: pictureElement(edit, clock.rate) },
  };
}

/** Final Cut Pro 7 XML (`xmeml`). `in` and `out` count the source's frames, `start` and `end` the sequence's. */
export function toFcpXml(moments: PlacedMoment[], title: string): string {
  const { edits, clock } = buildSequence(moments);
  // Without its video, a source is known to last only until its last moment.
  const lengths = new Map<string, number>();
  for (const { moment, frames } of edits) {
    lengths.set(sourceOf(moment), Math.max(lengths.get(sourceOf(moment)) ?? 0, frames.media.frameCount));
  }
  const fileIds = new Map<string, string>();
  const clipitem = edits.map((edit, index) => {
    const { moment, frames, record } = edit;
    const own = clockOf(frames.media);
    const source = framesAtRate(frames, own.rate);
    const duration = convertFrame(lengths.get(sourceOf(moment)) ?? 0, own.sourceRate, own.rate);
    const knownId = fileIds.get(sourceOf(moment));
    const fileId = knownId ?? `file-${fileIds.size + 1}`;
    fileIds.set(sourceOf(moment), fileId);
    return {
      "@id": `clip-${index + 1}`,
      name: clipName(moment),
      duration,
      rate: rateElement(own.rate),
      start: record.startFrame,
      end: record.endFrame,
      in: source.startFrame,
      out: source.endFrame,
      file: { "@id": fileId, ...(!knownId && fileElement(edit, own, duration)) },
      marker: {
        name: moment.id,
        comment: moment.text,
        in: convertFrame(frames.keyFrame, own.sourceRate, own.rate),
        out: -1,
      },
    };
  });
  const pictured = edits.find((edit) => edit.frames.media.size);
  const sequence = {
    "@id": "sequence-1",
    name: title,
    duration: edits.at(-1)?.record.endFrame,
    rate: rateElement(clock.rate),
    timecode: timecodeElement(clock),
    media: { video: { ...(pictured && { format: pictureElement(pictured, clock.rate) }), track: { clipitem } } },
  };
  const document = xmlbuilder.create(
    { xmeml: { "@version": 4, sequence } },
    { encoding: "UTF-8", invalidCharReplacement: " " },
  );
  document.dtd();
  return `${document.end({ pretty: true })}\n`;
}
