import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { parseCaptionFile, readCaptionFile } from "../../src/captions/file.ts";
import { writeHeaderFormat } from "../../src/captions/header-format.ts";
import { readInBlocks } from "../../src/captions/long-file.ts";
import { decodeText } from "../../src/platform/files.ts";
import { scratchFolder } from "../support/harness.ts";
import { captionFileOf, write } from "../support/runs.ts";

const parse = (text: string) => parseCaptionFile(text, "f", true);
const chunkOf = (text: string, id: number) => ({ id, window: { start: id, end: id + 1 }, frameTimes: [id], text });

describe("a caption file that is read in blocks", () => {
  it("gives the chunks of the whole file, in any order and when copied", () => {
    const piece = fc.constantFrom("\n", " \n", "a", "1–2 s 漢😀", "see chunk_id=7 ", "\nchunk_id=8\n", "\uFEFF");
    const captions = fc.array(
      fc.array(piece).map((pieces) => pieces.join("")),
      { minLength: 1, maxLength: 20 },
    );
    const layout = fc.constantFrom(captionFileOf, (texts: string[]) =>
      [...writeHeaderFormat(texts.map(chunkOf), "dock")].join("").replaceAll("\u2060", ""),
    );
    const saving = fc.constantFrom(
      (text: string) => Buffer.from(text),
      (text: string) => Buffer.from(`\uFEFF${"A title\n".repeat(20)}${text}`.replaceAll("\n", "\r\n")),
      (text: string) => Buffer.from(text.replaceAll("\n", "\r")),
      (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    );
    const holds = fc.property(captions, layout, saving, fc.integer({ min: 1, max: 200 }), (texts, lay, save, size) => {
      const bytes = save(lay(texts));
      const [whole, chunks] = [parse(decodeText(bytes)), readInBlocks(bytes, { decode: decodeText, parse }, size)];
      assert.deepEqual(chunks.toReversed(), whole.toReversed());
      assert.deepEqual(structuredClone(chunks), whole);
    });
    fc.assert(holds, { seed: 5, numRuns: 500 });
  });

  it("is refused for a bad byte anywhere, or for too many chunks in all", () => {
    const path = join(scratchFolder(), "long.txt");
    const text = captionFileOf(Array(100_000).fill("A van."));
    assert.equal(readCaptionFile(write(path, text)).at(-1)!.text, "A van.");
    assert.throws(() => readCaptionFile(write(path, `${text}chunk_id=9\nMore.\n`)), /more than 100000 chunks/);
    assert.throws(() => readCaptionFile(write(path, Buffer.from(`${text}café`, "latin1"))), /long.txt is not UTF-8/);
  });
});
