import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename, extname } from "node:path";

export const VIDEO_EXTENSIONS = "mp4 m4v mov mkv webm avi mpg mpeg ts m2ts mts flv wmv asf mxf 3gp ogv".split(" ");

const PACKET_BYTES = 188;
const SYNC_BYTE = 0x47;

function isTransportStream(path: string): boolean {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(2 * PACKET_BYTES + 1)];
  try {
    readSync(file, head);
  } finally {
    closeSync(file);
  }
  return [0, 1, 2].every((packet) => head[packet * PACKET_BYTES] === SYNC_BYTE);
}

/** By its name, in any letter case. A `.ts` file may be TypeScript, so its first bytes decide. */
export function isVideoFile(path: string): boolean {
  const extension = extname(path).slice(1).toLowerCase();
  if (basename(path).startsWith(".") || !VIDEO_EXTENSIONS.includes(extension)) return false;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return extension !== "ts" || isTransportStream(path);
}
