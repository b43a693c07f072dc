import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { PairedChunk, Source } from "../captions/pairing.ts";
import type { Caption } from "../captions/types.ts";
import type { Judge, JudgeOutcome } from "../judge/judgement.ts";
import { UserError } from "../platform/errors.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { exportJudgement } from "./exporter.ts";
import { importJudgement, type Lookup } from "./importer.ts";
import { beginsWithVersion, entryOf, type Line, lineOf, readLines, writeLines } from "./judgement-file.ts";
import { listFolder, type RunFolder, type SceneFolder } from "./layout.ts";
import { chunkFileName } from "./reference-format.ts";
import { settleContext } from "./scene-captions.ts";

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
    if (beginsWithVersion(scene.judgements(name), judge.version)) return name;
    const { valid } = new SceneJudgements(scene, name);
    if (valid.length === 0) continue;
    const method = methodOf(judge, scene);
    const isSame = valid.some((stored) => stored.version === judge.version || stored.method === method);
    return isSame ? name : judgeNameIn(run, judge, count + 1);
  }
  return name;
}

/** One judge's stored answers for one scene. A judgement is never removed, and a failure never hides one. */
export class SceneJudgements {
  /** Oldest first. */
  readonly valid: Line[] = [];
  /** By chunk and captions: the newest judgement, or else the newest failure. */
  private readonly current = new Map<string, Line>();
  private readonly unsaved: Line[] = [];
  private readonly path: string;
  private readonly chunkFolder: string;
  private readonly chunkFiles: Set<string>;
  /** Set once something could not be read; the per-chunk files then stand in for it. */
  damage: string | null = null;

  constructor(
    private readonly scene: SceneFolder,
    private readonly name: string,
  ) {
    this.path = scene.judgements(name);
    this.chunkFolder = scene.referenceJudgeFolder(name);
    this.chunkFiles = new Set(listFolder(this.chunkFolder));
    this.unlessDamaged(() => {
      for (const path of [this.path, scene.judgeFailures(name)].filter((file) => existsSync(file))) {
        for (const stored of readLines(path)) this.index(stored);
      }
    });
  }

  private unlessDamaged<Read>(read: () => Read): Read | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.damage ??= error.reason;
      return undefined;
    }
  }

  private index(line: Line): void {
    const key = `${line.chunk} ${line.captions}`;
    if (line.isJudgement) this.valid.push(line);
    if (line.isJudgement || !this.current.get(key)?.isJudgement) this.current.set(key, line);
  }

  /** `captions` is called only when a per-chunk file has to be checked. */
  find(chunk: PairedChunk, captions: () => Record<Source, Caption>): Lookup {
    const line = this.current.size > 0 ? this.current.get(`${chunk.id} ${captionsHash(chunk)}`) : undefined;
    const own = line && this.unlessDamaged(() => entryOf(line, this.path));
    if (own?.judgement) return { judgement: own.judgement, method: own.method, remarks: [] };
    const file = chunkFileName(chunk.id);
    const imported = this.chunkFiles.has(file)
      ? importJudgement(this.chunkFolder + sep + file, () => captionsHash(chunk), captions)
      : { judgement: null, why: null };
    return own && !imported.judgement
      ? { judgement: null, why: `The judge gave no valid reply: ${own.failure}` }
      : imported;
  }

  /** It counts once it is saved. */
  add(by: { method: string; version: string }, chunk: PairedChunk, outcome: JudgeOutcome): void {
    const result =
      "judgement" in outcome ? outcome : { failure: redact(outcome.failure), reply: redact(outcome.rawReply ?? "") };
    this.unsaved.push(lineOf({ chunk: chunk.id, captions: captionsHash(chunk), ...by, ...result }));
  }

  /** Failures go to a file of their own, so that a judge with nothing else is not listed among the run's judges. */
  save(): void {
    const answers = this.unsaved.splice(0).sort((a, b) => a.chunk - b.chunk);
    for (const line of answers) this.index(line);
    const added = answers.filter(({ isJudgement }) => isJudgement);
    const failures = [...this.current.values()].filter(({ isJudgement }) => !isJudgement);
    if (added.length > 0) writeLines(this.path, this.valid);
    if (added.length < answers.length) writeLines(this.scene.judgeFailures(this.name), failures);
    for (const line of added)
      exportJudgement(this.chunkFolder, this.name, line, JSON.parse(String(line.bytes)).judgement);
  }
}
