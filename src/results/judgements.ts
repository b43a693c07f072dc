import { existsSync } from "node:fs";
import { sep } from "node:path";
import * as z from "zod";
import type { PairedChunk, Source } from "../captions/pairing.ts";
import type { Caption } from "../captions/types.ts";
import type { Judge, JudgeOutcome } from "../judge/judgement.ts";
import { UserError } from "../platform/errors.ts";
import { readJson, writeText } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { exportJudgement } from "./exporter.ts";
import { importJudgement, type Lookup } from "./importer.ts";
import { listFolder, type RunFolder, type SceneFolder } from "./layout.ts";
import { chunkFileName } from "./reference-format.ts";
import { settleContext } from "./scene-captions.ts";

const item = z.object({
  label: z.string(),
  entityId: z.string().optional(),
  time: z.object({ start: z.number(), end: z.number() }).optional(),
});
const index = z.int().nonnegative();
const matching = z
  .object({ truth: z.array(item), candidate: z.array(item), pairs: z.array(z.tuple([index, index])) })
  .refine(
    ({ truth, candidate, pairs }) => pairs.every(([a, b]) => a < truth.length && b < candidate.length),
    "a pair names no item",
  );
const candidate = z.object({
  composite: z.number().min(0).max(1),
  entities: matching,
  events: matching,
  reason: z.string(),
  contradictions: z.number().nonnegative().optional(),
});
const entry = z.object({
  chunk: z.int(),
  captions: z.string(),
  method: z.string(),
  /** The judge's version. Release 0.1.0 stored it only as part of `method`. */
  version: z.string().optional(),
  judgement: z
    .object({
      ref: candidate,
      hyp: candidate,
      incidents: z.array(z.object({ kind: z.string(), quote: z.string() })).optional(),
      acrossForms: z.boolean().optional(),
    })
    .optional(),
  failure: z.string().optional(),
  reply: z.string().optional(),
});
type Entry = z.infer<typeof entry>;

export function captionsHash({ gt, ref, hyp }: PairedChunk): string {
  return contentKey(gt.text, ref.text, hyp.text);
}

/** All that decides an answer besides the captions: the judge's model, server and rubric, and the scene's context. */
export function methodOf({ version }: Judge, scene: SceneFolder): string {
  return contentKey(version, settleContext(scene));
}

/** The judge's name in this run. If another server or rubric has answered under its own name, it gets a number. */
export function judgeNameIn(run: RunFolder, judge: Judge, count = 1): string {
  const name = count === 1 ? judge.name : `${judge.name} (${count})`;
  for (const scene of run.scenes().filter((other) => existsSync(other.judgements(name)))) {
    const { valid } = new SceneJudgements(scene, name);
    if (valid.length === 0) continue;
    const method = methodOf(judge, scene);
    const isSame = valid.some((stored) => stored.version === judge.version || stored.method === method);
    return isSame ? name : judgeNameIn(run, judge, count + 1);
  }
  return name;
}

function writeEntries(path: string, entries: Entry[]): void {
  writeText(path, `[\n${entries.map((value) => JSON.stringify(value)).join(",\n")}\n]\n`);
}

/** One judge's stored answers for one scene. A judgement is never removed, and a failure never hides one. */
export class SceneJudgements {
  /** Oldest first. */
  readonly valid: Entry[] = [];
  /** By chunk and captions: the newest judgement, or else the newest failure. */
  private readonly current = new Map<string, Entry>();
  private readonly chunkFolder: string;
  private readonly chunkFiles: Set<string>;
  /** Set when a file could not be read; the per-chunk files then stand in for it. */
  readonly damage: string | null = null;

  constructor(
    private readonly scene: SceneFolder,
    private readonly name: string,
  ) {
    this.chunkFolder = scene.referenceJudgeFolder(name);
    this.chunkFiles = new Set(listFolder(this.chunkFolder));
    try {
      for (const path of [scene.judgements(name), scene.judgeFailures(name)].filter((file) => existsSync(file))) {
        for (const stored of readJson(path, z.array(entry))) this.add(stored);
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.damage = error.reason;
    }
  }

  private add(added: Entry): void {
    const key = `${added.chunk} ${added.captions}`;
    if (added.judgement) this.valid.push(added);
    if (added.judgement || !this.current.get(key)?.judgement) this.current.set(key, added);
  }

  /** `captions` is called only when a per-chunk file has to be checked. */
  find(chunk: PairedChunk, captions: () => Record<Source, Caption>): Lookup {
    const own = this.current.size > 0 ? this.current.get(`${chunk.id} ${captionsHash(chunk)}`) : undefined;
    if (own?.judgement) return { judgement: own.judgement, method: own.method, remarks: [] };
    const file = chunkFileName(chunk.id);
    const imported = this.chunkFiles.has(file)
      ? importJudgement(this.chunkFolder + sep + file, () => captionsHash(chunk), captions)
      : { judgement: null, why: null };
    return own && !imported.judgement
      ? { judgement: null, why: `The judge gave no valid reply: ${own.failure}` }
      : imported;
  }

  /** Failures go to a file of their own, so that a judge with nothing else is not listed among the run's judges. */
  save(by: { method: string; version: string }, answers: { chunk: PairedChunk; outcome: JudgeOutcome }[]): void {
    const before = this.valid.length;
    for (const { chunk, outcome } of answers) {
      const result =
        "judgement" in outcome ? outcome : { failure: redact(outcome.failure), reply: redact(outcome.rawReply ?? "") };
      this.add({ chunk: chunk.id, captions: captionsHash(chunk), ...by, ...result });
    }
    const added = this.valid.slice(before);
    const failures = [...this.current.values()].filter(({ judgement }) => !judgement);
    if (added.length > 0) writeEntries(this.scene.judgements(this.name), this.valid);
    if (added.length < answers.length) writeEntries(this.scene.judgeFailures(this.name), failures);
    for (const stored of added)
      if (stored.judgement) exportJudgement(this.chunkFolder, this.name, stored, stored.judgement);
  }
}
