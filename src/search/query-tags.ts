import { formUsage, lemmaOf } from "../language/lemmas.ts";
import type { Token } from "../language/tag-repair.ts";
import { tagSentence } from "../language/tagger.ts";

function hasVerb(tokens: Token[]): boolean {
  return tokens.some(({ tag, form }) => tag === "VERB" && form.endsWith("s"));
}

/** Whether the "exits" or "leaves" at this place can only be an action. */
function mustBeVerb(tokens: Token[], at: number): boolean {
  const [earlier, later] = [tokens.slice(0, at), tokens.slice(at + 1)];
  const [before, after] = [earlier.at(-1), later[0]];
  if (before?.form === "then") return hasVerb(earlier);
  // "Lifts a pallet and exits", and not "lifts boxes and crates".
  const paired = earlier.at(-2);
  const followsPlural = paired?.tag === "NOUN" && paired.form !== paired.lemma;
  if (before?.tag === "CCONJ" || before?.form === ",") return hasVerb(earlier) && !followsPlural;
  if (before?.tag !== "NOUN") return false;
  const opener = earlier.findLast(({ tag }) => tag !== "NOUN" && tag !== "ADJ");
  const isSubject = !earlier.some(({ tag }) => tag === "VERB");
  const leadsOn = after?.form === "then" || later[1]?.form === "then" || (after?.tag === "CCONJ" && hasVerb(later));
  return (
    (/^an?$/.test(opener?.form ?? "") && !/^(?:few|couple|dozen)$/.test(before.form) && after?.tag !== "NOUN") ||
    (isSubject && leadsOn)
  );
}

/** Tags a query. Queries are terser than captions, and end on verbs that the tagger takes for plurals. */
export function tagQuery(text: string): Token[] {
  const tokens = tagSentence(text);
  for (const [at, token] of tokens.entries()) {
    const { form, tag } = token;
    const mayBeVerb = tag === "NOUN" && /[^s]s$/.test(form) && lemmaOf(form, "v") !== form && formUsage(form, "v") > 0;
    if (mayBeVerb && mustBeVerb(tokens, at)) [token.tag, token.lemma] = ["VERB", lemmaOf(form, "v")];
  }
  return tokens;
}
