import { splitSentences } from "../../language/sentences.ts";
import { moveToVideoTime } from "../times.ts";
import type { Span } from "../types.ts";
import { splitAtStamps, type TimedText, takeTime } from "./stamps.ts";

/** A yes or a no that a reply gives as such. `name` is its field or question, and empty for a bare one. */
export interface StatedAnswer {
  name: string;
  yes: boolean;
}

/** What a reply in free words says, whatever it was wrapped in. Times are video times. */
export interface Content {
  /** In written order. A field that is denied, such as "Fire: No", makes none. */
  sentences: TimedText[];
  answers: StatedAnswer[];
}

const EMPHASIS = /\*{2,3}|`/g;
const LINE_STYLING = /^[ \t]{0,20}(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6}) +|\| ?)*| ?\|[ \t]{0,20}$/gm;
const BOXED = /\$?\\boxed\{(?:\\text\{)?([^{}]{1,200})\}{1,2}\$?/g;
/** A table's heading row and its rule, or the number of a subtitle cue. */
const LAYOUT = /^\|[^\n]{0,400}\n\|[-:| ]{3,400}$|^\d{1,5}\n(?=[^\n]{0,20}-->)/gm;
/** These name the part of a reply, and nothing in the video. */
const PART =
  "(?:final |short )?(?:answer|response|result|output|verdict|caption|description|summary|why|reason(?:ing)?|explanation|details?|text|events?(?: \\d+)?|observations?)";
const PART_LABEL = new RegExp(`^${PART} ?: *`, "i");
const IS_PART = new RegExp(`^${PART}$`, "i");
const INTRODUCTION = /^here (?:is|are)\b[^.!?]{0,120}:$/i;

const ANSWER = String.raw`["']?(?:(yes|true)|no|false)["']?(?:[.,;:!]+|$| ?[(|]| [-–—]|—| (?=because|since|as ))\s*`;
const BARE_ANSWER = new RegExp(
  `^(?:(?:(?:so|therefore|thus),? )?(?:the|my) (?:final )?answer is:? )?${ANSWER}|^(yes) `,
  "i",
);
const NAMED_ANSWER = new RegExp(String.raw`^([^:=.,;]{1,200}?) ?(?:[:=]|\?:?| [-–—]) ?${ANSWER}`, "i");
/** "(A) Yes", or "From the frames, no." The question's own "yes or no" and "aisle no. 5" are none. */
const ANSWER_IN_PASSING = /(?<!\bor |\/)\b(?:(yes)|no)(?=[,.!;:](?! ?\d)|$)(?!\W+(?:or|no)\b)/im;
/** A longer reply is a description, in which someone may well nod yes. */
const LONGEST_ANSWER = 400;
const EMPTY_FIELD = /^(?:[\w -]{1,60}: ?)?(?:none|n\/a|null|not (?:detected|seen|present|observed))\W*$/i;
/** A time further outside its chunk is of another clock, such as the time of day. */
const SLACK_SECONDS = 5;

/** Takes the answers off the front of a sentence, and gives what is left to read. */
function takeAnswers(sentence: string, answers: StatedAnswer[]): string[] {
  const affirmed: string[] = [];
  let rest = sentence;
  for (;;) {
    const bare = BARE_ANSWER.exec(rest);
    const named = bare ? null : NAMED_ANSWER.exec(rest);
    const [taken] = bare ?? named ?? [];
    if (!taken) return [...affirmed, rest];
    const name = (named?.[1] ?? "").replaceAll("_", " ").toLowerCase();
    const answer = { name: IS_PART.test(name) ? "" : name, yes: Boolean(bare ? (bare[1] ?? bare[2]) : named?.[2]) };
    answers.push(answer);
    if (answer.yes && answer.name) affirmed.push(`${answer.name}: yes`);
    rest = rest.slice(taken.length);
  }
}

/** Reads the text that `unwrap` gives. */
export function readContent(text: string, window: Span | null = null): Content {
  const content: Content = { sentences: [], answers: [] };
  // A question and its answer stay one sentence.
  const plain = text
    .replace(LAYOUT, "")
    .replace(BOXED, "$1")
    .replace(EMPHASIS, "")
    .replace(LINE_STYLING, "")
    .replace(/[?:]\s{1,8}(?=(?:yes|no|true|false)(?:[.,!]|$))/gim, ": ");
  for (const piece of splitAtStamps(plain)) {
    for (const written of splitSentences(piece.text)) {
      const { text: sentence, time } = takeTime(written.replace(PART_LABEL, ""));
      for (const left of takeAnswers(sentence, content.answers)) {
        const said = left.replace(PART_LABEL, "");
        if (!/[\p{L}\d]/u.test(said) || EMPTY_FIELD.test(said) || INTRODUCTION.test(said)) continue;
        content.sentences.push({ text: said, time: time ?? piece.time });
      }
    }
  }
  const inPassing =
    content.answers.length === 0 && plain.length <= LONGEST_ANSWER ? ANSWER_IN_PASSING.exec(plain) : null;
  if (inPassing) content.answers.push({ name: "", yes: Boolean(inPassing[1]) });
  if (!window) return content;
  moveToVideoTime(content.sentences, window);
  for (const sentence of content.sentences) {
    const { start = 0, end = Infinity } = sentence.time ?? {};
    if (end < window.start - SLACK_SECONDS || start > window.end + SLACK_SECONDS) sentence.time = null;
  }
  return content;
}
