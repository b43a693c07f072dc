import assert from "node:assert/strict";
import fc from "fast-check";
import { parseLabels } from "../../src/labels/read.ts";
import { editLabelTable, labelsAsCsv } from "../../src/labels/write.ts";

const SCENES = [
  { name: "dock", video: "/videos/Cam 2.mp4", seconds: 4000 },
  { name: "yard", seconds: 100 },
];
const FALL = { scene: "dock", start: 75.5, end: 80, label: "fall" };
const read = (text: string, name = "labels.csv") => parseLabels(text, name, SCENES);
const label = fc
  .record({
    start: fc.nat(3_000_000),
    length: fc.nat(60_000),
    label: fc.constantFrom("fall", "no hard hat", 'a "spill", wet; large', "=SUM(A1)", "chute | fumée"),
  })
  .map(({ start, length, label }) => ({ scene: "dock", start: start / 1000, end: (start + length) / 1000, label }));
const labels = fc.uniqueArray(label, { minLength: 1, maxLength: 6, selector: ({ start }) => start });
const clock = (seconds: number) => new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23);

describe("people's labels", () => {
  const same: Record<string, [text: string, name?: string]> = {
    semicolons: ["Scene;Start;End;Label\r\ndock;75,5;80;fall\r\n;;;\r\n"],
    "a title, tabs and other headings": [
      "Week 3\n\nEvent\tVideo\tStart (s)\tEnd (s)\tNotes\nfall\tCam 2.mp4\t75.5\t80\tx\n",
    ],
    "clock time": ["scene,start,end,label\nDOCK,1:15.5,0:01:20,fall"],
    "a spreadsheet's time of day": ["scene,start,end,label\ndock,12:01:15.5 AM,12:01:20 AM,fall"],
    units: ["scene,start,end,label\ndock,1m 15.5s,80 s,fall"],
    "no header": ["dock,75.5,80,fall\n"],
    "a row twice": ["scene,start,end,label\ndock,75.5,80,fall\ndock,75.5,80,fall"],
    "a table named after its scene": ["start,end,label\n75.5,80,fall", "dock.csv"],
    WebVTT: ["WEBVTT\r\n\r\n01:15.500 --> 01:20.000\r\nfall\r\n", "labels/dock.en.vtt"],
    ActivityNet: [
      '{"version": "1.3", "database": {"dock": {"annotations": [{"segment": [75.5, 80], "label": "fall"}]}}}',
    ],
    "a list in JSON": [JSON.stringify([FALL])],
  };
  for (const [name, args] of Object.entries(same)) it(`reads ${name}`, () => assert.deepEqual(read(...args), [FALL]));

  it("gives the same labels in every format", () => {
    fc.assert(
      fc.property(labels, (unsorted) => {
        const all = unsorted.toSorted((a, b) => a.start - b.start);
        const srt = all.map(
          (l, at) => `${at + 1}\n${`${clock(l.start)} --> ${clock(l.end)}`.replaceAll(".", ",")}\n${l.label}\n`,
        );
        const captions = {
          timestamps: all.map(({ start, end }) => [start, end]),
          sentences: all.map((l) => ` ${l.label}`),
        };
        assert.deepEqual(read(labelsAsCsv(all)), all);
        assert.deepEqual(read(srt.join("\n"), "dock.srt"), all);
        assert.deepEqual(read(JSON.stringify({ v_dock: captions })), all);
      }),
      { seed: 15 },
    );
  });

  it("takes `none` for a scene without incidents, and a row without an end for a moment", () => {
    assert.deepEqual(read("scene,start,end,label\nyard,,,none\ndock,5,,"), [
      { scene: "yard", start: 0, end: 0, label: "" },
      { scene: "dock", start: 5, end: 5, label: "incident" },
    ]);
  });

  const refused: Record<string, RegExp> = {
    "gate,1,2,fall": /Row 5 of labels.csv names "gate", which is no scene .* dock, yard/,
    ",1,2,fall": /Row 5 of labels.csv names no scene/,
    "yard,99,120,fall": /Row 5 .* past the end of yard at 100 s/,
    "yard,1:15:00,1:20:00,fall": /Row 5 .* past the end .* 0:01:15/,
    "yard,9,8,fall": /Row 5 .* ends before it starts/,
    "yard,-1,8,fall": /Row 5 .* "-1" where a time belongs/,
    "yard,00:00:01:12,8,fall": /Row 5 .* where a time belongs/,
    'dock,"1,234",1300,fall': /Row 5 .* 1.234 or 1234 seconds/,
  };
  for (const [row, message] of Object.entries(refused)) {
    it(`names the row ${row}`, () =>
      assert.throws(() => read(`scene,start,end,label\ndock,1,2,"a\nb"\n\n${row}`), message));
  }

  it("refuses what could only be guessed at", () => {
    assert.throws(() => read("1\n00:00:01,000 --> 00:00:02,000\nfall", "labels.srt"), /cue at 1-2 s .* names no scene/);
    assert.throws(() => read("scene,start (ms),end (ms),label\ndock,1,2,fall"), /no header row/);
    assert.throws(() => read("scene,start,end,label\n"), /holds no labels/);
    assert.throws(() => read('{"dock": {"timestamps": [[1, 2]], "sentences": []}}'), /at dock/);
  });

  it("edits a table in its own style, and leaves every other line as it is", () => {
    const table = 'Week 3\r\nLabel;Notes;Scene;Start;End\r\nfall;"wet\r\nfloor";dock;1;2\r\nfire;bin;yard;3,5;4\r\n';
    const removes = ({ label }: { label: string }) => label === "fall";
    assert.equal(
      editLabelTable(table, "labels.csv", SCENES, { add: [{ ...FALL, label: "a; b" }], removes }),
      'Week 3\r\nLabel;Notes;Scene;Start;End\r\nfire;bin;yard;3,5;4\r\n"a; b";;dock;75.5;80\r\n',
    );
  });
});
