import { createReadStream } from "node:fs";

/** No line that we read is nearly this long; a caption in the log can be. */
const LONGEST_LINE = 4096;

/** Calls `visit` with each line and its 1-based number, in bounded memory however large the file or its lines. */
export async function forEachLine(path: string, visit: (line: string, number: number) => void): Promise<void> {
  let [number, unfinished] = [0, ""];
  // The phrases of interest are ASCII, and one byte a character is the cheapest to search.
  for await (const block of createReadStream(path, { encoding: "latin1", highWaterMark: 256 * 1024 })) {
    const lines = (unfinished + block).split("\n");
    unfinished = lines.pop()?.slice(0, LONGEST_LINE) ?? "";
    for (const line of lines) visit(line.length > LONGEST_LINE ? line.slice(0, LONGEST_LINE) : line, ++number);
  }
  if (unfinished) visit(unfinished, ++number);
}
