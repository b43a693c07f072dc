import { conceptOf, sensesOf } from "./lexicon.ts";
import { lemmaIn, type Word } from "./meaning.ts";
import { splitWords } from "./sentences.ts";
import type { Token } from "./tag-repair.ts";

/** Where an action stands among those of its sentence. */
export interface Turn {
  /** Lower is earlier. */
  rank: number;
  /** A word such as "then" puts it after all that was told before. */
  follows: boolean;
  /** It goes on alongside other actions, so its place in the text says nothing. */
  ongoing: boolean;
}

const FOLLOWS = /^(?:then|next|later|afterwards?|subsequently|finally|eventually|lastly|after|before|followed)$/;
const ALONGSIDE = /^(?:while|as|when|meanwhile|simultaneously|earlier|previously|had|having|who|which|that)$/;
/** WordNet's files of verbs of the body, thought, communication, emotion and perception: one smiles as one walks. */
const ALONGSIDE_FILES = new Set([29, 31, 32, 37, 39]);

/** Whether a sentence moves a story on. */
export function movesOn(sentence: string): boolean {
  return splitWords(sentence).some((form) => form !== "next" && FOLLOWS.test(form));
}

function goesAlongside(verb: Word): boolean {
  const [usual] = sensesOf(lemmaIn(verb), "v");
  return usual !== undefined && ALONGSIDE_FILES.has(conceptOf(usual.concept).category);
}

/** The verbs' positions in the order in which they happen. "A after B" and "Before A, B" both tell B first. */
function inOrderOfTime(tokens: Token[], positions: number[]): { order: number[]; follow: Set<number> } {
  let order = positions;
  const follow = new Set<number>();
  for (const [at, { form }] of tokens.entries()) {
    if (!FOLLOWS.test(form) || (form === "next" && tokens[at + 1]?.form === "to")) continue;
    const comma = tokens.findIndex((token, index) => index > at && token.form === ",");
    const earlier = order.filter((position) => position < at);
    const inside = order.filter((position) => position > at && (comma < 0 || position < comma));
    const rest = order.filter((position) => position > at && !inside.includes(position));
    const opensClause = earlier.length === 0 || /^(?:,|and|but|then)$/.test(tokens[at - 1]?.form ?? "");
    const isFronted = opensClause && rest.length > 0;
    let next = inside[0] ?? rest[0];
    if (form === "after" && inside.length > 0) {
      if (!isFronted) order = [...earlier.slice(0, -1), ...inside, ...earlier.slice(-1), ...rest];
      next = isFronted ? rest[0] : (earlier.at(-1) ?? next);
    } else if (form === "before" && isFronted) {
      order = [...earlier, ...rest, ...inside];
      next = inside[0];
    }
    if (next !== undefined) follow.add(next);
  }
  return { order, follow };
}

/** A turn for each of a sentence's actions, which `verbs` gives by position. */
export function readTurns(tokens: Token[], verbs: Map<number, Word>): Turn[] {
  const positions = [...verbs.keys()];
  const { order, follow } = inOrderOfTime(tokens, positions);
  return [...verbs].map(([at, verb], index) => {
    const leadIn = tokens.slice((positions[index - 1] ?? -1) + 1, at).map(({ form }) => form);
    const isPlaced = follow.has(at) || leadIn.some((form) => FOLLOWS.test(form));
    const isAlongside =
      tokens[at]?.form.endsWith("ing") || goesAlongside(verb) || leadIn.some((form) => ALONGSIDE.test(form));
    return { rank: order.indexOf(at), follows: follow.has(at), ongoing: isAlongside && !isPlaced };
  });
}
