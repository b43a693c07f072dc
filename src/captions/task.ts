import { parseCaption } from "./parse.ts";
import { readAnswer } from "./reply/answer.ts";
import type { CaptionChunk } from "./types.ts";

/** `captions` are the six sections or prose, and need a judge. `answers` are a yes or a no, and need none. */
export const TASKS = ["captions", "answers"] as const;
export type Task = (typeof TASKS)[number];

const SAMPLE = 60;
/** With more words than these beside them, yes-or-no fields are part of a description. */
const WORDS_IN_A_REASON = 40;
const DESCRIPTION_FIELD = /(?:description|caption|summary|events)\W{0,3}[:>]/i;
const CHUNKS_THAT_SHOW_A_CONSTANT = 20;
const NEARLY_ALL = 0.9;

/** The replies that say anything, spread over the scene. */
function sample(chunks: CaptionChunk[]): string[] {
  const said = chunks.filter(({ text }) => text);
  return said.filter((_, at) => at % Math.ceil(said.length / SAMPLE) === 0).map(({ text }) => text);
}

function share<T>(items: T[], holds: (item: T) => boolean): number {
  return items.length === 0 ? 0 : items.filter(holds).length / items.length;
}

function isRecord(text: string): boolean {
  return parseCaption(text).form === "structured";
}

export function holdsAnswers(chunks: CaptionChunk[]): boolean {
  return share(sample(chunks), (text) => !isRecord(text) && readAnswer(text).stated.length > 0) > 0.5;
}

/** REF's replies show what the deployment asks for. Without GT's captions, as with labels, answers are all that is scored. */
export function recogniseTask(ref: CaptionChunk[], gt: CaptionChunk[] | null): Task {
  if (!holdsAnswers(ref)) return "captions";
  if (!gt) return "answers";
  const texts = sample(ref);
  const replies = texts.map(readAnswer);
  const inFields = share(replies, ({ stated }) => stated.every(({ name }) => name !== "")) > 0.5;
  const isLong = share(replies, ({ otherWords }) => otherWords > WORDS_IN_A_REASON) > 0.5;
  // Few reasons are worded anew for each chunk, and a description is.
  const describes =
    share(texts, (text) => DESCRIPTION_FIELD.test(text)) > 0.5 && new Set(texts).size * 2 > texts.length;
  // A field that is always true, such as "daytime", asks nothing.
  const isConstant =
    gt.length >= CHUNKS_THAT_SHOW_A_CONSTANT &&
    replies.some(({ otherWords }) => otherWords > 0) &&
    gt.every(({ text }) => readAnswer(text).says === true);
  return describes || (inFields && (isLong || isConstant)) ? "captions" : "answers";
}

/** Whether one arm writes the six sections and the other prose, as two prompts would have them. */
export function differInForm(ref: CaptionChunk[], hyp: CaptionChunk[]): boolean {
  return Math.abs(share(sample(ref), isRecord) - share(sample(hyp), isRecord)) >= NEARLY_ALL;
}
