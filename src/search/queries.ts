import { extname } from "node:path";
import * as z from "zod";
import type { ConfiguredQuery } from "../change/config.ts";
import { UserError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { type MsRange, secondsToRange } from "../video/time-base.ts";
import { identifier, milliseconds, readRecords } from "./json-lines.ts";
import type { Hit } from "./types.ts";

/** A query from a file, with its answers if it has any. */
export interface Query {
  id: string;
  /** The scene to search; null for all. */
  video: string | null;
  text: string;
  /** Nothing in the footage answers it. */
  negative: boolean;
  acceptableIds: string[];
  expected: MsRange[];
}

/** Shares of 0 to 1. */
export interface Recall {
  at1: number;
  at3: number;
}

const queryRecord = z.object({
  id: identifier.optional(),
  video: identifier.nullish(),
  text: z.string(),
  negative: z.boolean().nullish(),
  acceptable_ids: z.array(identifier).nullish(),
  expected: z.array(z.object({ start_ms: milliseconds, end_ms: milliseconds })).nullish(),
});

function plainQueries(path: string): z.infer<typeof queryRecord>[] | null {
  const text = extname(path).toLowerCase() === ".txt" ? readText(path).trim() : "";
  return /^$|^[[{]/.test(text) ? null : text.split(/\s*[\r\n]\s*/).map((line) => ({ text: line }));
}

/** JSON Lines, or a `.txt` file with one query a line. Every `video` must be one of `scenes`. */
export function readQueries(path: string, scenes: string[]): Query[] {
  return (plainQueries(path) ?? readRecords(path, queryRecord, "queries")).map((record, at) => {
    const id = record.id ?? String(at + 1);
    if (record.video && !scenes.includes(record.video)) {
      const cause = `Query ${id} of ${path} is for the video ${record.video}, which has no captions here.`;
      throw new UserError(cause, `Use one of ${scenes.slice(0, 10).join(", ")}, or leave "video" out.`);
    }
    return {
      id,
      video: record.video || null,
      text: record.text,
      negative: record.negative ?? false,
      acceptableIds: record.acceptable_ids ?? [],
      expected: record.expected?.map(({ start_ms, end_ms }) => ({ startMs: start_ms, endMs: end_ms })) ?? [],
    };
  });
}

/** The config speaks for every scene, so its queries for scenes that this run lacks are left out. */
export function configuredQueries(configured: ConfiguredQuery[], scenes: string[]): Query[] {
  return configured
    .filter(({ scene }) => scene === undefined || scenes.includes(scene))
    .map(({ text, scene = null, start, end = start }, at) => ({
      id: String(at + 1),
      video: scene,
      text,
      negative: false,
      acceptableIds: [],
      expected: start === undefined || end === undefined ? [] : [secondsToRange({ start, end })],
    }));
}

export function hasAnswers(query: Query): boolean {
  return query.acceptableIds.length > 0 || query.expected.length > 0;
}

/** By at least half of the shorter range. */
export function overlaps(a: MsRange, b: MsRange): boolean {
  const shared = Math.min(a.endMs, b.endMs) - Math.max(a.startMs, b.startMs);
  return shared >= Math.min(a.endMs - a.startMs, b.endMs - b.startMs) / 2;
}

/** By id where the query gives ids, since scenes may overlap. */
export function answers(hit: Hit, { acceptableIds, expected }: Query): boolean {
  if (acceptableIds.length > 0) return hit.segmentIds.some((id) => acceptableIds.includes(id));
  return expected.some((range) => overlaps(hit, range));
}

/** From each query's place of the first right hit, counted from 0; -1 where there is none. */
export function recallOf(ranks: number[]): Recall {
  const share = (k: number): number => ranks.filter((rank) => rank >= 0 && rank < k).length / ranks.length;
  return { at1: share(1), at3: share(3) };
}
