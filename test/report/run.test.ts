import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "csv-parse/sync";
import { emptySummary } from "../../src/change/summary.ts";
import { judgeRun } from "../../src/checks/captions/judge-run.ts";
import { createOfflineJudge } from "../../src/judge/offline/offline-judge.ts";
import { pullRequestComment } from "../../src/report/markdown/documents.ts";
import { openRun } from "../../src/report/open-run.ts";
import type { Report } from "../../src/report/types.ts";
import { RunFolder } from "../../src/results/layout.ts";
import { updateManifest } from "../../src/results/manifest.ts";
import { createRun, withRunLock } from "../../src/results/run-folder.ts";
import { recordDecision } from "../../src/review/decisions.ts";
import { writeTables } from "../../src/review/table.ts";
import { MEASURES } from "../../src/score/types.ts";
import { quietJob, scratchFolder } from "../support/harness.ts";
import {
  captionFileOf,
  captionOf,
  lossy,
  randomScript,
  referenceRun,
  type Script,
  seeded,
  write,
} from "../support/runs.ts";

const offline = () => ({ judge: createOfflineJudge(), fallback: false });
const messages = ({ problems }: Report) => problems.map(({ message }) => message).join("\n");

function scripts(count: number, seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, id) => randomScript(random, id * 10));
}

async function judged(gt: string[], ref: string[], hyp: string[], root = scratchFolder(), desc = "run") {
  const run = createRun({ resultsRoot: root, desc });
  const scene = run.scene("dock");
  for (const [path, captions] of [
    [scene.gt, gt],
    [scene.ref, ref],
    [scene.firstHyp, hyp],
  ] as const)
    write(path, captionFileOf(captions));
  await judgeRun(run, offline(), quietJob());
  return run;
}

describe("scores", () => {
  const random = seeded(2);
  const truth = scripts(40);
  const [gt, ref, hyp] = [0, 0.1, 0.4].map((loss) => truth.map((script) => lossy(script, random, loss))) as [
    Script[],
    Script[],
    Script[],
  ];
  const total = async (...files: Script[][]) =>
    (await openRun(await judged(...(files.map((file) => file.map(captionOf)) as [string[], string[], string[]]))))
      .report.total;

  it("are negated by swapping the arms", async () => {
    const [forward, back] = [await total(gt, ref, hyp), await total(gt, hyp, ref)];
    assert.ok(forward.delta.combined! < -0.1);
    for (const measure of MEASURES) assert.equal(forward.delta[measure], -back.delta[measure]!);
  });

  it("do not depend on the order of items or on entity ids", async () => {
    const scrambled = (script: Script): Script => {
      const renumbered: Script = JSON.parse(JSON.stringify(script).replace(/E(\d)/g, (_, id) => `E${9 - id}`));
      for (const list of Object.values(renumbered)) list.reverse();
      return renumbered;
    };
    const expected = await total(gt, ref, hyp);
    for (const actual of [await total(gt, ref, hyp.map(scrambled)), await total(gt.map(scrambled), ref, hyp)]) {
      for (const measure of MEASURES) assert.equal(actual.hyp[measure]?.toFixed(9), expected.hyp[measure]?.toFixed(9));
    }
  });

  it("do not depend on the order of a file's chunks", async () => {
    const run = referenceRun({ hypLoss: 0.3 });
    const before = (await openRun(run)).report.total;
    const path = run.scene("scene-00").firstHyp;
    write(
      path,
      readFileSync(path, "utf8")
        .split(/(?=chunk_id=)/)
        .reverse()
        .join(""),
    );
    assert.deepEqual((await openRun(run)).report.total, before);
  });
});

describe("a run that lost one critical event", () => {
  const truth = scripts(300).map(
    (script): Script => ({ ...script, critical: [["fall", script.events[0]![0] + 1, "E1"]] }),
  );
  const captions = truth.map(captionOf);
  const lostOne = () =>
    judged(captions, captions, captions.with(7, captionOf({ ...truth[7]!, critical: [["collision", 71, "E1"]] })));

  it("passes only once a reviewer accepts the chunk, and only for those captions", async () => {
    const run = await lostOne();
    const { report } = await openRun(run);
    assert.deepEqual(
      [report.verdict, report.oneArmCriticalEvents.map(({ chunk, arm }) => [chunk, arm])],
      ["inconclusive", [[7, "ref"]]],
    );
    const accepted = await recordDecision(run, {
      kind: "accept",
      scene: "dock",
      chunk: 7,
      note: "The fall is staged.",
    });
    assert.equal(accepted.verdict, "unchanged");
    assert.match(
      readFileSync(run.file("summary.md"), "utf8"),
      /chunk 7: accepted \(.*missed an incident.*\)\. Note: The fall is staged/,
    );

    const path = run.scene("dock").firstHyp;
    write(path, readFileSync(path, "utf8").replace("type: collision", "type: theft"));
    assert.match(messages((await openRun(run)).report), /stale: the captions changed/);
    await judgeRun(run, offline(), quietJob());
    assert.equal((await openRun(run)).report.verdict, "inconclusive");
  });

  it("follows an overruled match, and keeps the judge's answer", async () => {
    const run = await lostOne();
    const stored = readFileSync(run.scene("dock").judgements("offline"), "utf8");
    const place = {
      kind: "overrule",
      scene: "dock",
      chunk: 7,
      repeat: 1,
      arm: "hyp",
      truth: 0,
      candidate: 0,
      note: "Same incident.",
    } as const;
    const matched = await recordDecision(run, { ...place, section: "criticalEvents", matches: true });
    assert.deepEqual(
      [matched.total.hyp.criticalEventF1, matched.total.hyp.falseAlarms, matched.verdict],
      [1, 0, "unchanged"],
    );
    const unmatched = await recordDecision(run, { ...place, section: "events", matches: false });
    assert.deepEqual(unmatched.scenes[0]?.perChunk[7]?.hyp.events, { tp: 2, fp: 1, fn: 1 });
    assert.equal(readFileSync(run.scene("dock").judgements("offline"), "utf8"), stored);
    await assert.rejects(
      recordDecision(run, { ...place, section: "events", matches: true, truth: 9 }),
      /Choose items that exist/,
    );
  });

  it("does not pass when both arms' critical events cannot be read", async () => {
    const garbled = (text: string) => captions.with(7, captions[7]!.replace(/EVENTS\n[^#]*/, `EVENTS\n${text}\n`));
    const { report } = await openRun(
      await judged(captions, garbled("Somebody goes down"), garbled("Somebody is calm")),
    );
    assert.equal(report.verdict, "inconclusive");
    assert.match(messages(report), /HYP's caption could not be read: "Somebody is calm"/);
  });
});

describe("what rules out a pass", () => {
  const captions = scripts(60).map(captionOf);
  const scenes = [{ name: "dock", video: null, videoHash: "abc", context: "" }];
  const reasonsWith = async (fields: Parameters<typeof updateManifest>[1], run?: RunFolder) => {
    const folder = run ?? (await judged(captions, captions, captions));
    updateManifest(folder, { scenes, ...fields });
    const { verdict, reasons } = await writeTables(folder);
    return `${verdict}: ${reasons.join()}`;
  };

  it("a list of GT's that cannot be read, and so cannot be missed", async () => {
    const withEntities = (list: string) => captions.map((text) => text.replace(/(ENTITIES\n)[^#]+/, `$1${list}\n`));
    const gt = withEntities("- a worker\n- a forklift");
    assert.match(await reasonsWith({}, await judged(gt, gt, withEntities("none"))), /^inconclusive.*could not be read/);
  });

  it("a GT that stops before its events, or that neither arm agrees with", async () => {
    const reworded = captions.map((text) => `${text}\n- the light`);
    const cut = captions.map((text) => text.slice(0, text.indexOf("## TIMELINE")));
    assert.match(await reasonsWith({}, await judged(cut, captions, reworded)), /^inconclusive.*could not be read/);
    const other = captions.map(() => "A violin.");
    assert.match(
      await reasonsWith({}, await judged(other, captions, reworded)),
      /^inconclusive.*match only 0 of the ground truth's/,
    );
  });

  it("false alarms, also once only the CSV files are left", async () => {
    const alarmed = captions.map((text) => text.replace("CRITICAL_EVENTS\nnone", "CRITICAL_EVENTS\n- fight at 1 s"));
    const run = await judged(captions, captions, alarmed);
    assert.match(await reasonsWith({}, run), /^worse.*false alarms/);
    rmSync(join(run.path, "captions"), { recursive: true });
    assert.match(await reasonsWith({}, run), /^inconclusive.*Only CSV files are left/);
  });

  it("a setting that was not applied, or is unverified while the captions are identical", async () => {
    const withStatus = (status: "applied" | "not applied" | "unverified") => {
      const settings = [
        {
          name: "FRAMES",
          kind: "env" as const,
          serverName: null,
          ref: "1",
          hyp: "2",
          source: null,
          status,
          evidence: "",
        },
      ];
      return reasonsWith({
        change: { ...emptySummary(), settings },
      });
    };
    assert.match(await withStatus("applied"), /^unchanged/);
    assert.match(await withStatus("not applied"), /^inconclusive: FRAMES was not applied/);
    assert.match(
      await withStatus("unverified"),
      /^inconclusive: .*FRAMES was not seen to reach the server.*--attest FRAMES/,
    );
  });

  it("a planned scene or repeat that is missing", async () => {
    assert.match(
      await reasonsWith({ scenes: [...scenes, { ...scenes[0]!, name: "yard" }] }),
      /^inconclusive: .*yard is not finished/,
    );
    assert.match(await reasonsWith({ repeats: 2 }), /^inconclusive: .*dock is not finished/);
  });

  it("captions that failed alike in both arms", async () => {
    const errors = captions.map(() => "Error: Generation failed");
    assert.match(
      await reasonsWith({}, await judged(captions, errors, errors)),
      /^inconclusive: Most of the old config's captions/,
    );
  });

  it("nothing in a noise floor, which is only shown", async () => {
    const run = await judged(captions, captions, captions);
    await reasonsWith({ kind: "noise-floor" }, await judged(captions, captions, captions, dirname(run.path), "noise"));
    assert.match(await reasonsWith({ schedule: "two-starts" }, run), /^unchanged/);
    const { name, delta } = (await openRun(run)).report.noise!;
    assert.deepEqual([name, delta], ["noise", 0]);
  });
});

describe("a run with two judges", () => {
  it("shows one, keeps both in the CSV files, and says when they differ", async () => {
    const run = referenceRun({ chunks: 8, refLoss: 0, hypLoss: 0 });
    const { judge } = offline();
    const harsh = {
      ...judge,
      name: "=org/harsh",
      judge: (task: Parameters<typeof judge.judge>[0], signal: AbortSignal) =>
        judge.judge({ ...task, hyp: "" }, signal),
    };
    await judgeRun(run, { judge: harsh, fallback: false }, quietJob());
    const report = await writeTables(run);
    assert.deepEqual(
      [report.judge.name, report.otherJudges],
      ["=org/harsh", [{ name: "claude-opus-4-8", verdict: "unchanged" }]],
    );
    assert.match(report.reasons.at(-1)!, /judges differ/);
    const rows: string[][] = parse(readFileSync(run.scene("scene-00").summaryCsv));
    assert.deepEqual(
      rows.map(([name]) => name),
      ["judge", "'=org/harsh", "'=org/harsh", "claude-opus-4-8", "claude-opus-4-8"],
    );
  });
});

describe("a folder with only the CSV files", () => {
  const TRIPS: Record<string, (csv: string) => string> = {
    "as written": (csv) => csv,
    "with semicolons and decimal commas": (csv) => `\uFEFFsep=;\r\n${csv.replaceAll(",", ";").replaceAll(".", ",")}`,
    "with tabs, in capitals": (csv) => csv.replaceAll(",", "\t").toUpperCase(),
    "under a title, with empty rows": (csv) => `Scores,,,\n,,,\n${csv.replaceAll("\r\n", "\n,,,\n")}`,
    "quoted and sorted another way": (csv) => {
      const [header, ...rows] = csv.trim().split("\r\n");
      return [header!, ...rows.sort()].map((row) => `"${row.replaceAll(",", '","')}"`).join("\n");
    },
  };

  async function tablesOnly(change: (csv: string) => string, keep: ("scoresCsv" | "summaryCsv")[]) {
    const source = referenceRun({ hypLoss: 0.4 });
    const { total } = await writeTables(source);
    const run = new RunFolder(join(scratchFolder(), "run"));
    for (const file of keep)
      write(run.scene("scene-00")[file], change(readFileSync(source.scene("scene-00")[file], "utf8")));
    return { run, total };
  }

  for (const [trip, change] of Object.entries(TRIPS)) {
    it(`opens ${trip}`, async () => {
      const { run, total } = await tablesOnly(change, ["scoresCsv", "summaryCsv"]);
      const report = await writeTables(run);
      assert.deepEqual([report.verdict, report.total.chunks], ["worse", 60]);
      assert.ok(Math.abs(report.total.delta.combined! - total.delta.combined!) < 1e-4);
    });
  }

  it("gives means and no verdict from summary.csv alone", async () => {
    const { run, total } = await tablesOnly((csv) => csv, ["summaryCsv"]);
    const { report } = await openRun(run);
    assert.deepEqual(
      [report.verdict, report.total.hyp.combined],
      ["inconclusive", Number(total.hyp.combined!.toFixed(4))],
    );
  });

  it("names a cell that is no score", async () => {
    const { run } = await tablesOnly((csv) => csv.replace(/(,0,REF,)[\d.]+/, "$19.000"), ["scoresCsv"]);
    await assert.rejects(openRun(run), /Line 2 of .*"9.000" in judge_composite/);
  });
});

describe("a run folder", () => {
  it("is never reused, and cannot lie outside the results folder", () => {
    const resultsRoot = scratchFolder();
    assert.deepEqual(
      [1, 2].map(() => createRun({ resultsRoot, desc: "pr" }).name),
      ["pr", "pr-2"],
    );
    for (const name of ["..", "../x", "a\\b"]) {
      assert.throws(() => createRun({ resultsRoot, desc: name }), /cannot be the name of a run/);
      assert.throws(() => new RunFolder(resultsRoot).scene(name), /cannot be the name of a scene/);
    }
  });

  it("has one writer", async () => {
    const run = createRun({ resultsRoot: scratchFolder() });
    await withRunLock(run, () =>
      assert.rejects(
        withRunLock(run, async () => {}),
        /Another process is writing/,
      ),
    );
    assert.equal(await withRunLock(run, async () => "free"), "free");
  });

  it("is refused by name when a newer release stored it", async () => {
    const run = referenceRun({ chunks: 3 });
    write(run.file("run.json"), '{"formatVersion": 3}');
    await assert.rejects(openRun(run), /format version 3/);
  });

  it("averages its repeats", async () => {
    const [run, other] = [referenceRun({ hypLoss: 0 }), referenceRun({ hypLoss: 0.5 })];
    const alone = [(await openRun(run)).report.total, (await openRun(other)).report.total];
    cpSync(other.path, run.repeatPath(2), { recursive: true });
    const { total, repeats } = await writeTables(run);
    assert.deepEqual([repeats, total.chunks], [2, 60]);
    assert.equal(total.hyp.eventF1?.toFixed(9), ((alone[0]!.hyp.eventF1! + alone[1]!.hyp.eventF1!) / 2).toFixed(9));
    assert.ok(existsSync(run.scene("scene-00", 2).scoresCsv));
  });

  it("keeps its scores when only the per-chunk judge files are left", async () => {
    const run = referenceRun({ chunks: 10 });
    await judgeRun(run, offline(), quietJob());
    const before = (await openRun(run)).report.total;
    rmSync(run.scene("scene-00").judgements("offline"));
    assert.deepEqual((await openRun(run)).report.total.delta, before.delta);
  });
});

describe("a hostile caption", () => {
  it("stays text in the PR comment", async () => {
    const attack = "<img src=x> [run](command:x) @team #12 https://a.example | `code` **b**";
    const caption = captionOf({ ...scripts(1)[0]!, critical: [["fall", 1, "E1"]] });
    const gt = [caption.replace("Seen beside the rack.", attack)];
    const { report } = await openRun(await judged(gt, gt, [caption.replace("type: fall", "type: none")]));
    const lines = pullRequestComment(report)
      .split("\n")
      .filter((text) => text.includes("img src"));
    assert.equal(lines.length, 2, "as an example and as a finding");
    for (const line of lines)
      assert.match(
        line,
        /&lt;img src=x&gt; \\\[run\\\]\(command:x\) @\u2060team #\u206012 https:\u2060\/\/a.example \\\|/,
      );
  });
});
