import assert from "node:assert/strict";
import fc from "fast-check";
import { parseCaptionFile, readCaptionFile } from "../../src/captions/file.ts";
import { writeHeaderFormat } from "../../src/captions/header-format.ts";
import { pairChunks } from "../../src/captions/pairing.ts";
import { UserError } from "../../src/platform/errors.ts";
import { describeWithData, sharedData } from "../support/harness.ts";

const FIRST = "## ENTITIES\nnone\n\n## TIMELINE\nnone";
const CHUNKS = [
  { id: 0, window: { start: 0, end: 10 }, text: FIRST },
  { id: 1, window: { start: 10, end: 19.5 }, text: "A worker falls." },
];
const responses = CHUNKS.map(({ id, window, text }) => ({
  chunk_id: id,
  start_time: `${window.start}`,
  end_time: `${window.end}`,
  content: text,
}));
const records = responses.map((response) => JSON.stringify({ id: "r", chunk_responses: [response], usage: null }));
const PLAIN = `chunk_id=0 start=0.00 end=10.00\n${FIRST}\n\nchunk_id=1 start=10 end=19.5\nA worker falls.\n`;
const SRT = `1\n00:00:00,000 --> 00:00:10,000\n${FIRST}\n\n2\n00:00:10,000 --> 00:00:19,500\n<i>A worker falls.</i>\n`;

const FORMS: Record<string, string> = {
  "log-style headers": [...writeHeaderFormat(CHUNKS, "dock")].join(""),
  "plain headers": PLAIN,
  "plain headers under a title, in capitals": `Dock camera\n\n${PLAIN.replace(/chunk_id|start|end/g, (key) => key.toUpperCase())}`,
  "plain headers with decimal commas": PLAIN.replace(/(\d)\.(\d)/g, "$1,$2"),
  "plain headers with clock times": PLAIN.replace("start=10 end=19.5", "start=00:10 end=00:19.5"),
  "subtitles with tenths": SRT.replace("19,500", "19,5"),
  "old Mac line ends": PLAIN.replaceAll("\n", "\r"),
  "a saved stream": `: ping\r\n\r\n${records.map((record) => `data: ${record}\r\n\r\n`).join("")}data: {"id":"r","usage":{}}\r\n\r\ndata: [DONE]\r\n\r\n`,
  "a saved stream without blank lines": `${records.map((record) => `data: ${record}\n`).join("")}data: [DONE]`,
  "a JSON reply": JSON.stringify({ chunk_responses: responses }, null, 2),
  "a list of events": `[${records.join()}]`,
  "an event on each line": `${records.join("\n\n")}\n`,
  SRT,
  "SRT with trailing spaces": SRT.replaceAll("\n", "  \n"),
  "SRT with CRLF and spare blank lines": `\n${SRT.replace("\n\n2", "\n\n\n2")}\n\n`.replaceAll("\n", "\r\n"),
  WebVTT: `WEBVTT - dock\n\nSTYLE\n::cue { color: red }\n\nintro\n00:00.000 --> 00:10.000 line:0\n${FIRST}\n\nNOTE checked\nby eye\n\nthe fall\n00:10.000 --> 00:19.500\n<v Guard>A worker falls.\n`,
};

describe("a caption file", () => {
  for (const [form, text] of Object.entries(FORMS))
    it(`reads ${form}`, () => assert.deepEqual(parseCaptionFile(text, "f"), CHUNKS));

  it("names the file when it is none of these", () => {
    assert.throws(() => parseCaptionFile("hello", "notes.txt"), /notes.txt is not a caption file/);
    assert.throws(() => parseCaptionFile('{"code":"BadParameter"}', "r.json"), /r.json holds no chunk_responses/);
  });

  it("keeps any caption whole, even one that quotes a header", () => {
    const piece = fc.constantFrom(
      "\n",
      "a",
      "chunk_id=7",
      "CHUNK\u2060_id",
      [...writeHeaderFormat(CHUNKS, "x")].join(""),
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const chunks = [{ ...CHUNKS[0]!, text: pieces.join("").trim() }];
      assert.deepEqual(parseCaptionFile([...writeHeaderFormat(chunks, "dock caption=")].join(""), "f"), chunks);
    });
    fc.assert(property, { seed: 1 });
  });

  it("gives chunks or a message for any damage", () => {
    const property = fc.property(
      fc.constantFrom(...Object.values(FORMS)),
      fc.nat(300),
      fc.nat(40),
      fc.string(),
      (text, at, cut, junk) => {
        try {
          assert.ok(parseCaptionFile(text.slice(0, at) + junk + text.slice(at + cut), "f").every(({ id }) => id >= 0));
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describeWithData("real RT-VLM replies", () => {
  it("get times from the first chunk of a live stream", () => {
    const chunks = readCaptionFile(sharedData("real-captions/rt-vlm-raw/live-run-1.json"));
    assert.deepEqual(
      [chunks.length, chunks[0]?.window?.start, Math.round(chunks[1]!.window!.start), chunks[0]?.frameCount],
      [18, 0, 5, 1],
    );
    assert.equal(pairChunks({ gt: chunks, ref: chunks, hyp: chunks }).chunks.length, 18);
  });
});

describe("pairing chunks", () => {
  const cut = (length: number, ids: number[], offset = 0) =>
    ids.map((id) => ({ id: id + offset, window: { start: id * length, end: (id + 1) * length }, text: `at ${id}` }));

  it("goes by window, not by id or order", () => {
    const { chunks, gaps } = pairChunks({ gt: cut(10, [0, 1]), ref: cut(10, [1, 0]), hyp: cut(10, [0, 1], 1) });
    assert.deepEqual(
      [chunks.map(({ id, ref, hyp }) => [id, ref.text, hyp.text]), gaps],
      [
        [
          [0, "at 0", "at 0"],
          [1, "at 1", "at 1"],
        ],
        [],
      ],
    );
  });

  it("reports a hole without shifting what follows", () => {
    const { chunks, unfinished } = pairChunks({
      gt: cut(10, [0, 1, 2]),
      ref: cut(10, [0, 1, 2]),
      hyp: [...cut(10, [0]), ...cut(10, [2], -1)],
    });
    assert.deepEqual([chunks.map(({ hyp }) => hyp.text), unfinished], [["at 0", "at 2"], ["hyp"]]);
  });

  it("refuses other windows when GT has no times, or when the files share too few cuts", () => {
    const timeless = cut(10, [0, 1]).map((chunk) => ({ ...chunk, window: null }));
    assert.throws(
      () => pairChunks({ gt: timeless, ref: cut(10, [0, 1]), hyp: cut(5, [0, 1, 2, 3]) }),
      /windows differ/,
    );
    const [gt, hyp] = [cut(30, [...Array(14).keys()]), cut(7, [...Array(60).keys()])];
    assert.throws(() => pairChunks({ gt, ref: gt, hyp }), /windows differ/);
  });
});

describe("a subtitle's text", () => {
  it("keeps what only looks like a note, a cue or a tag", () => {
    const text =
      "one\n\nNOTE the fall\n\n## INTERACTIONS\nE1 --> E2 at <5 or >9 s\n10:30 -> lunch\n00:05 --> 00:09 a fall";
    assert.equal(parseCaptionFile(`1\n00:00:00,000 --> 00:00:10,000\n${text}\n`, "a.srt")[0]!.text, text);
  });

  const second = (times: string, text = "two") =>
    parseCaptionFile(`1\n00:00:01,000 --> 00:00:04,000\none\n\n2\n${times}\n${text}\n`, "a.srt")[1];

  it("is read without styling, and with its character references", () => {
    const text = second(
      "00:24.000 --> 00:28.000",
      "{\\i1}<b>don&#39;t</b>&nbsp;caf&eacute; R&D &#x2019;&lt;b&gt;",
    )!.text;
    assert.equal(text, "don't café R&D ’<b>");
  });

  it("has its own times, however loosely they are written", () => {
    for (const times of [
      "00:00:24,000 --> 00:00:27,1000",
      "0:0:24,0-->0:0:28,0",
      "00:00:24 --> 00:00:28",
      "00:00:24,000 -> 00:00:28,000  X1:40 X2:600",
      "00:00:24.000000 —> 00:00:28.000000",
    ])
      assert.deepEqual(second(times), { id: 1, window: { start: 24, end: 28 }, text: "two" }, times);
  });

  it("never joins the cue before it when its times cannot be read", () => {
    for (const times of [
      "00:00:24,000 --> 00:00:2x,000",
      "00:00:24,000 -->",
      "-00:00:01,000 --> 00:00:28,000",
      "00:00:24:12 --> 00:00:28:00",
      "00:00:24,000 --> 00:00:20,000",
    ])
      assert.throws(() => second(times), /The cue on line 6 of a.srt/, times);
  });
});
