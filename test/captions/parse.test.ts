import assert from "node:assert/strict";
import fc from "fast-check";
import { findCollapse } from "../../src/captions/collapse.ts";
import { parseCaption, readAnyForm } from "../../src/captions/parse.ts";
import { readStandardForm } from "../../src/captions/standard-form.ts";
import { readSpan } from "../../src/captions/times.ts";
import { captionOf, randomScript, type Script, seeded } from "../support/runs.ts";

const SCRIPT: Script = {
  entities: [
    ["E1", "person", "worker", "orange vest, helmet"],
    ["E2", "vehicle", "forklift", "red"],
  ],
  events: [
    [71, 73, "E1 pick_up the box"],
    [73, 75, "E2 approach E1"],
    [75, 80, "E2 remain_stationary"],
  ],
  interactions: [[75, "E2 attend_to E1"]],
  critical: [
    ["fire_or_smoke", 75, "E1"],
    ["fall", 78, "E1"],
  ],
};
const CLEAN = captionOf(SCRIPT);
const WINDOW = { start: 70, end: 80 };

function items(text: string) {
  const { form, entities, events, interactions, criticalEvents, unreadable } = parseCaption(text, WINDOW);
  return { form, entities, events, interactions, criticalEvents, unreadable };
}

function oneLineEntries(separator: string) {
  return CLEAN.replace(
    /\n- (?=category|subtype|attributes|first_seen|last_seen|time|participants|description)/g,
    separator,
  );
}

const STYLES: Record<string, string> = {
  "### headings": CLEAN.replaceAll("## ", "### "),
  "title-case headings": CLEAN.replace(/## (\w)(\w+)/g, (_, a, b) => `# ${a}${b.toLowerCase().replace("_", " ")}`),
  "bold headings": CLEAN.replace(/## (\w+)/g, "**$1:**"),
  "bold numbered headings": CLEAN.replace(/## (\w+)/g, "## **1. $1**"),
  "bare headings": CLEAN.replace(/## (\w+)/g, "$1"),
  "bracketed headings": CLEAN.replace(/## (\w+)/g, "[$1]"),
  "underlined headings": CLEAN.replace(/## (\w+)/g, "$1\n-----"),
  "bold keys": CLEAN.replace(/- (\w+):/g, "- **$1:**"),
  "bold keys before the colon": CLEAN.replace(/- (\w+):/g, "- __$1__:"),
  "keys in words": CLEAN.replace(/- (\w)(\w+):/g, (_, a, b) => `- ${a.toUpperCase()}${b.replace("_", " ")}:`),
  "escaped underscores": CLEAN.replaceAll("_", "\\_"),
  "values in code style": CLEAN.replace(/(type|id): (\w+)/g, "$1: `$2`"),
  "one-line entries": oneLineEntries(", "),
  "one-line entries with semicolons": oneLineEntries("; "),
  "one-line entries with bars": oneLineEntries(" | "),
  "fields without bullets": oneLineEntries("\n  "),
  "starred bullets": CLEAN.replace(/^- /gm, "* "),
  "numbered bullets": CLEAN.replace(/^- /gm, "1. "),
  "dotted bullets": CLEAN.replace(/^- /gm, "  • "),
  "a title for each entity": CLEAN.replace(/- id: (E\d)/g, "### $1\n- id: $1"),
  "a title that names each entity": CLEAN.replace(/- id: (E\d)/g, "### $1: something"),
  "decorated headings": CLEAN.replace(/## (\w+)/g, "=== $1 ==="),
  "longer headings": CLEAN.replace("ENTITIES", "Entities detected").replace("TIMELINE", "Timeline of events"),
  "placeholders kept": CLEAN.replace(/(E\d) (approach|pick_up)/g, "<$1> <$2>"),
  "named actors": CLEAN.replace("E1 pick_up", "Worker E1 pick_up").replace("E2 approach", "(E2) approach"),
  "ranges of two tags": CLEAN.replace(/\[([\d.]+)–([\d.]+) s\]/g, "<$1> <$2>"),
  "quoted attributes": CLEAN.replace("orange vest, helmet", '["orange vest", "helmet"]'),
  "idle lines in other words": CLEAN.replace("E2 remain_stationary", "E1 and E2 stand still"),
  "an action after an idle spell": CLEAN.replace("E2 approach", "E2 remain_stationary, then approach"),
  "a slash in a type": CLEAN.replace("fire_or_smoke", "fire/smoke"),
  "ids as titles": CLEAN.replace(/- id: (E\d)/g, "- **$1**:"),
  "lower-case ids": CLEAN.replace(/\bE(\d)/g, "e$1"),
  "types in words": CLEAN.replace("fire_or_smoke", "Fire or smoke."),
  "verbs in words": CLEAN.replace("pick_up", "pick up").replace("attend_to", "attend to"),
  "a code fence": `\`\`\`markdown\n${CLEAN}\n\`\`\``,
  "a preamble": `Here is the analysis:\n\n${CLEAN}`,
  "a think block": `<think>## TIMELINE\n- [1 s] E9 run</think>\n<answer>${CLEAN}</answer>`,
  "only a closing think tag": `I should list a fall.\n## ENTITIES\n</think>${CLEAN}`,
  "CRLF and trailing spaces": CLEAN.replaceAll("\n", "  \r\n"),
  "clock times": CLEAN.replace(/\b7(\d)\.0/g, "01:1$1"),
  "long clock times": CLEAN.replace(/\b7(\d)\.0/g, "00:01:1$1.000"),
  "times from the chunk's start": CLEAN.replace(/\b7(\d)\.0/g, "$1.0").replace("80.0", "10.0"),
  "times in parentheses": CLEAN.replace(/\[(.*?)\]/g, "($1):"),
  "times without brackets": CLEAN.replace(/\[(.*?)\]/g, "$1:"),
  "times at the end": CLEAN.replace(/- (\[.*?\]) (.*)/g, "- $2 $1"),
  "decimal commas": CLEAN.replace(/(\d)\.0/g, "$1,0"),
  ...Object.fromEntries(
    ["-", " - ", "—", "−", "‒", " to ", "s-"].map((dash) => [`ranges with "${dash}"`, CLEAN.replaceAll("–", dash)]),
  ),
};

describe("reading a caption", () => {
  it("gives its items, without idle lines", () => {
    const at = (start: number, end = start) => ({ start, end });
    assert.deepEqual(items(CLEAN), {
      form: "structured",
      entities: [
        { id: "E1", category: "person", subtype: "worker", attributes: ["orange vest", "helmet"] },
        { id: "E2", category: "vehicle", subtype: "forklift", attributes: ["red"] },
      ],
      events: [
        { time: at(71, 73), actor: "E1", verb: "pick_up", target: "the box" },
        { time: at(73, 75), actor: "E2", verb: "approach", target: "E1" },
      ],
      interactions: [{ time: at(75), relation: "attend_to", participants: ["E2", "E1"] }],
      criticalEvents: [
        { type: "fire_or_smoke", time: at(75), participants: ["E1"], description: "Seen beside the rack." },
        { type: "fall", time: at(78), participants: ["E1"], description: "Seen beside the rack." },
      ],
      unreadable: [],
    });
  });

  for (const [style, text] of Object.entries(STYLES)) {
    it(`reads ${style} alike`, () => {
      assert.deepEqual(items(text), items(CLEAN));
      assert.equal(findCollapse(parseCaption(text), parseCaption(CLEAN)), null);
    });
  }

  it("reads tables and entries without keys", () => {
    const { entities, criticalEvents, unreadable } = items(
      "## Entities\n| ID | Category | Subtype |\n|---|---|---|\n| E1 | Person | worker |\n## Critical events\n- [75 s] fall: E1 goes down\n- collision at 01:18",
    );
    assert.deepEqual(entities, [{ id: "E1", category: "person", subtype: "worker", attributes: [] }]);
    assert.deepEqual(
      criticalEvents.map(({ type, time }) => [type, time?.start]),
      [
        ["fall", 75],
        ["collision", 78],
      ],
    );
    assert.deepEqual(unreadable, []);
  });

  for (const none of ["None.", "- none", "N/A", "- type: none", "No critical events observed.", "[]"]) {
    it(`takes "${none}" for an empty section`, () => {
      const { criticalEvents, unreadable } = items(
        captionOf({ ...SCRIPT, critical: [] }).replace("EVENTS\nnone", `EVENTS\n${none}`),
      );
      assert.deepEqual([criticalEvents, unreadable], [[], []]);
    });
  }

  it("takes text without sections, or with one stray heading, for prose", () => {
    for (const text of ["A worker falls.", "Scene: a dock.\nA worker falls."]) {
      assert.deepEqual([items(text).form, items(text).unreadable], ["prose", []]);
    }
  });

  it("reports lines that it cannot read", () => {
    const { unreadable } = items(CLEAN.replace(/EVENTS\n[^#]*/, "EVENTS\nSomeone seems to go down near the rack\n"));
    assert.deepEqual(unreadable, [{ section: "critical_events", line: "Someone seems to go down near the rack" }]);
  });

  it("does not take unreadable sections for a caption without events", () => {
    const { form, unreadable } = items("## ENTITIES\nA worker and a cart\n## TIMELINE\nThe worker falls");
    assert.deepEqual([form, unreadable.length], ["prose", 2]);
  });

  it("gives the same result by the fast way and the forgiving way", () => {
    const pieces = fc.constantFrom(
      ..."none|no |and|E1|E2| |\n|-|:|,|*|_|up| with|_with|time: |remain_stationary|0|.|SCENE|n/a".split("|"),
    );
    let fast = 0;
    const property = fc.property(fc.nat(), fc.nat(), fc.nat(8), pieces, (seed, place, cut, piece) => {
      const whole = captionOf(randomScript(seeded(seed), 0));
      const at = place % whole.length;
      const text = whole.slice(0, at) + piece + whole.slice(at + cut);
      const standard = readStandardForm(text);
      if (!standard) return;
      fast++;
      assert.deepEqual(standard, readAnyForm(text));
    });
    fc.assert(property, { seed: 1, numRuns: 20_000 });
    assert.ok(fast > 500);
  });

  it("never throws", () => {
    const lines = fc.oneof(
      fc.constantFrom(...CLEAN.split("\n"), "| __proto__ | a |", "- id: ((("),
      fc.string({ unit: "binary" }),
    );
    const property = fc.property(fc.array(lines, { maxLength: 30, size: "max" }), (all) => {
      assert.ok(["prose", "structured"].includes(parseCaption(all.join("\n"), WINDOW).form));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("reading a time", () => {
  const cases: Record<string, [number, number] | null> = {
    "75.5-77.0": [75.5, 77],
    "1:15": [75, 75],
    "1:02:03.5": [3723.5, 3723.5],
    "1m15s": [75, 75],
    "500 ms": [0.5, 0.5],
    ".5 s": [0.5, 0.5],
    "75.0. s": [75, 75],
    "3...5": [3, 5],
    "about 4 s, when E2 arrives": [4, 4],
    "75.0 (frame 12)": [75, 75],
    "75 s, lasting 2 s": [75, 75],
    "between 3 and 5 s": [3, 5],
    unknown: null,
    "1735689600.0s": null,
    "2026-09-09T16:53:25Z": null,
  };
  for (const [text, span] of Object.entries(cases)) {
    it(text, () => assert.deepEqual(readSpan(text), span && { start: span[0], end: span[1] }));
  }
});

describe("nothing drops out silently", () => {
  const cases: Record<string, string> = {
    "entities under other keys": CLEAN.replace(/- (category|subtype):/g, "- a_$1:"),
    "a sentence after the last description": CLEAN.replace("\n\n## UNCERTAIN", "\n- A fight breaks out\n## UNCERTAIN"),
    "an exception to none": CLEAN.replace(/(CRITICAL_EVENTS\n)[^#]+/, "$1None, except that E1 slips\n"),
    "sections without their line ends": "A dock. ENTITIES none CRITICAL_EVENTS type: fall",
  };
  for (const [name, text] of Object.entries(cases)) it(name, () => assert.ok(items(text).unreadable.length > 0));

  it("prose under a few of the headings is prose", () => {
    assert.equal(items("**Scene:** A worker falls off a ladder.\n**Interactions:** None").form, "prose");
    assert.equal(items("Scene: A worker and a ladder.\nTimeline:\n- 0:01 he climbs").form, "prose");
  });

  it("a key inside a description opens no entry", () =>
    assert.equal(items(CLEAN.replace("the rack.", "the rack; injury type: unknown")).criticalEvents.length, 2));
});

describe("a collapsed caption", () => {
  const collapse = (text: string) => findCollapse(parseCaption(text), parseCaption(CLEAN));
  const story =
    "A worker crosses the dock and lifts a box. A forklift waits by the door while its driver checks a list. ";
  const box: Script["entities"][0] = ["E3", "object", "box", "brown"];
  const cases: [string, string, string | null][] = [
    ["blank", " \n", "empty"],
    ["reasoning that never ends", "<think>Let me look at", "empty"],
    ["an error", "Error: Generation failed", "error text"],
    ["a refusal", "I'm sorry, but I can't assist with that.", "error text"],
    ["a caveat", "I can't describe faces, but a man waves.", null],
    ["a placeholder", "No response generated for this chunk", "error text"],
    ["a static chunk's text", "No activity detected.", "error text"],
    [
      "prose that stops",
      `${story}Later a second worker in a yellow vest comes through the side door with a trolley and starts to unload the`,
      "cut off",
    ],
    ["a repeated sentence", story.repeat(5), "looping"],
    [
      "a loop that counts, as SmolVLM2-500M's does",
      Array.from({ length: 382 }, (_, second) => `${second} s: no_significant_action`).join("\n"),
      "looping",
    ],
    ["a repeated phrase", `A worker lifts ${"a box and ".repeat(60)}`, "looping"],
    ["one object listed many times", captionOf({ ...SCRIPT, entities: Array(30).fill(box) }), "looping"],
    ["a few alike objects", captionOf({ ...SCRIPT, entities: Array(4).fill(box) }), null],
    ["a short answer", "a man waves", null],
    ["no UNCERTAIN section", CLEAN.replace(/\n+## UNCERTAIN.*/s, ""), null],
  ];
  for (const [name, text, expected] of cases) it(`${name}: ${expected}`, () => assert.equal(collapse(text), expected));

  it("is seen wherever a structured caption is cut before its critical events are whole", () => {
    for (let length = 4; length < CLEAN.indexOf("Seen beside") + 10; length++) {
      assert.equal(collapse(CLEAN.slice(0, length)), "cut off", CLEAN.slice(0, length).slice(-30));
    }
  });
});
