import { UserError } from "../platform/errors.ts";
import { decodeFrames } from "./decode.ts";
import type { VideoInfo } from "./probe.ts";
import { firstFrameFrom, framesPerSecond, frameToMs, type MsRange } from "./time-base.ts";

/** A file's stated length can be out by this many frames. */
const LENGTH_SLACK_FRAMES = 2;
const JPEG = ["-c:v", "mjpeg", "-q:v", "5", "-huffman", "default", "-pix_fmt", "yuvj420p", "-f", "image2pipe", "-"];
const JPEG_END = Buffer.from([0xff, 0xd9]);

export interface Size {
  width: number;
  height: number;
}

export interface Frame {
  /** When it comes on screen, in seconds. */
  time: number;
  jpeg: Buffer;
}

/** The size of the video's pictures once they fit in `box`. They keep their shape and are never enlarged. */
export function sizeWithin({ width, height }: Size, box: Size): Size {
  const scale = Math.min(1, box.width / width, box.height / height);
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

/** The first frame at or after each of `count` evenly spaced times. A short range has fewer, but at least one. */
export function evenFrames(video: VideoInfo, { startMs, endMs }: MsRange, count: number): number[] {
  const end = Math.min(video.frameCount, firstFrameFrom(endMs, video.rate));
  const times = Array.from({ length: count }, (_, index) => startMs + (index * (endMs - startMs)) / count);
  return [...new Set(times.map((ms) => Math.max(0, Math.min(firstFrameFrom(ms, video.rate), end - 1))))];
}

/** A search tree, since ffmpeg works the expression out for every frame. */
function isAmong(sorted: number[]): string {
  const half = sorted.length >> 1;
  if (half === 0) return `eq(n,${sorted[0]})`;
  return `if(lt(n,${sorted[half]}),${isAmong(sorted.slice(0, half))},${isAmong(sorted.slice(half))})`;
}

function splitJpegs(stream: Buffer): Buffer[] {
  const jpegs: Buffer[] = [];
  for (let start = 0, end = stream.indexOf(JPEG_END); end >= 0; end = stream.indexOf(JPEG_END, start)) {
    jpegs.push(stream.subarray(start, end + JPEG_END.length));
    start = end + JPEG_END.length;
  }
  return jpegs;
}

/** Each list of frame numbers as pictures that fit in `box`, from one pass over the footage that they span. */
export async function cutFrames(
  video: VideoInfo,
  lists: number[][],
  box: Size,
  signal?: AbortSignal,
): Promise<Frame[][]> {
  const wanted = [...new Set(lists.flat())].sort((a, b) => a - b);
  const [startFrame = 0, last = 0] = [wanted[0], wanted.at(-1)];
  // `dar` allows for pixels that are not square, and ffmpeg has turned a rotated video upright by now.
  const width = `min(min(${box.width},iw*sar),${box.height}*dar)`;
  const filters = [
    `select='${isAmong(wanted.map((frame) => frame - startFrame))}'`,
    `setpts=N/${framesPerSecond(video.rate)}/TB`,
    `scale='max(2,2*round(${width}/2))':'max(2,2*round(ow/dar/2))':flags=area`,
    "setsar=1",
  ];
  const range = { startFrame, endFrame: last + 1 };
  const jpegs = splitJpegs(await decodeFrames(video, range, { filters, output: JPEG, signal }));
  const missing = wanted[jpegs.length];
  if (missing !== undefined && (jpegs.length === 0 || missing < video.frameCount - LENGTH_SLACK_FRAMES)) {
    const cause = `${video.path} has no picture at ${frameToMs(missing, video.rate) / 1000} s.`;
    throw new UserError(cause, "Check that the file is a complete video.");
  }
  const byNumber = new Map(wanted.map((frame, index) => [frame, jpegs[index]]));
  return lists.map((list) =>
    list.flatMap((frame) => {
      const jpeg = byNumber.get(frame);
      return jpeg ? { time: frameToMs(frame, video.rate) / 1000, jpeg } : [];
    }),
  );
}

/** Fails for a file whose index is sound but whose pictures are not, such as a download that broke off. */
export async function checkDecodable(video: VideoInfo): Promise<void> {
  for (const frame of [0, Math.max(0, video.frameCount - 1 - LENGTH_SLACK_FRAMES)]) {
    await cutFrames(video, [[frame]], { width: 16, height: 16 });
  }
}
