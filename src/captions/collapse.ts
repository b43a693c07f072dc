import { entityLabel, eventLabel } from "./labels.ts";
import type { Caption, Collapse } from "./types.ts";

const ERROR_TEXT =
  /^(?:\w*error:|error [-\d]|\[error\]|\{\s*"error"|internal server error|no response generated\b|generation failed\b)/i;
/** One that goes on with "but" or "however" still describes the video. */
const REFUSAL =
  /^(?:(?:I['’]m |I am )?sorry[,.]? (?:but )?|unfortunately, )?I(?: can(?:not|['’]t)|(?:['’]m| am) (?:unable|not able) to) (?:help|assist|provide|process|view|analy[sz]e|describe|comply)(?!.*\b(?:but|however)\b).{0,200}$/i;
const STATIC_PLACEHOLDER = /^\W*no (?:\w+ )?(?:activity|motion)\b[^\n]{0,80}$/i;
const SENTENCE_END = /[.!?。！？…][\s"'”’)\]*_]*$|[}\]]$|[\ds] ?[>)]$/;
const LOOP_REPEATS = 5;
/** A shelf can hold several boxes that look alike, and a worker can lift several, so items get more room. */
const ITEM_LOOP_REPEATS = 10;
/** A line for each second or frame may say the same, so lines that differ only in a number get far more room. */
const COUNTING_LOOP_REPEATS = 100;

function repeatsOften(texts: string[], limit: number): boolean {
  const counts = new Map<string, number>();
  for (const text of texts) {
    const count = (counts.get(text) ?? 0) + 1;
    if (count >= limit) return true;
    counts.set(text, count);
  }
  return false;
}

/** A loop that runs into the token limit leaves a periodic tail, with or without punctuation. */
function endsInLoop(text: string): boolean {
  const probe = 60;
  if (text.length < probe * LOOP_REPEATS) return false;
  const period = text.length - probe - text.lastIndexOf(text.slice(-probe), text.length - probe - 1);
  const span = Math.max(period * (LOOP_REPEATS - 1), probe * 2);
  return span + period <= text.length && text.slice(-span) === text.slice(-span - period, -period);
}

function isLooping({ form, text, entities, events, criticalEvents }: Caption): boolean {
  if (form === "prose") {
    const sentences = text.split(/[.!?。\n]+/).map((sentence) => sentence.trim());
    const spoken = sentences.filter((sentence) => sentence.includes(" "));
    const uncounted = spoken.map((sentence) => sentence.replace(/\d+/g, ""));
    return repeatsOften(spoken, LOOP_REPEATS) || repeatsOften(uncounted, COUNTING_LOOP_REPEATS) || endsInLoop(text);
  }
  const loops = <T>(items: T[], limit: number, key: (item: T) => string): boolean =>
    items.length >= limit && repeatsOften(items.map(key), limit);
  return (
    loops(entities, ITEM_LOOP_REPEATS, (entity) => entityLabel({ ...entity, id: "" })) ||
    loops(events, ITEM_LOOP_REPEATS, eventLabel) ||
    (loops(events, LOOP_REPEATS, ({ verb }) => verb) &&
      loops(events, LOOP_REPEATS, (event) => JSON.stringify(event))) ||
    loops(criticalEvents, LOOP_REPEATS, ({ type, description }) => type + description) ||
    (!text.endsWith("none") && endsInLoop(text))
  );
}

function isCutOff({ form, text, json, sections, unreadable }: Caption, truth: Caption | undefined): boolean {
  if (json) return json === "broken";
  if (sections.includes("uncertain")) return false;
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const endsCleanly = SENTENCE_END.test(lastLine.slice(-20));
  if (form === "prose" && !(truth?.form === "structured" && text.startsWith("#") && !endsCleanly)) {
    // Short answers, lists and text that never uses full stops end without one by choice.
    return !endsCleanly && text.length > 200 && /[.!?] /.test(text) && !/^\s*(?:[-*•#|]|\d+\.)/.test(lastLine);
  }
  if (truth?.sections.includes("critical_events") && !sections.includes("critical_events")) return true;
  if ((endsCleanly && /description/i.test(lastLine)) || /none\W*$/i.test(lastLine.slice(-20))) return false;
  return Boolean(truth?.sections.includes("uncertain")) || unreadable.some(({ line }) => lastLine.endsWith(line));
}

/** How a caption failed as a whole, if it did. `truth` shows which sections the prompt asked for. */
export function findCollapse(caption: Caption, truth?: Caption): Collapse | null {
  if (caption.form === "prose") {
    if (!/[\p{L}\d]/u.test(caption.text)) return "empty";
    if (ERROR_TEXT.test(caption.text) || REFUSAL.test(caption.text)) return "error text";
    if (truth?.form === "structured" && STATIC_PLACEHOLDER.test(caption.text)) return "error text";
  }
  if (isLooping(caption)) return "looping";
  return isCutOff(caption, truth) ? "cut off" : null;
}
