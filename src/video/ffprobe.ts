import * as z from "zod";
import { parseJson, validate } from "../platform/files.ts";
import { runOnVideo } from "./ffmpeg.ts";
import type { VideoStream } from "./stream.ts";
import type { FrameRate } from "./time-base.ts";

const fraction = z.string().transform((text): FrameRate | null => {
  const [num, den] = text.split("/").map(Number);
  return num && den ? { num, den } : null;
});
const optionalNumber = z.coerce.number().optional();
const tags = z.object({ timecode: z.string().optional(), TIMECODE: z.string().optional() }).optional();

const probeSchema = z.object({
  streams: z.array(
    z.object({
      codec_name: z.string().default("unknown"),
      pix_fmt: z.string().optional(),
      width: z.number(),
      height: z.number(),
      r_frame_rate: fraction,
      avg_frame_rate: fraction,
      start_time: optionalNumber,
      duration: optionalNumber,
      nb_frames: optionalNumber,
      has_b_frames: z.number().default(0),
      tags,
    }),
  ),
  format: z.object({ format_name: z.string(), start_time: optionalNumber, tags }),
});

/** Capital V passes over cover art. */
const FIRST_VIDEO_STREAM = ["-select_streams", "V:0"];

/** A seek in these lands on any packet, and the picture starts only at the next key frame. */
const UNINDEXED = /^(mpegts|mpeg|h264|hevc|m4v)$/;

interface Packets {
  frames: number;
  seconds: number;
  /** The most frames from one key frame to the next; all of them where there are no timestamps to seek by. */
  longestGroup: number;
  /** The file says only when frames are decoded, as AVI does, and not when they are shown. */
  isDecodeOrder?: boolean;
}

/** For containers that record no frame count, such as Matroska and MPEG-TS. Reads the file but decodes nothing. */
async function measurePackets(video: string): Promise<Packets> {
  const entries = "packet=pts_time,dts_time,duration_time,flags";
  const options = [...FIRST_VIDEO_STREAM, "-show_entries", entries, "-of", "csv=p=0"];
  const listing = (await runOnVideo("ffprobe", { video, options })).toString();
  let [frames, seconds, group, longestGroup, first, last] = [0, 0, 0, 0, Infinity, -Infinity];
  const isDecodeOrder = /^N\/A/m.test(listing);
  for (const [, shown, decoded, duration, key] of listing.matchAll(/^([^,\s]+),([^,\s]+),([^,\s]+),(K?)/gm)) {
    const time = isDecodeOrder ? decoded : shown;
    frames++;
    seconds += Number(duration) || 0;
    group = key ? 1 : group + 1;
    longestGroup = Math.max(longestGroup, group);
    [first, last] = [Math.min(first, Number(time)), Math.max(last, Number(time))];
  }
  // A packet without a timestamp leaves these NaN.
  if (last > first) return { frames, seconds: ((last - first) * frames) / (frames - 1), longestGroup, isDecodeOrder };
  return { frames, seconds, longestGroup: frames };
}

export async function readWithFfprobe(video: string): Promise<VideoStream | null> {
  const options = [...FIRST_VIDEO_STREAM, "-show_streams", "-show_format", "-of", "json"];
  const source = `ffprobe's report on ${video}`;
  const output = (await runOnVideo("ffprobe", { video, options })).toString();
  const { streams, format } = validate(probeSchema, parseJson(output, source), source);
  const [stream] = streams;
  if (!stream) return null;

  const { nb_frames: frames, avg_frame_rate: mean, duration } = stream;
  const isMp4 = format.format_name.includes("mp4");
  const counted = isMp4 && frames && mean && duration;
  const stored: Packets = counted
    ? { frames, seconds: (frames * mean.den) / mean.num, longestGroup: 0 }
    : await measurePackets(video);
  // The decoder holds these frames back, so each picture then bears the time of a later one.
  const delay = stored.isDecodeOrder ? (stream.has_b_frames * stored.seconds) / stored.frames : 0;
  const labels = { ...format.tags, ...stream.tags };
  return {
    codec: stream.codec_name,
    width: stream.width,
    height: stream.height,
    declaredRate: stream.r_frame_rate,
    storedFrames: stored.frames,
    storedSeconds: stored.seconds,
    shownSeconds: counted ? duration : stored.seconds,
    leadSeconds: Math.max(0, (stream.start_time ?? 0) - (format.start_time ?? 0)) + delay,
    runUpFrames: UNINDEXED.test(format.format_name) ? 2 * stored.longestGroup : 0,
    startTimecode: labels.timecode ?? labels.TIMECODE ?? null,
    playable: isMp4 && stream.codec_name === "h264" && /^yuvj?420p$/.test(stream.pix_fmt ?? ""),
  };
}
