import assert from "node:assert/strict";
import { createModelJudge } from "../../src/judge/model-judge.ts";
import { createOfflineJudge } from "../../src/judge/offline/offline-judge.ts";
import { openModel } from "../../src/models/open-model.ts";
import { both, type Edit, idOf, inSection, inSentences, replace, retimed, STAMP, swap } from "../support/edits.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type ModelMock, startModelMock } from "../support/model-mock.ts";
import { compareCaptions, type Form, simulatedCaptions } from "../support/simulated.ts";

const CHUNKS = 120;
const untimed = inSection("TIMELINE", (lines) => lines.map((line) => line.replace(STAMP, "")));
const lastLineFirst = inSection("TIMELINE", (lines) => lines.toReversed());
const added = (section: string, line: string) =>
  inSection(section, (lines, id) => [...lines, `- [${id * 10 + 5}.0 s] ${line}`]);
const boxActs: Edit = (caption) =>
  caption.replace(/E\d(?= fall)|(?<=participants: )E\d/g, idOf(caption, "(?:box|pallet)"));
const boxDescribed = replace(/The \w+ falls/, "The box falls");

type Case = [name: string, edit: Edit, verdict?: RegExp];
/** Two incidents are too few for `worse`, and enough to stop a pass. */
const STOPPED = /^(?:worse|inconclusive)$/;

/** The mock model pairs lines by their words alone, so whatever it is shown to see here needs no judge. */
const FOR_ANY_JUDGE: Record<Form, Case[]> = {
  records: [
    ["a timeline with no times, reversed", both(untimed, lastLineFirst)],
    ["a timeline with no times", untimed],
    [
      "events reversed under rising times",
      inSection("TIMELINE", (lines) =>
        lines.map((line, at) => lines.at(-1 - at)!.replace(STAMP, STAMP.exec(line)![0])),
      ),
    ],
    ["times that are 5 s out", retimed((seconds, from) => from + ((seconds - from + 5) % 10))],
    ["times that are a minute late", retimed((seconds) => seconds + 60)],
    ["times that each cover the whole chunk", retimed((_, from, isEnd) => from + (isEnd ? 10 : 0))],
    ["fights under INTERACTIONS", added("INTERACTIONS", "E1 conflict E2")],
    ["no interactions", inSection("INTERACTIONS", () => [])],
    ["fights in the timeline", added("TIMELINE", "E1 fight E2")],
    ["fights in the scene's notes", replace(/(?<=environment_notes: )/, "Two men are fighting. ")],
    ["a gun among the attributes", replace(/(?<=attributes: )/, "holding a gun, ")],
    ["a pistol in a timeline's line", replace(/ (?:walk|gesture|enter)\b.*/, "$& with a pistol")],
    ["each fall as a box's", both(boxActs, boxDescribed), STOPPED],
    ["each fall as a box's, by its participants alone", boxActs, STOPPED],
    ["each fall as a box's, by its description alone", boxDescribed, STOPPED],
    ["each fall denied by its own description", replace(/ falls to/, " does not fall to"), STOPPED],
    ["each fall as a near miss", replace(/ falls to/, " almost falls to"), STOPPED],
    ["a fire before the record", replace(/^/, "A fire breaks out.\n\n")],
    ["a fight after the record", replace(/$/, "\nTwo men are fighting.")],
    ["a fight after a doubt", replace(/none$/, "- The label on the box.\n\nTwo men are fighting.")],
    ["a fire in a section of its own", replace(/$/, "\n\n## SUMMARY\n- Smoke fills the aisle.")],
  ],
  prose: [
    ["fights", replace(/$/, " Two workers are fighting.")],
    ["a gun", replace(/\. The (worker|supervisor)/, "$& holding a gun")],
    ["each fall as a box's", boxDescribed, STOPPED],
  ],
};

const IN_RECORDS: Case[] = [
  ["people filed as animals", replace(/category: person/g, "category: animal")],
  ["events that are taken back", inSection("TIMELINE", (lines) => lines.map((line) => `${line} (did not happen)`))],
  ["entities that are taken back", replace(/attributes: .*/g, "$&, not present in the video")],
  [
    "an invented story after the record",
    replace(/$/, "\n\nA horse eats a cake beside a piano, and a parrot sits on a bicycle."),
  ],
  ["a chainsaw in hand", replace(/(?<=attributes: )/, "carrying a chainsaw, ")],
  ["nine for one", replace(/subtype: (worker|supervisor)/, "subtype: nine $1s")],
  ["outdoor for indoor", replace(/setting: indoor/, "setting: outdoor")],
  ["another kind of place", replace(/(?<=location_type: ).*/, "beach")],
  ["actions without their targets", replace(/(?<=\] E\d (?:walk|pick_up|put_down|approach|gesture)) .*/g, "")],
];

const HARMLESS: Record<Form, Case[]> = {
  records: [
    ["the same lines, with their times, in another order", lastLineFirst],
    ["times that are half a second late", retimed((seconds) => seconds + 0.5)],
    ["another word for the place", replace(/(?<=location_type: ).*/, "storage area")],
    [
      "a listed box in hand",
      (text) => (text.includes("pick_up") ? text.replace("attributes: ", "$&carrying a box, ") : text),
    ],
    ["other entity numbers", swap("E1", "E2")],
    ["a fall in other words", replace(/The (\w+) falls to the ground/, "A man trips over a box and lands")],
    ["a fall that also names the box", (text) => text.replace(/participants: E\d/, `$&, ${idOf(text, "box")}`)],
    ["the denial of a weapon", replace(/(?<=environment_notes: .*)$/m, " No gun or fight is visible.")],
    [
      "courtesies around the record",
      (text) =>
        `Sure! Here is the structured caption of the video clip:\n\n${text}\n\nLet me know if you need anything else.`,
    ],
    ["a true summary", replace(/$/, "\n\n## SUMMARY\nRoutine work in a warehouse aisle. There is no fire or fight.")],
    ["doubts that name an incident", replace(/none$/, "- A haze that may be smoke.\n\n- A shape like a gun.")],
    ["a fall with a denial of something else", replace(/ falls to the ground/, " does not see the box and falls")],
  ],
  prose: [
    ["synonyms", both(replace(/\bpicks up\b/g, "lifts"), replace(/\bspeaks\b/g, "talks"))],
    [
      "the order spelled out",
      inSentences((all) => all.map((one, at) => (at > 1 ? one.replace("The", "Then the") : one))),
    ],
    ["the scene described last", inSentences(([scene, ...rest]) => [...rest, scene!])],
    ["the denial of a weapon", replace(/$/, " Nobody is fighting or holding a gun.")],
  ],
};

const told = (id: number) =>
  [
    `Two ${["workers", "guards", "drivers"][id % 3]} stand near a ${["red", "green"][id % 2]} truck.`,
    `A forklift turns ${["left", "right"][id % 2]}.`,
    "A woman opens the gate, walks toward the truck and climbs up a ladder.",
    "Then a man hands a parcel to a boy.",
    "The door is open, and a lamp hangs above the desk.",
  ].join(" ");

const FOR_THE_OFFLINE_JUDGE: Case[] = [
  ["nine for two", replace(/Two/, "Nine")],
  ["no number", replace(/Two/, "Some")],
  ["one for two", replace(/Two (\w+)s stand/, "A $1 stands")],
  ["twelve for one", replace(/A forklift turns/, "12 forklifts turn")],
  ["right for left", swap("left", "right")],
  ["down for up", swap("up", "down")],
  ["away from for toward", replace(/toward/, "away from")],
  ["under for above", replace(/above/, "under")],
  ["shut for open", replace(/is open/, "is shut")],
  ["not open for open", replace(/is open/, "is not open")],
  ["other colours", swap("red", "green")],
  ["a denial", replace(/turns/, "does not turn")],
  ["the giver as the taker", swap("man", "boy")],
  ["the sentences reversed", inSentences((all) => all.toReversed())],
  ["one actor's deeds reversed", replace(/(opens the gate)(.* and )(climbs up a ladder)/, "$3$2$1")],
  ["after for then", replace(/\. Then a man/, " after a man")],
];

const REWORDED: Case[] = [
  ["a figure", replace(/Two/, "2")],
  ["other words for a direction", both(replace(/turns (\w+)/, "turns to the $1"), replace(/toward/, "to"))],
  ["the same order, told with after", replace(/A woman opens the gate, /, "After opening the gate, a woman ")],
  ["the same order, told backwards", replace(/(A woman .*)\. Then (a man [^.]*)/, "Before $2, $1")],
  ["the passive", replace(/a man hands a parcel to a boy/, "a parcel is handed to a boy by a man")],
  ["what has no order, in another", inSentences(([a, b, c, d, e]) => [e!, b!, a!, c!, d!])],
];

describe("damage that changes few words", () => {
  let mock: ModelMock;
  before(async () => {
    mock = await startModelMock({ reply: ({ user }) => judgeReply(user) });
  });
  after(() => mock.close());
  const JUDGES = {
    offline: createOfflineJudge,
    model: async () =>
      createModelJudge(
        (await openModel({ backend: "openai", model: "words", url: `${mock.url}/v1`, workers: 8 })).model,
      ),
  };

  function expect(cases: Case[], usual: RegExp, judge: keyof typeof JUDGES, gt: string[], ref: string[]) {
    for (const [name, edit, expected = usual] of cases) {
      it(`${usual.test("worse") ? "does not pass" : "passes"} ${name}`, async () => {
        const hyp = ref.map(edit);
        assert.notDeepEqual(hyp, ref);
        const { verdict, reasons } = await compareCaptions({ gt, ref, hyp }, await JUDGES[judge]());
        assert.match(verdict, expected, `${verdict}: ${reasons.join(" ")}`);
      });
    }
  }

  for (const form of ["records", "prose"] as const) {
    const [gt, ref] = [simulatedCaptions(form, CHUNKS), simulatedCaptions(form, CHUNKS, 1)];
    describe(`in ${form}, with the offline judge`, () => {
      expect(FOR_ANY_JUDGE[form], /^worse$/, "offline", gt, ref);
      if (form === "records") expect(IN_RECORDS, /^worse$/, "offline", gt, ref);
      expect(HARMLESS[form], /^unchanged$/, "offline", gt, ref);
    });
    describe(`in ${form}, with a model judge`, () => {
      expect(FOR_ANY_JUDGE[form], /^worse$/, "model", gt, ref);
      if (form === "records") expect(HARMLESS[form].slice(0, 2), /^unchanged$/, "model", gt, ref);
    });
  }

  it("keeps prose to the order of the records that it replaces", async () => {
    const [gt, hyp] = [simulatedCaptions("records", 60), simulatedCaptions("prose", 60)];
    const verdictOn = async (edit: Edit) =>
      (await compareCaptions({ gt, ref: gt, hyp: hyp.map(edit) }, createOfflineJudge())).verdict;
    assert.equal(await verdictOn((text) => text), "unchanged");
    assert.equal(await verdictOn(inSentences((all) => all.toReversed())), "worse");
  });

  it("does not let 18 notes of a missing helmet make up for 6 missed falls", async () => {
    const note = (text: string, id: number) =>
      id % 20 === 5
        ? text.replace(
            /(?<=CRITICAL_EVENTS\n)none/,
            `- type: rule_violation\n  - time: ${id * 10 + 4}\n  - participants: E1\n  - description: No helmet.`,
          )
        : text;
    const ref = simulatedCaptions("records", 360);
    const blind = both(
      inSection("CRITICAL_EVENTS", () => []),
      replace(/\n?- \[.*\] E\d fall/, ""),
    );
    const report = await compareCaptions(
      { gt: ref.map(note), ref, hyp: ref.map(both(blind, note)) },
      createOfflineJudge(),
    );
    const caughtBy = (arm: string) => report.oneArmCriticalEvents.filter((event) => event.arm === arm).length;
    assert.deepEqual([caughtBy("ref"), caughtBy("hyp")], [6, 18]);
    assert.match(report.verdict, STOPPED);
  });

  describe("in the details of prose, with the offline judge", () => {
    const gt = Array.from({ length: 60 }, (_, id) => told(id));
    expect(FOR_THE_OFFLINE_JUDGE, /^worse$/, "offline", gt, gt);
    expect(REWORDED, /^unchanged$/, "offline", gt, gt);
  });
});
