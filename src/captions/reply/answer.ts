import { readContent, type StatedAnswer } from "./content.ts";
import { unwrap, withoutReasoning } from "./unwrap.ts";

export interface Answer {
  /** What RT-VLM does with the reply. */
  raisesAlert: boolean;
  /** What the reply means to say. Null where it holds no answer. */
  says: boolean | null;
  stated: StatedAnswer[];
  /** How many words it has besides its answers. */
  otherWords: number;
}

/**
 * RT-VLM raises an alert when "yes" or "true" is anywhere in the lower-cased reply, even inside "eyes"
 * (`_chunk_result_to_vision_llm` in rtvi_stream_handler.py). By then it has taken the reasoning out.
 */
const ALERT_TRIGGER = /yes|true/i;

const SAYS_YES = /\b(?:yes|true)\b/i;
const SAYS_NO = /\b(?:no|not|none|nobody|nothing|false)\b|n['’]t\b/i;
const CANNOT_TELL = /\b(?:tell|determine|sure|certain|unclear|unable|cannot|can['’]t|sorry|error|response)\b/i;
const LONGEST_READ = 20_000;

function impliedAnswer(text: string): boolean | null {
  if (/yes\W+(?:or\W+)?no\b/i.test(text)) return null;
  if (SAYS_YES.test(text)) return true;
  return SAYS_NO.test(text) && !CANNOT_TELL.test(text) ? false : null;
}

export function readAnswer(raw: string): Answer {
  const text = unwrap(raw).text.slice(0, LONGEST_READ);
  const { answers, sentences } = readContent(text);
  const beside = sentences.filter((sentence) => !sentence.text.endsWith(": yes"));
  return {
    raisesAlert: ALERT_TRIGGER.test(withoutReasoning(raw)),
    says: answers.length > 0 ? answers.some(({ yes }) => yes) : impliedAnswer(text),
    stated: answers,
    otherWords: beside.reduce((words, sentence) => words + sentence.text.split(" ").length, 0),
  };
}
