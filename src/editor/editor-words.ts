// The engine words every step for the CLI, since what it stores and shares is read there. The editor rewords them here.
import type { CommandName } from "../spec/commands.ts";
import { flagOf } from "../spec/naming.ts";
import { OPTION_IDS, OPTIONS, type OptionId } from "../spec/options.ts";
import { hasEditorName, nameInEditor } from "./option-names.ts";

export const COMMAND_TITLES: Partial<Record<CommandName, string>> = {
  run: "Review This Change",
  gt: "Capture Ground Truth",
  capture: "Capture REF and HYP",
  index: "Index a Video",
  judge: "Judge Run",
  table: "Write Score Tables",
  compare: "Compare Caption Files",
  find: "Find Moment",
  "charxiv run": "Check Chart Reading",
  explain: "Find the Cause",
  tune: "Tune Settings",
  doctor: "Check Set-up",
  init: "Create caption-review.yaml",
};

const KEYS: Record<string, string> = {
  OPENAI_API_KEY: "the OpenAI key",
  ANTHROPIC_API_KEY: "the Anthropic key",
  HF_TOKEN: "the Hugging Face key",
  CAPTION_REVIEW_JUDGE_KEY: "the key of the judge's server",
  CAPTION_REVIEW_GT_KEY: "the key of the ground truth's API",
  CAPTION_REVIEW_REF_KEY: "the key of REF's server",
  CAPTION_REVIEW_HYP_KEY: "the key of HYP's server",
};

const anyOf = (words: Iterable<string>): string => [...words].sort((a, b) => b.length - a.length).join("|");
/** Where options share a flag, the first that the editor has stands for it. */
const ids = OPTION_IDS.toSorted((a, b) => Number(hasEditorName(b)) - Number(hasEditorName(a))).reverse();
const BY_FLAG = new Map(ids.map((id) => [flagOf(id), id]));
const BY_VARIABLE = new Map(
  ids.filter(hasEditorName).flatMap((id) => (OPTIONS[id].variable ? [[OPTIONS[id].variable, id]] : [])),
);

const COMMAND = new RegExp(`"caption-review (${anyOf(Object.keys(COMMAND_TITLES))})"`, "g");
const FLAG = new RegExp(
  `(,? or (?:give (?:a new )?)?)?(?<![^\\s(])(${anyOf(BY_FLAG.keys())})(?![\\w=-])( (?!-|or )\\S*[^\\s.,;)](?=([.,;)]|$)?))?`,
  "g",
);
const VARIABLE = new RegExp(`(?<![\\w$])(${anyOf(BY_VARIABLE.keys())})(?![\\w=])`, "g");
/** A provider's variable is also a setting of RT-VLM, so it is reworded only where it is asked for. */
const KEY = new RegExp(
  `(?<=[Ss]et |key in |key from )(?:${anyOf(Object.keys(KEYS))})\\b|\\b(?:${anyOf(Object.keys(KEYS))})(?= is not set)|CAPTION_REVIEW_(?:JUDGE|GT|REF|HYP)_KEY`,
  "g",
);

function rewordFlag(id: OptionId, or: string, next: string, endsClause: boolean): string {
  const { type } = OPTIONS[id];
  const word = next.trim();
  const isValue =
    word !== "" &&
    type.placeholder !== undefined &&
    (endsClause || !/^[a-z]+$/.test(word) || type.choices?.includes(word));
  // One of several ways, which only the CLI has.
  if (or && !hasEditorName(id)) return isValue ? "" : next;
  // The editor's command asks for the run, or acts on the one shown.
  return or + nameInEditor(id, isValue && id !== "resume" ? word : undefined) + (isValue ? "" : next);
}

function rewordProse(text: string): string {
  return text
    .replace(/caption-review run --resume "[^"]*"/g, nameInEditor("resume"))
    .replace(/run the command again with --desc .*\.$/, 'use "Retry" in its view.')
    .replace(/--api-key or CAPTION_REVIEW_MODEL_KEY/g, "the key that the check asks for")
    .replace(COMMAND, (_, name: CommandName) => `"${COMMAND_TITLES[name]}"`)
    .replace(FLAG, (found, or = "", flag: string, next = "", end?: string) => {
      const id = BY_FLAG.get(flag);
      return id ? rewordFlag(id, or, next, end !== undefined) : found;
    })
    .replace(VARIABLE, (found) => {
      const id = BY_VARIABLE.get(found);
      return id ? nameInEditor(id) : found;
    });
}

/** Code in backticks and a changed setting's values, which stand around an arrow, are quoted and stay as they are. */
export function inEditorWords(text: string): string {
  if (text.includes("→")) return text;
  const parts = text.split(/(`[^`]*`)/).map((part, index) => (index % 2 === 0 ? rewordProse(part) : part));
  const withKeys = parts.join("").replace(KEY, (variable) => KEYS[variable] ?? variable);
  return withKeys === parts.join("")
    ? withKeys
    : `${withKeys.replace("key in the", "value in the")} "Set API Key" stores a key.`;
}

/** These hold names, paths, values and captions. */
const NOT_PROSE = new Set([
  "name",
  "scene",
  "folder",
  "file",
  "path",
  "video",
  "repository",
  "set",
  "ref",
  "hyp",
  "gt",
  "scenes",
]);

/** Rewords every sentence in plain data, such as a plan or a report. */
export function allInEditorWords<Data>(data: Data): Data {
  if (typeof data === "string") return inEditorWords(data) as Data;
  if (Array.isArray(data)) return data.map(allInEditorWords) as Data;
  if (typeof data !== "object" || data === null) return data;
  const entries = Object.entries(data).map(([key, value]) => [
    key,
    NOT_PROSE.has(key) ? value : allInEditorWords(value),
  ]);
  return Object.fromEntries(entries);
}
