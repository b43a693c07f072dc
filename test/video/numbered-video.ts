import { join } from "node:path";
import { execa } from "execa";
import { scratchFolder } from "../support/harness.ts";

const SIDE = 128;
const CELL = 8;

interface Recipe {
  rate: string;
  frames: number;
  cuts?: number[];
  name?: string;
  /** ffmpeg arguments that follow the first input. */
  options?: string[];
}

/** A video whose top edge spells each frame's number in binary, so that a test can see which frame it got. */
export async function numberedVideo({ rate, frames, cuts = [], name = "numbered.mp4", options = [] }: Recipe) {
  const pictures = Array.from({ length: frames }, (_, frame) => {
    const picture = Buffer.alloc(SIDE * SIDE, cuts.filter((cut) => cut <= frame).length % 2 ? 200 : 60);
    for (let pixel = 0; pixel < SIDE * CELL; pixel++) {
      picture[pixel] = (frame >> Math.floor((pixel % SIDE) / CELL)) & 1 ? 190 : 66;
    }
    return picture;
  });
  const path = join(scratchFolder(), name);
  const input = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", `${SIDE}x${SIDE}`, "-r", rate, "-i", "-"];
  const output = [...options, "-pix_fmt", "yuv420p", "-preset", "veryfast", `file:${path}`];
  await execa("ffmpeg", ["-v", "error", ...input, ...output], { input: Buffer.concat(pictures) });
  return path;
}

/** The number on each frame of a clip or still. */
export async function frameNumbers(path: string) {
  const output = ["-fps_mode", "passthrough", "-s", `${SIDE}x${SIDE}`, "-f", "rawvideo", "-pix_fmt", "gray", "-"];
  const { stdout } = await execa("ffmpeg", ["-v", "error", "-i", `file:${path}`, ...output], {
    encoding: "buffer",
    stripFinalNewline: false,
  });
  return Array.from({ length: stdout.length / SIDE ** 2 }, (_, frame) => {
    let number = 0;
    for (let bit = 0; bit < SIDE / CELL; bit++) {
      if (stdout[frame * SIDE ** 2 + (CELL / 2) * SIDE + bit * CELL + CELL / 2]! > 128) number |= 1 << bit;
    }
    return number;
  });
}

export function count(from: number, until: number) {
  return Array.from({ length: until - from }, (_, index) => from + index);
}

export async function withoutFfmpeg<T>(work: () => Promise<T>) {
  const path = process.env.PATH;
  process.env.PATH = scratchFolder();
  try {
    return await work();
  } finally {
    process.env.PATH = path;
  }
}
