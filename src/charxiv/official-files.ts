import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { UserError } from "../platform/errors.ts";
import { readJson, writeJson } from "../platform/files.ts";
import { nameOption } from "../spec/naming.ts";
import { officialStats } from "./stats.ts";
import { type AnswerSheet, type ChartQuestion, type Grade, type Split, SUBSETS, type Subset } from "./types.ts";

type Kind = "gen" | "scores" | "stats";

const genFile = z.record(z.string(), z.object({ response: z.string().nullable() }));
const scoresFile = z.record(
  z.string(),
  z.object({
    extracted_answer: z.unknown().optional(),
    extract_answer: z.unknown().optional(),
    score: z.union([z.number(), z.string(), z.boolean(), z.null()], "a scores file gives each question a score"),
    ungraded: z.boolean().optional(),
  }),
);

export function officialFile(folder: string, kind: Kind, model: string, subset: Subset, split: Split): string {
  return join(folder, `${kind}-${model.replace(/[^\p{L}\p{N}._-]/gu, "_").slice(0, 60)}-${subset}_${split}.json`);
}

function modelNamedBy(path: string): string {
  return basename(path).replace(/^(gen|scores)-|-(descriptive|reasoning)_(val|test)|\.json$/g, "");
}

function checkKeys(path: string, keys: string[], questions: ChartQuestion[]): void {
  if (keys.length === 0) throw new UserError(`${path} holds no answers.`, "Name another file.");
  const known = new Set(questions.map((question) => question.key));
  const unknown = keys.find((key) => !known.has(key));
  if (unknown === undefined) return;
  const cause = `${path} holds question ${unknown.slice(0, 40)}, which the data does not have.`;
  throw new UserError(cause, `Set ${nameOption("data")} to the charts that these answers are for.`);
}

export function readGenFile(path: string, questions: ChartQuestion[]): AnswerSheet {
  const entries = Object.entries(readJson(path, genFile));
  const responses = new Map(entries.map(([key, { response }]) => [key, response ?? ""]));
  checkKeys(path, [...responses.keys()], questions);
  return { model: modelNamedBy(path), responses, grades: new Map() };
}

function toGrade(entry: z.infer<typeof scoresFile>[string]): Grade {
  const answer = entry.extracted_answer ?? entry.extract_answer ?? "";
  const extracted = typeof answer === "string" ? answer : JSON.stringify(answer);
  const score = String(entry.score).trim();
  if (/^(1(\.0+)?|true)$/.test(score)) return { outcome: "right", extracted };
  if (/^(0(\.0+)?|false)$/.test(score)) return { outcome: "wrong", extracted };
  // As in the official scripts, any other score is a failed grading.
  return { outcome: entry.ungraded ? "ungraded" : "failed", extracted };
}

/** Takes the full responses from the `gen` file beside it, if there is one. */
export function readScoresFile(path: string, questions: ChartQuestion[]): AnswerSheet {
  const grades = new Map(Object.entries(readJson(path, scoresFile)).map(([key, entry]) => [key, toGrade(entry)]));
  checkKeys(path, [...grades.keys()], questions);
  const gen = join(dirname(path), basename(path).replace(/^scores-/, "gen-"));
  const hasGen = basename(path).startsWith("scores-") && existsSync(gen);
  return { model: modelNamedBy(path), responses: hasGen ? readGenFile(gen, questions).responses : new Map(), grades };
}

function genEntry({ key, chart, qid, prompt, text }: ChartQuestion, response: string): object {
  const about =
    qid === null
      ? { inst_category: chart.reasoning.type, raw_question: text }
      : { subq_idx: Number(key.split("_")[1]), qid };
  return { figure_id: chart.id, ...about, question: prompt, response };
}

function scoresEntry({ key, chart, qid }: ChartQuestion, { outcome, extracted }: Grade): object {
  return {
    ...(qid === null ? { figure_id: chart.id } : { resp_id: key }),
    extracted_answer: extracted,
    score: { right: 1, wrong: 0, ungraded: -1, failed: -1 }[outcome],
    ...(outcome === "ungraded" ? { ungraded: true } : {}),
  };
}

/** Writes `gen` files and, for a graded sheet, `scores` and `stats`. */
export function writeOfficialFiles(folder: string, split: Split, questions: ChartQuestion[], sheet: AnswerSheet): void {
  for (const subset of SUBSETS) {
    const asked = questions.filter((question) => question.subset === subset);
    const write = (kind: Kind, value: unknown): void =>
      writeJson(officialFile(folder, kind, sheet.model, subset, split), value);
    const entries = <T>(values: Map<string, T>, entry: (question: ChartQuestion, value: T) => object): object =>
      Object.fromEntries(
        asked.flatMap((question) => {
          const value = values.get(question.key);
          return value === undefined ? [] : [[question.key, entry(question, value)]];
        }),
      );
    if (asked.some(({ key }) => sheet.responses.has(key))) write("gen", entries(sheet.responses, genEntry));
    if (!asked.some(({ key }) => sheet.grades.has(key))) continue;
    write("scores", entries(sheet.grades, scoresEntry));
    write("stats", officialStats(subset, asked, sheet.grades));
  }
}
