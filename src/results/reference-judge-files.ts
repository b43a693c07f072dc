import { existsSync, mkdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { Pair } from "../captions/matching.ts";
import type { CandidateJudgement, Item, Judgement, Matching } from "../judge/judgement.ts";
import { parseJson, readSmallText, validate, writeJson, writeText } from "../platform/files.ts";
import { countsOf, f1 } from "../score/chunk.ts";

const labels = z.array(z.unknown()).nullish();
const matches = z.object({ tp: labels, fp: labels, fn: labels });
const candidate = z.object({
  composite: z.number().min(0).max(1),
  entity_matches: matches,
  event_matches: matches,
  rationale: z.unknown().optional(),
});
const judgeFile = z.object({ ref_vs_gt: candidate, hyp_vs_gt: candidate, _captions_hash: z.string().optional() });

export function referenceFileName(chunkId: number): string {
  return `chunk_${String(chunkId).padStart(3, "0")}.json`;
}

function toItem(label: unknown): Item {
  return { label: typeof label === "string" ? label : JSON.stringify(label) };
}

function toMatching({ tp, fp, fn }: z.infer<typeof matches>): Matching {
  const matched = tp?.map(toItem) ?? [];
  return {
    truth: fn?.length ? [...matched, ...fn.map(toItem)] : matched,
    candidate: fp?.length ? [...matched, ...fp.map(toItem)] : matched,
    pairs: matched.map((_, index): Pair => [index, index]),
  };
}

function toCandidate({
  composite,
  entity_matches,
  event_matches,
  rationale,
}: z.infer<typeof candidate>): CandidateJudgement {
  const reason = typeof rationale === "string" ? rationale : "";
  return { composite, entities: toMatching(entity_matches), events: toMatching(event_matches), reason };
}

/** `captionsHash` is set only in files that we wrote. Throws on a file that is not a valid judgement. */
export function readReferenceFile(path: string): { judgement: Judgement; captionsHash: string | undefined } {
  const file = validate(judgeFile, parseJson(readSmallText(path), path), path);
  return {
    judgement: { ref: toCandidate(file.ref_vs_gt), hyp: toCandidate(file.hyp_vs_gt) },
    captionsHash: file._captions_hash,
  };
}

function toLists({ truth, candidate, pairs }: Matching): Record<"tp" | "fp" | "fn", string[]> {
  const [matchedTruth, matchedCandidate] = [new Set(pairs.map(([a]) => a)), new Set(pairs.map(([, b]) => b))];
  const pick = (items: Item[], keep: (index: number) => boolean): string[] =>
    items.filter((_, index) => keep(index)).map(({ label }) => label);
  return {
    tp: pick(truth, (index) => matchedTruth.has(index)),
    fp: pick(candidate, (index) => !matchedCandidate.has(index)),
    fn: pick(truth, (index) => !matchedTruth.has(index)),
  };
}

function fromCandidate({ composite, entities, events, reason }: CandidateJudgement): object {
  const { tp, fp, fn } = countsOf(entities);
  return {
    entities_recall: tp + fn === 0 ? 1 : tp / (tp + fn),
    entities_precision_no_hallucination: tp + fp === 0 ? 1 : tp / (tp + fp),
    events_actions: f1(countsOf(events)),
    composite,
    entity_matches: toLists(entities),
    event_matches: toLists(events),
    rationale: reason,
  };
}

/** A file that the reference made was paid for, so it moves aside rather than being overwritten. */
export function setAside(folder: string, chunkId: number): void {
  const path = join(folder, referenceFileName(chunkId));
  if (!existsSync(path)) return;
  mkdirSync(join(folder, "replaced"), { recursive: true });
  renameSync(path, join(folder, "replaced", `${Date.now()}_${basename(path)}`));
}

/** Lets the reference's scripts score our runs. */
export function writeReferenceFile(
  folder: string,
  judge: string,
  chunkId: number,
  captionsHash: string,
  { ref, hyp }: Judgement,
): void {
  const file = {
    chunk_id: chunkId,
    ref_vs_gt: fromCandidate(ref),
    hyp_vs_gt: fromCandidate(hyp),
    winner: ["ref", "tie", "hyp"][Math.sign(hyp.composite - ref.composite) + 1],
    _judge_id: judge,
    _chunk_id: chunkId,
    _captions_hash: captionsHash,
  };
  writeJson(join(folder, referenceFileName(chunkId)), file, { fsync: false });
}

export function writeRawReply(folder: string, chunkId: number, reply: string): void {
  writeText(join(folder, referenceFileName(chunkId).replace(".json", ".RAW.txt")), reply);
}
