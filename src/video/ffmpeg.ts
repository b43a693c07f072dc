import { resolve } from "node:path";
import { execa } from "execa";
import which from "which";
import { UserError } from "../platform/errors.ts";

// Playlists are left out: one saved as `x.mp4` could make ffmpeg open other files.
const CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,mxf,ogg,h264,hevc,m4v,ivf,yuv4mpegpipe,gif";

const MOST_OUTPUT_BYTES = 1024 ** 3;

export function hasFfmpeg(): boolean {
  return ["ffmpeg", "ffprobe"].every((program) => which.sync(program, { nothrow: true }) !== null);
}

/** Whatever its name, the path is read as neither an option nor a URL. */
export function fileArgument(path: string): string {
  return `file:${resolve(path)}`;
}

interface Invocation {
  video: string;
  inputOptions?: string[];
  options: string[];
  signal?: AbortSignal;
}

/** Runs the program on one video and gives its standard output. */
export async function runOnVideo(program: "ffmpeg" | "ffprobe", invocation: Invocation): Promise<Buffer> {
  const { video, inputOptions = [], options, signal } = invocation;
  const executable = which.sync(program, { nothrow: true });
  if (!executable) {
    throw new UserError(`${program} is not installed.`, "Install ffmpeg and put it on the PATH to work with video.");
  }
  const input = ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i", fileArgument(video)];
  const result = await execa(executable, ["-v", "error", ...inputOptions, ...input, ...options], {
    encoding: "buffer",
    maxBuffer: MOST_OUTPUT_BYTES,
    stdin: "ignore",
    stripFinalNewline: false,
    reject: false,
    cancelSignal: signal,
  });
  signal?.throwIfAborted();
  if (!result.failed) return Buffer.from(result.stdout);
  const lastLine = Buffer.from(result.stderr).toString().trim().split("\n").at(-1);
  const cause = lastLine?.replace(`${fileArgument(video)}: `, "").trim() || "it stopped without a message";
  throw new UserError(`${program} failed on ${video} (${cause}).`, "Check that the file is a complete video.");
}
