import { existsSync } from "node:fs";
import { sep } from "node:path";
import * as z from "zod";
import { entityLabel } from "../captions/labels.ts";
import type { PairedChunk, Source } from "../captions/pairing.ts";
import { ARMS, type Caption } from "../captions/types.ts";
import type { CandidateJudgement, Judgement, JudgeOutcome } from "../judge/judgement.ts";
import { describeError, UserError } from "../platform/errors.ts";
import { readJson, writeText } from "../platform/files.ts";
import { contentKey } from "../platform/hash.ts";
import { redact } from "../platform/secrets.ts";
import { listFolder, type SceneFolder } from "./layout.ts";
import {
  readReferenceFile,
  referenceFileName,
  setAside,
  writeRawReply,
  writeReferenceFile,
} from "./reference-judge-files.ts";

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
});
const entry = z.object({
  chunk: z.int(),
  captions: z.string(),
  /** The judge's version and the scene's context. */
  method: z.string(),
  judgement: z.object({ ref: candidate, hyp: candidate }).optional(),
  failure: z.string().optional(),
});
type Entry = z.infer<typeof entry>;

export type Lookup =
  /** `method` is null for a file of the reference's, whose items are not tied to the captions' own. */
  { judgement: Judgement; method: string | null; remarks: string[] } | { judgement: null; why: string | null };

export function captionsHash({ gt, ref, hyp }: PairedChunk): string {
  return contentKey(gt.text, ref.text, hyp.text);
}

/** GT entities that a judge file of the reference's leaves out count as misses. */
function withOmittedEntities(judged: CandidateJudgement, gt: Caption): CandidateJudgement {
  const { truth } = judged.entities;
  const unnamed = gt.entities.filter(({ id }) => !truth.some(({ label }) => label.startsWith(`${id}:`)));
  const omitted = unnamed.slice(truth.length - gt.entities.length).map((entity) => ({ label: entityLabel(entity) }));
  return { ...judged, entities: { ...judged.entities, truth: [...truth, ...omitted] } };
}

/** The reference's files hold no hash of the captions, so they are checked against what the captions say. */
function checkedAgainst(captions: Record<Source, Caption>, judgement: Judgement, file: string): Lookup {
  const checked = { ...judgement };
  const remarks: string[] = [];
  for (const arm of ARMS) {
    const { entities, form, text, unreadable } = captions[arm];
    const { candidate: listed, truth } = judgement[arm].entities;
    const countable = (form === "structured" && unreadable.length === 0) || text === "";
    if (countable && listed.length > entities.length) {
      const why = `${file} is stale: it lists ${listed.length} entities for ${arm.toUpperCase()}, whose caption has ${entities.length}.`;
      return { judgement: null, why };
    }
    const omitted = captions.gt.entities.length - truth.length;
    if (omitted <= 0) continue;
    checked[arm] = withOmittedEntities(judgement[arm], captions.gt);
    remarks.push(
      `The judge left out ${omitted} of GT's ${captions.gt.entities.length} entities for ${arm.toUpperCase()}; they count as misses.`,
    );
  }
  return { judgement: checked, method: null, remarks };
}

/** One judge's stored answers for one scene: ours, found by the captions' content, and else the reference's. */
export class SceneJudgements {
  private readonly entries = new Map<string, Entry>();
  private readonly folder: string;
  private readonly files: Set<string>;
  /** Set when our own file could not be read; the per-chunk files then stand in for it. */
  readonly damage: string | null = null;

  constructor(
    private readonly scene: SceneFolder,
    private readonly judge: string,
  ) {
    this.folder = scene.referenceJudgeFolder(judge);
    this.files = new Set(listFolder(this.folder));
    if (!existsSync(scene.judgements(judge))) return;
    try {
      for (const stored of readJson(scene.judgements(judge), z.array(entry)))
        this.entries.set(`${stored.chunk} ${stored.captions}`, stored);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.damage = error.reason;
    }
  }

  /** `captions` is called only when a file of the reference's has to be checked. */
  find(chunk: PairedChunk, captions: () => Record<Source, Caption>): Lookup {
    const own = this.entries.size > 0 ? this.entries.get(`${chunk.id} ${captionsHash(chunk)}`) : undefined;
    if (own?.judgement) return { judgement: own.judgement, method: own.method, remarks: [] };
    if (own) return { judgement: null, why: `The judge gave no valid reply: ${own.failure}` };
    const file = referenceFileName(chunk.id);
    if (!this.files.has(file)) return { judgement: null, why: null };
    try {
      const { judgement, captionsHash: judged } = readReferenceFile(this.folder + sep + file);
      if (judged && judged !== captionsHash(chunk))
        return { judgement: null, why: `${file} is stale: the captions changed after it was judged.` };
      return checkedAgainst(captions(), judgement, file);
    } catch (error) {
      return { judgement: null, why: error instanceof UserError ? error.reason : describeError(error) };
    }
  }

  /** Adds to what is stored; answers about other versions of the captions stay. */
  save(method: string, answers: { chunk: PairedChunk; outcome: JudgeOutcome }[]): void {
    if (answers.length === 0) return;
    const ours = new Set([...this.entries.values()].flatMap(({ chunk, judgement }) => (judgement ? chunk : [])));
    const stored = answers.map(({ chunk, outcome }) => {
      const result = "judgement" in outcome ? { judgement: outcome.judgement } : { failure: redact(outcome.failure) };
      const added: Entry = { chunk: chunk.id, captions: captionsHash(chunk), method, ...result };
      this.entries.set(`${added.chunk} ${added.captions}`, added);
      if ("rawReply" in outcome && outcome.rawReply) writeRawReply(this.folder, chunk.id, redact(outcome.rawReply));
      return added;
    });
    const lines = [...this.entries.values()].map((value) => JSON.stringify(value));
    writeText(this.scene.judgements(this.judge), `[\n${lines.join(",\n")}\n]\n`);
    for (const { chunk, captions, judgement } of stored) {
      if (!judgement) continue;
      if (this.files.has(referenceFileName(chunk)) && !ours.has(chunk)) setAside(this.folder, chunk);
      writeReferenceFile(this.folder, this.judge, chunk, captions, judgement);
    }
  }
}
