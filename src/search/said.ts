import { stemOf } from "../language/lemmas.ts";
import { numeralValue } from "../language/word-classes.ts";
import { type Candidate, candidateAt } from "./candidate.ts";
import type { Utterance } from "./dialogue.ts";
import { normalised } from "./quotes.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Term } from "./terms.ts";

// Candidates on the dialogue's timeline.

/** So many words in a row are no coincidence. */
const WORDS_OF_A_LINE = 4;
/** "Call the manager" is said in "call the site manager". */
const WORDS_SKIPPED = 1;

export function candidateSaying(utterances: Utterance[]): Candidate {
  const startMs = utterances[0]?.startMs ?? 0;
  const endMs = Math.max(startMs + 1, ...utterances.map((utterance) => utterance.endMs));
  const passages = [...new Set(utterances.flatMap((utterance) => utterance.passages))];
  const captioned = passages.filter(({ isUncaptioned }) => !isUncaptioned);
  const candidate = candidateAt({ startMs, endMs }, captioned.length > 0 ? captioned : passages, "said");
  candidate.proof = { kind: "dialogue", text: utterances.map(({ text }) => text).join(" ") };
  return candidate;
}

function wordCount(text: string): number {
  return normalised(text).trim().split(" ").length;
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
  const wanted = required.map(({ form }) => stemOf(form));
  const absentFrom = (forms: string[]): Term[] =>
    required.filter(({ proofs }) => !forms.some((form) => proofs.has(form)));
  const isSaidIn = (utterances: Utterance[]): boolean => {
    const forms = utterances.flatMap(({ wording }) =>
      isAsked ? [...wording.terms, ...wording.denied] : wording.terms,
    );
    const hasCount = ({ count }: Term): boolean => count === 0 || forms.some((form) => numeralValue(form) === count);
    if (absentFrom(forms).length > 0 || !required.every(hasCount)) return false;
    const stems = forms.filter((form) => !/[_-]/.test(form)).map(stemOf);
    return isAsked ? wanted.every((stem) => stems.includes(stem)) : hasInOrder(stems, wanted);
  };
  for (const [at, utterance] of dialogue.utterances.entries()) {
    if (!scores[at] || taken.has(utterance)) continue;
    // A sentence may go on in the next cue.
    const next = scores[at + 1] && !/[.!?]\W*$/.test(utterance.text) ? dialogue.utterances[at + 1] : undefined;
    const pair = next?.goesOn && !taken.has(next) && !isSaidIn([next]) ? [utterance, next] : [];
    const said = [[utterance], pair].find((utterances) => utterances.length > 0 && isSaidIn(utterances));
    const candidate = candidateSaying(said ?? [utterance]);
    for (const own of said ?? []) taken.add(own);
    (said ? full : near).push(candidate);
    if (said) continue;
    const absent = absentFrom([...utterance.wording.terms, ...utterance.wording.denied]);
    candidate.score = scores[at] ?? 0;
    candidate.lacks = absent.length > 0 ? absent.map(({ form }) => form) : "the exact words";
  }
  return { full, near };
}
