import assert from "node:assert/strict";
import { join } from "node:path";
import { createModelJudge } from "../../src/judge/model-judge.ts";
import { createOfflineJudge } from "../../src/judge/offline/offline-judge.ts";
import { openModel } from "../../src/models/open-model.ts";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { type CompareOptions, compareFiles } from "../../src/review/compare.ts";
import { recordDecision } from "../../src/review/decisions.ts";
import { observe, proseCaption, structuredCaption } from "../../src/simulator/caption.ts";
import { buildTimeline } from "../../src/simulator/timeline.ts";
import { cli, describeWithData, quietJob, scratchFolder, sharedData } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type ModelMock, startModelMock } from "../support/model-mock.ts";
import { captionFileOf, write } from "../support/runs.ts";
import { ANSWER_FORMS, TIMED, UNTIMED } from "../support/wrappers.ts";

type Captions = (id: number) => string;
const WHO = ["A worker in an orange vest", "A woman in a blue jacket", "A man in a grey cap", "A driver", "A guard"];
const WHAT = [
  "lifts a box",
  "pushes a cart",
  "opens the door",
  "carries a bag",
  "sweeps the floor",
  "tapes a carton",
  "waves",
];
const usual = (id: number) => [0, 1, 2].map((at) => `${WHO[(id + at) % 5]} ${WHAT[(id + 2 * at) % 7]}.`);
const prose =
  (extra: (id: number) => string | false): Captions =>
  (id) =>
    [...usual(id), extra(id) || []].flat().join(" ");
const FALL = "A roofer falls from the ladder.";
const withFalls = prose((id) => id % 60 === 30 && FALL);
const isIncident = (id: number) => id % 10 === 3;
const answers =
  (write = ANSWER_FORMS.bare!, yes = isIncident): Captions =>
  (id) =>
    write(yes(id));

let mock: ModelMock;
let judges = 0;
const JUDGES = {
  offline: createOfflineJudge,
  model: async () =>
    createModelJudge(
      (await openModel({ backend: "openai", model: `mock-${++judges}`, url: `${mock.url}/v1`, workers: 8 })).model,
    ),
};

function files(count: number, captions: Partial<Record<"gt" | "ref" | "hyp", Captions>>, labels?: string) {
  const folder = scratchFolder();
  const paths = Object.entries(captions).map(([name, caption]) => [
    name,
    write(join(folder, `${name}.txt`), captionFileOf(Array.from({ length: count }, (_, id) => caption(id)))),
  ]);
  const labelled = labels && { labels: write(join(folder, "labels.csv"), `scene,start,end,label\n${labels}`) };
  return {
    ...Object.fromEntries(paths),
    ...labelled,
    scene: "yard",
    resultsRoot: join(folder, "runs"),
  } as CompareOptions;
}

async function compare(options: CompareOptions, judge: keyof typeof JUDGES = "offline") {
  const report = await compareFiles(
    options,
    async () => ({ judge: await JUDGES[judge](), fallback: false }),
    quietJob(),
  );
  return { ...report, comment: pullRequestComment(report) };
}

describe("a deployment's own prompt", () => {
  // The mock knows no incident that the rules do not, apart from this one.
  const SLUMP = "A roofer ends up flat on his back.";
  const reply = ({ user }: { user: string }) =>
    JSON.stringify({
      ...JSON.parse(judgeReply(user)),
      incidents: user.includes(SLUMP) ? [{ kind: "fall", quote: SLUMP }] : [],
    });
  before(async () => {
    mock = await startModelMock({ reply });
  });
  after(() => mock.close());

  for (const judge of ["offline", "model"] as const) {
    describe(`with the ${judge} judge`, () => {
      it("is worse when every yes becomes a no, and asks no judge", async () => {
        const calls = mock.requests.length;
        for (const form of ["bare", "a labelled line", "a JSON boolean"].map((name) => ANSWER_FORMS[name]!)) {
          const report = await compare(
            files(70, { gt: answers(form), ref: answers(form), hyp: () => form(false) }),
            judge,
          );
          assert.match(report.headline, /^Worse: HYP caught 0 of 7 incidents \(REF 7\), 0 false alarms an hour/);
          assert.match(report.comment, /yard, chunk 3: the new config missed “incident: .*” at 30-40 s/);
        }
        assert.equal(mock.requests.length, calls);
      });

      it("is worse when 5 falls in 300 chunks of prose are dropped, and names each", async () => {
        const report = await compare(files(300, { gt: withFalls, ref: withFalls, hyp: prose(() => false) }), judge);
        assert.deepEqual([report.verdict, report.total.ref.criticalEventF1], ["worse", null]);
        assert.equal(report.comment.match(/new config missed “fall: A roofer falls from the ladder.”/g)?.length, 5);
      });

      it("is worse when 10 fires are invented", async () => {
        const hyp = prose((id) => (id % 60 === 30 && FALL) || (id % 30 === 7 && "A fire burns in a bin."));
        const report = await compare(files(300, { gt: withFalls, ref: withFalls, hyp }), judge);
        assert.equal(report.verdict, "worse");
        assert.equal(report.comment.match(/new config reported “fire or smoke: A fire burns/g)?.length, 10);
      });

      it("is unchanged when the same is said in JSON, between time tags or in box tokens", async () => {
        for (const wrap of [TIMED["fenced JSON"]!, TIMED["stamps at both ends"]!, UNTIMED["box tokens"]!]) {
          const hyp = (id: number) =>
            wrap(
              withFalls(id)
                .split(/(?<=\.) /)
                .map((text, at) => ({ text, start: id * 10 + 2 * at, end: id * 10 + 2 * at + 2 })),
            );
          const { verdict, total, problems } = await compare(files(60, { gt: withFalls, ref: withFalls, hyp }), judge);
          assert.deepEqual([verdict, total.delta.combined, problems], ["unchanged", 0, []]);
        }
      });

      it("sets prose against a record on what both can say", async () => {
        const timeline = buildTimeline({ seconds: 640, seed: "forms", place: "street" });
        const seen = (id: number) =>
          observe(
            [timeline.block(id)],
            Array.from({ length: 20 }, (_, at) => id * 10 + at / 2),
            null,
          );
        const record: Captions = (id) => structuredCaption(timeline.place, seen(id), [id * 10, id * 10 + 9.5]);
        const told: Captions = (id) => proseCaption(timeline.place, seen(id));
        const same = await compare(files(64, { gt: record, ref: record, hyp: told }), judge);
        assert.deepEqual([same.verdict, same.oneArmCriticalEvents], ["unchanged", []], same.comment);
        const againstProse = await compare(files(64, { gt: told, ref: record, hyp: told }), judge);
        assert.match(
          `${againstProse.verdict} ${againstProse.reasons}`,
          /^inconclusive .*new captions' form, which favours them/,
        );
        const hyp: Captions = (id) => told(id).replace(/ The \w+ falls[^.]*\./, "");
        const lost = await compare(files(64, { gt: record, ref: record, hyp }), judge);
        assert.deepEqual([lost.verdict, lost.oneArmCriticalEvents.length], ["worse", 8]);
      });
    });
  }

  it("passes the same answers in any other words", async () => {
    for (const [name, form] of Object.entries(ANSWER_FORMS)) {
      const { verdict, problems } = await compare(
        files(60, { gt: answers(), ref: answers(ANSWER_FORMS["with a reason"]), hyp: answers(form) }),
      );
      assert.deepEqual([verdict, problems], ["unchanged", []], name);
    }
  });

  it("holds a reply with no answer against its arm, and a no that RT-VLM takes for an alert", async () => {
    const judged = (hyp: Captions) => compare(files(60, { gt: answers(), ref: answers(), hyp }));
    const silent = await judged((id) => (isIncident(id) ? "Yes" : "Everyone wears one."));
    assert.match(`${silent.verdict} ${silent.reasons}`, /^worse HYP's replies hold no answer .* 54 windows/);
    const eyes = await judged((id) => (id === 0 ? "No, but his eyes are shut." : answers()(id)));
    assert.deepEqual([eyes.verdict, eyes.total.answers?.hyp.falseAlarmsAnHour], ["inconclusive", 6]);
    assert.match(eyes.comment, /says no, but has "yes" or "true"/);
  });

  it("does not pass one lost incident, whatever is gained, until it is accepted", async () => {
    const [ref, hyp] = [
      answers(undefined, (id) => id === 3 || id === 13),
      answers(undefined, (id) => id !== 3 && isIncident(id)),
    ];
    const report = await compare(files(60, { gt: answers(), ref, hyp }));
    assert.deepEqual([report.verdict, report.blockingChunks.map(({ chunk }) => chunk)], ["inconclusive", [3]]);
    const accepted = await recordDecision(new RunFolder(report.folder), {
      kind: "accept",
      scene: "yard",
      chunk: 3,
      note: "Staged.",
    });
    assert.equal(accepted.verdict, "unchanged");
  });

  it("does not pass a yes lost from a run of them, or from one field of several", async () => {
    const run = answers(undefined, (id) => id < 4);
    assert.equal(
      (await compare(files(60, { gt: run, ref: run, hyp: answers(undefined, (id) => id < 3) }))).verdict,
      "inconclusive",
    );
    const fields =
      (fire: boolean): Captions =>
      (id) =>
        JSON.stringify({ fire: fire && isIncident(id), smoke: isIncident(id) });
    const report = await compare(files(60, { gt: fields(true), ref: fields(true), hyp: fields(false) }));
    assert.match(report.headline, /^Inconclusive: HYP caught 6 of 12/);
  });

  it("scores both the answer and the prose of a description that has a yes-or-no field", async () => {
    const json =
      (yes: typeof isIncident, text: Captions): Captions =>
      (id) =>
        JSON.stringify({ hazard: yes(id), description: text(id) });
    const gt = json(isIncident, withFalls);
    assert.equal((await compare(files(60, { gt, ref: gt, hyp: json(() => false, withFalls) }))).verdict, "worse");
    assert.equal(
      (await compare(files(60, { gt, ref: gt, hyp: json(isIncident, () => "A dog sits.") }))).verdict,
      "worse",
    );
  });

  it("finds the kinds that the user lists, and those that only a model judge sees", async () => {
    const lost = async (sentence: string, judge: "offline" | "model", incident?: string[]) => {
      const gt = prose((id) => id === 9 && sentence);
      const report = await compare({ ...files(60, { gt, ref: gt, hyp: prose(() => false) }), incident }, judge);
      return report.oneArmCriticalEvents.map(({ type }) => type);
    };
    assert.deepEqual(
      [await lost("Oil spills from a drum.", "offline"), await lost("Oil spills from a drum.", "offline", ["spill"])],
      [[], ["spill"]],
    );
    assert.deepEqual([await lost(SLUMP, "offline"), await lost(SLUMP, "model")], [[], ["fall"]]);
  });

  describe("with people's labels", () => {
    it("needs nothing else for answers, and times the first alert from the label's start", async () => {
      const [ref, hyp] = [
        answers(undefined, (id) => id === 3 || id === 4),
        answers(undefined, (id) => id === 4 || id === 50),
      ];
      const { total, incidents } = await compare(
        files(60, { ref, hyp }, "yard,0:34,0:47,no hard hat\nyard,200,210,no hard hat"),
      );
      const { ref: before, hyp: after } = total.answers!;
      assert.deepEqual(
        [incidents.length, before.caught, before.secondsToAlert, before.falseAlarmsAnHour],
        [2, 1, 6, 0],
      );
      assert.deepEqual([after.caught, after.secondsToAlert, after.falseAlarmsAnHour], [1, 16, 6]);
    });

    it("holds a shorter chunk to the incident's own time, and counts false alarms by common window", async () => {
      const options = files(
        60,
        { ref: answers(undefined, (id) => id === 3 || id === 7), hyp: answers() },
        "yard,31,33,fall\nyard,71,73,fall",
      );
      const yes = [6, 7, 15, 40, 41];
      write(
        options.hyp,
        Array.from(
          { length: 120 },
          (_, id) => `chunk_id=${id} start=${5 * id} end=${5 * id + 5}\n${yes.includes(id) ? "Yes" : "No"}\n`,
        ).join(""),
      );
      const { hyp } = (await compare(options)).total.answers!;
      assert.deepEqual([hyp.caught, hyp.falseAlarms, hyp.secondsToAlert], [1, 1, 4]);
    });

    it("overrules GT, both where it invents an incident and where it misses one", async () => {
      const [gt, ref] = [prose((id) => id === 5 && FALL), prose((id) => (id === 5 || id === 20) && FALL)];
      const lost = async (labels?: string) =>
        (await compare(files(60, { gt, ref, hyp: prose(() => false) }, labels))).oneArmCriticalEvents.map(
          ({ chunk }) => chunk,
        );
      assert.deepEqual(
        [await lost(), await lost("yard,198,203,worker falls"), await lost("yard,,,none")],
        [[5], [20], []],
      );
    });

    it("counts a label that spans two chunks once, whichever of them tells it", async () => {
      const [ref, hyp] = [prose((id) => id === 19 && FALL), prose((id) => id === 20 && FALL)];
      const report = await compare(files(60, { gt: ref, ref, hyp }, "yard,198,203,fall"));
      assert.deepEqual([report.verdict, report.incidents.length, report.falseAlarms], ["unchanged", 1, []]);
    });

    it("refuses a row past the end, and captions without GT", async () => {
      await assert.rejects(
        compare(files(6, { ref: answers(), hyp: answers() }, "yard,70,80,fall")),
        /Row 2 .* past the end of yard at 60 s/,
      );
      await assert.rejects(
        compare(files(6, { ref: withFalls, hyp: withFalls }, "yard,1,2,fall")),
        /no yes-or-no answers.* --gt/,
      );
    });
  });
});

describeWithData("alerts from a public report", () => {
  it("are worse when flipped, under a gate and with no judge chosen", async () => {
    const args = ["compare", "--gt", "gt.txt", "--ref", "gt.txt", "--hyp", "hyp.txt", "--fail-on", "inconclusive"];
    const { stdout, exitCode } = await cli(args, { cwd: sharedData("field", "alert-flip") });
    assert.equal(exitCode, 1);
    assert.match(String(stdout), /Incidents caught +35 of 35 +0 of 35/);
  });
});
