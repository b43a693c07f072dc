import type { Pair } from "../captions/matching.ts";
import type { Span } from "../captions/types.ts";
import type { ModelUsage } from "../models/types.ts";

/** An entity or event as the judge saw it. */
export interface Item {
  /** What a reviewer reads: "worker (orange vest)", "E1 fall the rack", or a quote from prose. */
  label: string;
  /** The id of a structured caption's entity, so that interactions can be compared through the pairs. */
  entityId?: string;
  time?: Span;
}

/** Pairs index `truth` and `candidate`, one to one, so the counts add up by construction. */
export interface Matching {
  truth: Item[];
  candidate: Item[];
  pairs: Pair[];
}

export interface CandidateJudgement {
  /** 0 to 1. */
  composite: number;
  entities: Matching;
  events: Matching;
  reason: string;
  /** How many things it says against GT. Only the offline judge counts them. */
  contradictions?: number | undefined;
}

/** A sentence of prose that tells an incident. */
export interface QuotedIncident {
  kind: string;
  quote: string;
}

export interface Judgement {
  ref: CandidateJudgement;
  hyp: CandidateJudgement;
  /** What a model judge saw in the prose of any of the three captions. */
  incidents?: QuotedIncident[] | undefined;
  /** One arm is a record and the other prose, and both were judged only on what the two forms share. */
  acrossForms?: boolean | undefined;
}

export interface JudgeTask {
  chunkId: number;
  window: Span | null;
  gt: string;
  ref: string;
  hyp: string;
  /** What the scene's camera watches and which events matter. May be empty. */
  context: string;
  /** Kinds of incident that the user lists, besides those of the caption prompt. */
  incidentKinds?: string[];
  /** The arms were asked for different forms, a record and prose. */
  acrossForms?: boolean;
  /** From 1. */
  repeat: number;
}

export type JudgeOutcome = { judgement: Judgement } | { failure: string; rawReply?: string };

export interface Judge {
  /** The model id, or `offline`. */
  name: string;
  /** Changes whenever the same task could get another answer, as with another server or rubric. */
  version: string;
  /** How many tasks it works on at once, where the user can choose that. */
  workers?: number | undefined;
  /** It computes on the background thread. */
  isInBackground?: boolean;
  /** Safe to call for any number of tasks at once. Rejects only when the whole job must stop. */
  judge(task: JudgeTask, signal: AbortSignal): Promise<JudgeOutcome>;
  usage(): ModelUsage | null;
}
