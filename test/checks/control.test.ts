import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readCaptionFile } from "../../src/captions/file.ts";
import { perform } from "../../src/core/lifecycle.ts";
import { chooseJudge } from "../../src/judge/choose.ts";
import { assessRun } from "../../src/report/assess-run.ts";
import { fitsItsOwnChunks } from "../../src/report/control/same-footage.ts";
import type { Report } from "../../src/report/types.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { compareFiles } from "../../src/review/compare.ts";
import { createDemoRepository } from "../../src/review/demo/repository.ts";
import { prepareReview } from "../../src/review/jobs.ts";
import { writeTables } from "../../src/review/table.ts";
import { useOwnStore } from "../review/support.ts";
import { cli, describeWithData, quietJob, scratchFolder, sharedData } from "../support/harness.ts";
import { judgeReply } from "../support/judge-reply.ts";
import { type MockOptions, type ModelMock, startModelMock } from "../support/model-mock.ts";
import { captionFileOf, captionOf, lossy, randomScript, referenceRun, seeded, write } from "../support/runs.ts";

const at = (run: string) => ["--results-root", dirname(run), "--desc", basename(run)];
const CHUNKS = 64;
const control = ({ checklist }: Report) => checklist.find(({ id }) => id === "control")!;

function records(seed: number, loss = 0) {
  const [random, losing] = [seeded(seed), seeded(99)];
  const scripts = Array.from({ length: CHUNKS }, (_, id) => ({ ...randomScript(random, id * 10), critical: [] }));
  return scripts.map((script) => captionOf(lossy(script, losing, loss)));
}

let mocks: ModelMock[] = [];
async function mockJudge(reply?: MockOptions["reply"]) {
  const mock = await startModelMock({ reply });
  mocks.push(mock);
  return { ...mock, spec: { judge: "openai", judgeModel: "mock-judge", judgeUrl: `${mock.url}/v1` } as const };
}

function compare(captions: Record<"gt" | "ref" | "hyp", string[]>, judge: object = { judge: "offline" }) {
  const folder = scratchFolder();
  const file = (name: keyof typeof captions) => write(join(folder, `${name}.txt`), captionFileOf(captions[name]));
  const options = {
    gt: file("gt"),
    ref: file("ref"),
    hyp: file("hyp"),
    scene: "yard",
    resultsRoot: join(folder, "runs"),
  };
  return compareFiles(options, () => chooseJudge(judge), quietJob());
}

/** Grades each candidate by `pairUp`, and always says 0.8. */
function grading(pairUp: (truth: object, candidate: object) => number[][]): MockOptions["reply"] {
  return ({ user }) => {
    const { truth, A, B } = JSON.parse(user);
    const grade = ({ entities, events }: Record<string, object>) => ({
      entity_pairs: pairUp(truth.entities, entities!),
      event_pairs: pairUp(truth.events, events!),
      reason: "Looks fine.",
      score: 0.8,
    });
    return JSON.stringify({ A: grade(A), B: B && grade(B) });
  };
}

describe("the control of planted damage", () => {
  useOwnStore();
  afterEach(async () => {
    await Promise.all(mocks.map((mock) => mock.close()));
    mocks = [];
  });
  const [gt, ref] = [records(1), records(1, 0.1)];
  const reworded = ref.map((text) => text.replace("Racks stand", "Racks are"));

  it("lets a harmless change pass for eight more calls, which are not paid for twice", async () => {
    const judge = await mockJudge();
    const report = await compare({ gt, ref, hyp: reworded }, judge.spec);
    assert.deepEqual([report.verdict, control(report).met], ["unchanged", true]);
    assert.match(control(report).note, /8 captions damaged on purpose .*items [1-9]\d* → 0/);
    assert.deepEqual([judge.requests.length, report.judge.usage?.calls], [CHUNKS + 8, CHUNKS + 8]);
    rmSync(join(report.folder, "control.json"));
    const again = await cli(["judge", ...at(report.folder), "--json", ...judge.judgeArgs]);
    assert.deepEqual(control(JSON.parse(String(again.stdout))), control(report));
    assert.equal(judge.requests.length, CHUNKS + 8);
  });

  it("costs nothing when HYP is worse", async () => {
    const judge = await mockJudge();
    const report = await compare({ gt, ref, hyp: records(1, 0.6) }, judge.spec);
    assert.deepEqual([report.verdict, control(report).met, judge.requests.length], ["worse", true, CHUNKS]);
  });

  it("stops a judge that always says 0.8 with no pairs, which passes without it", async () => {
    const judge = await mockJudge(grading(() => []));
    const hyp = ref.map((text) => text.replace(/(?<=s\] E\d )(?!contact|follow).*/g, "dance"));
    const report = await compare({ gt, ref, hyp }, judge.spec);
    assert.deepEqual([report.verdict, control(report).met], ["inconclusive", false]);
    assert.match(report.reasons.join(), /match only 0 of the ground truth's \d+ entities.*another judge/);
    const without = await assessRun(new RunFolder(report.folder), { withoutControl: true });
    assert.equal(without.report.verdict, "unchanged");
  });

  it("stops a judge that pairs whatever it is shown, and no other judge of the run", async () => {
    const inOrder = (a: object, b: object) => Object.keys(a).flatMap((key) => (key in b ? [[+key, +key]] : []));
    const report = await compare({ gt, ref, hyp: reworded }, (await mockJudge(grading(inOrder))).spec);
    assert.equal(report.verdict, "inconclusive");
    assert.match(control(report).missing.join(), /did not show: with the items replaced in 4 old captions/);
    const offline = await cli(["judge", ...at(report.folder), "--judge", "offline", "--json"]);
    const { verdict, otherJudges } = JSON.parse(String(offline.stdout));
    assert.deepEqual([verdict, otherJudges], ["unchanged", [{ name: "mock-judge", verdict: "inconclusive" }]]);
  });

  it("gives no pass until the judge has scored the damage", async () => {
    let refuses = true;
    const judge = await mockJudge(({ user }) => (refuses && user.includes("walrus") ? "No." : judgeReply(user)));
    const report = await compare({ gt, ref, hyp: reworded }, judge.spec);
    assert.match(report.reasons.join(), /has not scored the damaged captions. Run "caption-review judge"/);
    assert.equal((await writeTables(new RunFolder(report.folder))).verdict, "inconclusive");
    refuses = false;
    const again = await cli(["judge", ...at(report.folder), "--json", ...judge.judgeArgs]);
    assert.equal(JSON.parse(String(again.stdout)).verdict, "unchanged");
  });

  it("stops GT of other footage, although it has the same cast", async () => {
    for (const hyp of [reworded, ref]) {
      const report = await compare({ gt: records(2), ref, hyp });
      assert.equal(report.verdict, "inconclusive");
      assert.match(control(report).missing.join(), /Check that the ground truth describes this footage/);
    }
  });

  it("names the one scene whose GT is of other footage", async () => {
    const run = referenceRun({ scenes: 3, chunks: 30, refLoss: 0, hypLoss: 0 });
    write(run.scene("scene-01").gt, captionFileOf(records(7).slice(0, 30)));
    for (const scene of run.scenes()) rmSync(join(run.path, "judge", scene.name), { recursive: true });
    const report = JSON.parse(String((await cli(["judge", ...at(run.path), "--judge", "offline", "--json"])).stdout));
    assert.equal(report.verdict, "inconclusive");
    assert.match(control(report).missing.join("\n"), /^In scene-01, the old captions match only [^\n]*$/);
  });

  it("stops the demo's harmful PR when both arms are cut off at 120 tokens", async () => {
    const cwd = await createDemoRepository("frame-selection");
    const settings = readFileSync(join(cwd, "caption-review.yaml"), "utf8");
    const config = write(
      join(scratchFolder(), "short.yaml"),
      `${settings.replace("videos: ", `videos: ${cwd}/`)}request:\n  max_tokens: 120\n`,
    );
    const report = (await perform(prepareReview, { cwd, config, judge: "offline" }, quietJob())).result!;
    assert.equal(report.verdict, "inconclusive");
    assert.match(control(report).missing.join(), /raise max_tokens/);
  });

  it("asks an imported folder for a fair share of GT instead", async () => {
    const run = referenceRun({ refLoss: 0, hypLoss: 0 });
    const report = await writeTables(run);
    assert.equal(report.verdict, "unchanged");
    assert.match(control(report).note, /No judge was shown damaged.*match (\d+) of the ground truth's \1 entities/);
    const empty = await writeTables(referenceRun({ refLoss: 1, hypLoss: 1 }));
    assert.deepEqual([empty.verdict, control(empty).met], ["inconclusive", false]);
  });

  it("flips answers, and stops alerts that do not follow the incidents", async () => {
    const answers = (yes: (id: number) => boolean) => Array.from({ length: 120 }, (_, id) => (yes(id) ? "Yes" : "No"));
    const verdictOf = async (yes: (id: number) => boolean) =>
      (await compare({ gt: answers((id) => id % 10 === 3), ref: answers(yes), hyp: answers(yes) })).verdict;
    assert.equal(await verdictOf((id) => id % 20 === 3 || id % 30 === 0), "unchanged");
    for (const yes of [() => true, () => false, (id: number) => id % 7 === 3])
      assert.equal(await verdictOf(yes), "inconclusive");
  });

  it("takes unrelated captions for those of the same footage about once in 100 times", () => {
    const random = seeded(5);
    const text = () => Array.from({ length: 8 }, () => "word".padEnd(4 + Math.floor(random() * 40), "s")).join(" ");
    const pairs = () => Array.from({ length: 20 }, () => ({ gt: text(), ref: text() }));
    assert.ok(Array.from({ length: 400 }, pairs).filter((chunks) => fitsItsOwnChunks(chunks, "part")).length <= 12);
    assert.ok(
      fitsItsOwnChunks(
        pairs().map(({ gt }) => ({ gt, ref: `${gt} ${text()}` })),
        "whole",
      ),
    );
  });
});

describeWithData("the control on real captions", () => {
  const read = (set: string, name: string, from = 0, count = 30) =>
    readCaptionFile(sharedData("real-captions", set, `${name}.txt`))
      .slice(from, from + count)
      .map(({ text }) => text);

  for (const [set, model, count] of [
    ["clip-cc", "timechat", 30],
    ["traffic-gestures", "qwen-blank", 67],
  ] as const) {
    it(`does not hold up ${model}`, async () => {
      const ref = read(set, model, 0, count);
      assert.equal((await compare({ gt: read(set, "gt", 0, count), ref, hyp: ref })).verdict, "unchanged");
    });
  }

  it("stops the descriptions of other clips", async () => {
    const ref = read("clip-cc", "timechat");
    const report = await compare({ gt: read("clip-cc", "gt", 30), ref, hyp: ref });
    assert.deepEqual([report.verdict, control(report).met], ["inconclusive", false]);
  });
});
