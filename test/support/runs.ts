import { chmodSync, cpSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RunFolder } from "../../src/results/layout.ts";
import { scratchFolder, sharedData } from "./harness.ts";

/** mulberry32: the same numbers for the same seed. */
export function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function write(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
}

/** A writable copy of a results folder of the conformance data. */
export function copyOfConformance(...parts: string[]) {
  const root = join(scratchFolder(), "results");
  cpSync(sharedData("conformance", ...parts), root, { recursive: true });
  for (const path of [root, ...filesUnder(root)]) chmodSync(path, statSync(path).mode | 0o200);
  return root;
}

export interface Script {
  entities: [id: string, category: string, subtype: string, attributes: string][];
  events: [start: number, end: number, line: string][];
  interactions: [time: number, line: string][];
  critical: [type: string, time: number, participant: string][];
}

export function captionOf({ entities, events, interactions, critical }: Script) {
  const section = (name: string, lines: string[]) => `## ${name}\n${lines.join("\n") || "none"}`;
  return [
    "## SCENE\n- setting: indoor\n- location_type: loading dock\n- camera_view: fixed_overhead\n- lighting: artificial_indoor\n- weather: n/a_indoor\n- environment_notes: Racks stand beside a roller door.",
    section(
      "ENTITIES",
      entities.map(
        ([id, category, subtype, attributes]) =>
          `- id: ${id}\n- category: ${category}\n- subtype: ${subtype}\n- attributes: ${attributes}\n- first_seen: 0.0\n- last_seen: still_present`,
      ),
    ),
    section(
      "TIMELINE",
      events.map(([start, end, line]) => `- [${start.toFixed(1)}–${end.toFixed(1)} s] ${line}`),
    ),
    section(
      "INTERACTIONS",
      interactions.map(([time, line]) => `- [${time.toFixed(1)} s] ${line}`),
    ),
    section(
      "CRITICAL_EVENTS",
      critical.map(
        ([type, time, who]) =>
          `- type: ${type}\n- time: ${time.toFixed(1)}\n- participants: ${who}\n- description: Seen beside the rack.`,
      ),
    ),
    section("UNCERTAIN", []),
  ].join("\n\n");
}

const CAST: [string, string, string][] = [
  ["person", "worker", "orange vest"],
  ["person", "worker", "yellow vest, helmet"],
  ["vehicle", "forklift", "red"],
  ["object", "pallet", "wooden"],
  ["animal", "dog", "brown"],
];
const VERBS = ["walk the aisle", "enter the door", "stop", "run the ramp", "sit the bench", "open the gate"];

export function randomScript(random: () => number, start: number): Script {
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)]!;
  const cast = CAST.filter((_, index) => index < 2 || random() < 0.5);
  const entities = cast.map((entity, index): Script["entities"][0] => [`E${index + 1}`, ...entity]);
  return {
    entities,
    events: [0, 3, 6].map((offset) => [start + offset, start + offset + 2, `${pick(entities)[0]} ${pick(VERBS)}`]),
    interactions:
      random() < 0.4 ? [[start + 4, `E1 ${pick(["contact", "follow"])} ${pick(entities.slice(1))[0]}`]] : [],
    critical: random() < 0.3 ? [[pick(["fall", "collision"]), start + 7, "E1"]] : [],
  };
}

/** Loses each timed item, and the last entity if nothing names it, with this chance. */
export function lossy(script: Script, random: () => number, loss: number): Script {
  const keep = <T>(items: T[]) => items.filter(() => random() >= loss);
  const timed = {
    events: keep(script.events),
    interactions: keep(script.interactions),
    critical: keep(script.critical),
  };
  const named = JSON.stringify(timed);
  return { ...timed, entities: script.entities.filter(([id]) => named.includes(id) || random() >= loss) };
}

export function captionFileOf(captions: string[]) {
  return captions.map((text, id) => `chunk_id=${id} start=${id * 10} end=${id * 10 + 10}\n${text}\n`).join("");
}

function judgedLikeTheReference(truth: Script, seen: Script) {
  const lists = <T>(all: T[], kept: T[], label: (item: T) => string) => ({
    tp: kept.map(label),
    fp: [],
    fn: all.filter((item) => !kept.includes(item)).map(label),
  });
  const share = seen.events.length / truth.events.length;
  return {
    scene_match: 1,
    entities_recall: seen.entities.length / truth.entities.length,
    entities_precision_no_hallucination: 1,
    events_actions: share,
    temporal_alignment: 0.9,
    composite: Number((0.5 + 0.4 * share).toFixed(2)),
    entity_matches: lists(
      truth.entities,
      seen.entities,
      ([id, category, subtype, looks]) => `${id}:${category}:${looks} ${subtype}`,
    ),
    event_matches: lists(
      truth.events,
      seen.events,
      ([start, , line]) => `${line.split(" ", 2).join(":")}:${start.toFixed(1)}s`,
    ),
    rationale: `Finds ${seen.entities.length} of ${truth.entities.length} entities and ${seen.events.length} of ${truth.events.length} events.`,
  };
}

/** A synthetic run as the reference scripts leave it before scoring: captions, judge files and logs. */
export function referenceRun({
  scenes = 1,
  chunks = 60,
  refLoss = 0.1,
  hypLoss = 0.1,
  seed = 1,
  script: scriptOf = randomScript,
} = {}) {
  const random = seeded(seed);
  const run = new RunFolder(join(scratchFolder(), "run"));
  for (let index = 0; index < scenes; index++) {
    const scene = run.scene(`scene-${String(index).padStart(2, "0")}`);
    const truth = Array.from({ length: chunks }, (_, id) => scriptOf(random, id * 10));
    const [ref, hyp] = [refLoss, hypLoss].map((loss) => truth.map((script) => lossy(script, random, loss))) as [
      Script[],
      Script[],
    ];
    for (const [path, scripts] of [
      [scene.gt, truth],
      [scene.ref, ref],
      [scene.firstHyp, hyp],
    ] as const) {
      write(path, captionFileOf(scripts.map(captionOf)));
    }
    for (const [id, script] of truth.entries()) {
      const reply = {
        chunk_id: id,
        ref_vs_gt: judgedLikeTheReference(script, ref[id]!),
        hyp_vs_gt: judgedLikeTheReference(script, hyp[id]!),
        winner: "tie",
      };
      const file = {
        ...reply,
        _judge_id: "claude-opus-4-8",
        _chunk_id: id,
        _raw_excerpt: JSON.stringify(reply).slice(0, 500),
      };
      write(
        join(scene.referenceJudgeFolder("claude-opus-4-8"), `chunk_${String(id).padStart(3, "0")}.json`),
        JSON.stringify(file, null, 2),
      );
    }
    for (const [arm, seconds] of [
      ["ref", 2.5],
      ["hyp", 1.5],
    ] as const) {
      const lines = truth.flatMap((_, id) => [
        ...(arm === "hyp"
          ? [`0:00:20.0 812 0x7f3c INFO nvdsframeselector <fselect0> EOS OF-only -> ${3 + (id % 5)} frame(s)`]
          : []),
        `2026-09-01 09:58:10,000 INFO [BigVLMCaption] chunk_id=${id} stream=cam-1`,
      ]);
      write(
        scene.log(arm),
        ["INFO Server ready", ...lines, `INFO total processing time - ${seconds * chunks} seconds\n`].join("\n"),
      );
    }
  }
  return run;
}
