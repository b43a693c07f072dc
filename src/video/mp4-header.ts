import { open } from "node:fs/promises";
import { createFile, Log, type Movie, MP4BoxBuffer } from "mp4box";
import type { VideoStream } from "./stream.ts";

const BLOCK_BYTES = 1024 * 1024;
const CODEC_NAMES: Record<string, string> = { avc1: "h264", avc3: "h264", hvc1: "hevc", hev1: "hevc", mp4v: "mpeg4" };
/** Baseline, Main and High: the 8-bit 4:2:0 profiles. */
const PLAYABLE_CODEC = /^avc[13]\.(42|4d|64)/;

// It prints a complaint about every vendor's box that it does not know, and has no level that is silent.
Log.error = (module, message, file) => file?.onError?.(module, message ?? "");

/** Reads an MP4 or QuickTime file's index, for machines without ffprobe. Null for any other file. */
export async function readMp4Header(video: string): Promise<VideoStream | null> {
  const parser = createFile();
  const file = await open(video);
  let movie: Movie | undefined;
  let broken = false;
  parser.onReady = (info) => {
    movie = info;
  };
  parser.onError = () => {
    broken = true;
  };
  try {
    for (let position = 0; !broken && (!movie || movie.isFragmented); ) {
      const { buffer, bytesRead } = await file.read(new Uint8Array(BLOCK_BYTES), 0, BLOCK_BYTES, position);
      if (bytesRead === 0 || (position === 0 && !startsWithBox(buffer))) break;
      const wanted = parser.appendBuffer(MP4BoxBuffer.fromArrayBuffer(buffer.buffer.slice(0, bytesRead), position));
      position = Math.max(position + bytesRead, wanted || 0);
    }
  } catch {
    return null;
  } finally {
    await file.close();
  }
  const track = movie && parser.getInfo().videoTracks[0];
  if (!track?.video) return null;

  const samples = parser.getTrackSamplesInfo(track.id);
  const storedSeconds = track.samples_duration / track.timescale;
  const edits = track.edits ?? [];
  const editSeconds = (empty: boolean): number =>
    edits.filter((edit) => edit.media_time < 0 === empty).reduce((sum, edit) => sum + edit.segment_duration, 0) /
    track.movie_timescale;
  const family = track.codec.slice(0, 4);
  const step = samples[samples.length >> 1]?.duration;
  return {
    codec: CODEC_NAMES[family] ?? family,
    ...track.video,
    declaredRate: step ? { num: track.timescale, den: step } : null,
    storedFrames: samples.length,
    storedSeconds,
    shownSeconds: Math.min(storedSeconds, editSeconds(false) || storedSeconds),
    leadSeconds: editSeconds(true),
    runUpFrames: 0,
    startTimecode: null,
    playable: PLAYABLE_CODEC.test(track.codec),
  };
}

function startsWithBox(bytes: Uint8Array): boolean {
  return /^(ftyp|moov|mdat|wide|free)$/.test(Buffer.from(bytes.subarray(4, 8)).toString("latin1"));
}
