import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import { scratchFolder } from "../../support/harness.ts";

const require = createRequire(import.meta.url);

/** Cue times in milliseconds, as ffmpeg's SRT reader sees them. */
export async function readSrt(text: string) {
  const path = join(scratchFolder(), "export.srt");
  writeFileSync(path, text);
  const { stdout } = await execa("ffprobe", ["-show_entries", "packet=pts,duration", "-of", "json", path]);
  const packets: { pts: number; duration: number }[] = JSON.parse(stdout).packets;
  return packets.map(({ pts, duration }) => [pts, pts + duration]);
}

export async function readXml(text: string) {
  const { sequence } = (await require("xml2js").parseStringPromise(text, { explicitArray: false })).xmeml;
  return { sequence, clips: [sequence.media.video.track.clipitem].flat() };
}

/** CMX 3600 is fixed-width, so the fields are taken by column. */
export function readEdl(text: string) {
  return text
    .split("\r\n")
    .filter((line) => /^\d/.test(line))
    .map((line) => ({
      reel: line.slice(5, 13).trim(),
      source: [line.slice(29, 40), line.slice(41, 52)],
      record: [line.slice(53, 64), line.slice(65)],
    }));
}

/** The frame that a label names, by a timecode library that the product does not use. */
export function frameOfLabel(label: string, fps: number) {
  const Timecode = require("timecode-boss");
  return new Timecode(label, fps).frameCount();
}
