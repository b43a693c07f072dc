import { hash } from "node:crypto";
import { buildTimeline, type Recipe, type Timeline } from "./timeline.ts";

const MARKER = "simulated-timeline:";

/** A file of about 100 bytes that the simulator takes for a video. The demo clips carry the same text as metadata. */
export function scriptedVideo(recipe: Recipe): string {
  return `${MARKER}${JSON.stringify(recipe)}\n`;
}

function containerSeconds(bytes: Buffer): number | null {
  const movieHeader = bytes.lastIndexOf("mvhd");
  if (movieHeader >= 0 && movieHeader + 36 <= bytes.length) {
    return bytes[movieHeader + 4] === 1
      ? Number(bytes.readBigUInt64BE(movieHeader + 28)) / bytes.readUInt32BE(movieHeader + 24)
      : bytes.readUInt32BE(movieHeader + 20) / bytes.readUInt32BE(movieHeader + 16);
  }
  const isMatroska = bytes.indexOf("1a45dfa3", 0, "hex") === 0;
  const duration = isMatroska ? bytes.indexOf("448988", 0, "hex") : -1;
  return duration < 0 ? null : bytes.readDoubleBE(duration + 3) / 1000;
}

/** A real MP4, MOV or Matroska file gets a timeline of its own length, made up from its hash. Null for anything else. */
export function timelineOf(bytes: Buffer): Timeline | null {
  const marker = bytes.indexOf(MARKER);
  if (marker >= 0) {
    return buildTimeline(JSON.parse(bytes.toString("utf8", marker + MARKER.length, bytes.indexOf("\n", marker))));
  }
  const seconds = containerSeconds(bytes);
  return seconds ? buildTimeline({ seconds, seed: hash("sha1", bytes) }) : null;
}
