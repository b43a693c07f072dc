import { stemOf } from "../language/lemmas.ts";
import { memoize } from "../language/memo.ts";
import { numeralValue } from "../language/word-classes.ts";
import { type Candidate, candidateAt } from "./candidate.ts";
import type { Utterance } from "./dialogue.ts";
import type { Passage, SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";

// Candidates on the dialogue's timeline.

/** So many words in a row are no coincidence. */
const WORDS_OF_A_LINE = 4;
/** "Call the manager" is said in "call the site manager". */
const WORDS_SKIPPED = 1;

const plainStem = memoize((form) => String(numeralValue(form) || stemOf(form)));

function passagesOf(utterances: Utterance[]): Passage[] {
  const passages = [...new Set(utterances.flatMap((utterance) => utterance.passages))];
  const captioned = passages.filter(({ isUncaptioned }) => !isUncaptioned);
  return captioned.length > 0 ? captioned : passages;
}

function candidateOfOne({ startMs, endMs, passages, text }: Omit<Utterance, "wording" | "goesOn">): Candidate {
  const candidate = candidateAt({ startMs, endMs: Math.max(endMs, startMs + 1) }, passages, "said");
  candidate.proof = { kind: "dialogue", text };
  return candidate;
}

export function candidateSaying(utterances: Utterance[]): Candidate {
  const [first] = utterances as [Utterance];
  if (utterances.length === 1) return candidateOfOne(first);
  return candidateOfOne({
    startMs: first.startMs,
    endMs: Math.max(...utterances.map(({ endMs }) => endMs)),
    passages: passagesOf(utterances),
    text: utterances.map(({ text }) => text).join(" "),
  });
}

function wordCount(text: string): number {
  return text.trim().split(" ").length;
}

/**
 * Makes full matches of the places where a query's words are said. Those that are a line of dialogue rank above the
 * `others`, and a passing mention below them.
 */
export function rankSaid(words: string, said: Candidate[], others: Candidate[], isAsked = false): Candidate[] {
  let [lowest, highest] = [1, 1];
  for (const { full, score } of others)
    if (full) [lowest, highest] = [Math.min(lowest, score), Math.max(highest, score)];
  const count = wordCount(words);
  for (const candidate of said) {
    const share = Math.min(1, count / wordCount(candidate.proof?.text ?? ""));
    const leads = isAsked || share > 0.5 || count >= WORDS_OF_A_LINE;
    candidate.score = leads ? highest + share : lowest * share;
    [candidate.full, candidate.isAside] = [true, !isAsked];
  }
  return said;
}

/** Without the compounds that its words make. A number is given in digits. */
function stemsOf({ wording: { terms, denied } }: Utterance, withDenied: boolean): string[] {
  return (withDenied ? [...terms, ...denied] : terms).filter((form) => !/[_-]/.test(form)).map(plainStem);
}

function hasInOrder(stems: string[], wanted: string[]): boolean {
  let ends = [...stems.keys()].filter((at) => stems[at] === wanted[0]);
  for (const stem of wanted.slice(1)) {
    ends = [...stems.keys()].filter(
      (at) => stems[at] === stem && ends.some((end) => at > end && at - end <= WORDS_SKIPPED + 1),
    );
  }
  return ends.length > 0;
}

/**
 * The utterances that have words of an unquoted query: in full where they are said just so or in other forms.
 * `isAsked` says that the query asks for speech, and their order then makes no difference.
 */
export function findSaid(
  { dialogue }: SearchIndex,
  { words, terms, isAsked }: { words: string; terms: Term[]; isAsked: boolean },
  scores: Float32Array,
): { full: Candidate[]; near: Candidate[] } {
  const verbatim = dialogue.find(words);
  const [full, near] = [verbatim.map(candidateSaying), [] as Candidate[]];
  const taken = new Set(verbatim.flat());
  const required = terms.filter((term) => term.required);
  const wanted = required.map(({ form }) => plainStem(form));
  const absentFrom = ({ wording }: Utterance, among = required): Term[] =>
    among.filter(
      ({ proofs }) =>
        !wording.terms.some((form) => proofs.has(form)) && !wording.denied.some((form) => proofs.has(form)),
    );
  const isSaidIn = (utterances: Utterance[]): boolean => {
    const stems = utterances.flatMap((utterance) => stemsOf(utterance, isAsked));
    const hasCount = ({ count }: Term): boolean => count === 0 || stems.includes(String(count));
    return (
      required.every(hasCount) && (isAsked ? wanted.every((stem) => stems.includes(stem)) : hasInOrder(stems, wanted))
    );
  };
  // "A person" is proved by "manager" and not said by it, so most utterances are ruled out by their first stem.
  const opens = (form: string): boolean => plainStem(form) === wanted[0];
  const saying = (at: number, utterance: Utterance, absent: Term[]): Utterance[] | null => {
    if (!isAsked && !utterance.wording.terms.some(opens)) return null;
    if (absent.length === 0) return isSaidIn([utterance]) ? [utterance] : null;
    // A sentence may go on in the next cue.
    const next = scores[at + 1] ? dialogue.utterances[at + 1] : undefined;
    if (!next?.goesOn || taken.has(next) || absentFrom(next, absent).length > 0) return null;
    return !/[.!?]\W*$/.test(utterance.text) && !isSaidIn([next]) && isSaidIn([utterance, next])
      ? [utterance, next]
      : null;
  };
  for (const [at, score] of scores.entries()) {
    const utterance = score > 0 && dialogue.utterances[at];
    if (!utterance || taken.has(utterance)) continue;
    const absent = absentFrom(utterance);
    const said = saying(at, utterance, absent);
    const candidate = candidateSaying(said ?? [utterance]);
    for (const own of said ?? []) taken.add(own);
    (said ? full : near).push(candidate);
    if (!said)
      [candidate.score, candidate.lacks] = [
        score,
        absent.length > 0 ? absent.map(({ form }) => form) : "the exact words",
      ];
  }
  return { full, near };
}
