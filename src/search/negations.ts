import { formUsage } from "../language/lemmas.ts";
import { isClothing } from "../language/noun-kinds.ts";
import { hasContent, looksLikeVerb, readingsOf } from "../language/readings.ts";
import { splitWords } from "../language/sentences.ts";
import { alternativesOf } from "./alternatives.ts";

const THERE_IS = "(?:there(?: is| are| was| were|['’]s) )?";
const CLAUSE = String.raw`([^,;.?!\uE000]*?)(?=$|[,;.?!\uE000]| (?:and|but|while|then|when)\b)`;
const NO_ONE = new RegExp(
  String.raw`(?:\b(?:and|but|while|when|where|with) )?${THERE_IS}\b(no[ -]?one|nobody|nothing|none of)\b(?:['’]s)?${CLAUSE}`,
  "gi",
);
const NO_SUBJECT = new RegExp(
  String.raw`(?:^|\b(?:while|when|where) )${THERE_IS}(?:no|not (?:one|a single)) ${CLAUSE}`,
  "gi",
);
const NEGATION =
  /\b(?:(?:with|but|and|who|that) )?(?:(?:is|are|does|do|did|was|were|has|have|can?|wo|could|will) ?)?(?:\bnot|n['’]t|(?<=can)not|\bno longer|\bno|\bneither|\bnever|\bwithout|\bexcept|\bexcluding)\b (?:any )?([^,;.\uE000]*?)(?=$|[,;.\uE000]| (?:and|but|while|then|in|on|at|near|by|is|are)\b)/gi;
const MERELY_THERE =
  /^(?:else )?(?:is |was )?(?:there|here|around|present|visible|seen|in (?:sight|view|(?:the )?frame))?$/;
const LACKING = /\b(?:without|with no|not wearing|missing) (.+)/;
const SOMEWHERE = /^(?:is |was )?((?:in|on|at|near|by|behind|inside|outside|under|around) .*)/;

/** In "a worker without a helmet climbs", the negation ends before the verb. */
function splitAtVerb(phrase: string): [denied: string, rest: string] {
  const words = phrase.split(" ");
  // "A hat barks" cannot be one noun phrase.
  const isVerb = (form: string): boolean =>
    looksLikeVerb(form) || (/^an? /.test(phrase) && /[^s]s$/.test(form) && formUsage(form, "v") > 0);
  const verbAt = words.findIndex((form, index) => hasContent(words[index - 1] ?? "") && isVerb(form));
  return verbAt < 0 ? [phrase, ""] : [words.slice(0, verbAt).join(" "), words.slice(verbAt).join(" ")];
}

function namesClothes(text: string): boolean {
  return splitWords(text).some((form) => readingsOf(form).some(({ word }) => isClothing(word)));
}

/** What "nobody …" denies, and what is left to be seen: in "nobody in the aisle", the aisle. */
function ofNoOne(subject: string, said: string): [denied: string, rest: string] {
  if (subject === "none of") return [`any ${said.replace(/^the /, "")}`, ""];
  const any = subject === "nothing" ? "anything" : "anyone";
  if (MERELY_THERE.test(said)) return [any, ""];
  const lacked = LACKING.exec(said)?.[1];
  if (lacked) return [`anyone without ${lacked}`, lacked];
  const place = any === "anyone" ? SOMEWHERE.exec(said)?.[1] : undefined;
  return place && !namesClothes(place) ? [any, place] : [`${any} ${said}`, ""];
}

/** Parts a description into what must be seen and what must not. */
export function splitNegations(written: string): { text: string; without: string[] } {
  const without: string[] = [];
  const text = written
    .replace(/\bwith or without [^,;.]*/gi, "")
    .replace(NO_ONE, (_, subject: string, said: string) => {
      const [denied, rest] = ofNoOne(subject.toLowerCase(), said.trim().toLowerCase());
      without.push(...alternativesOf(denied));
      return ` ${rest}`;
    })
    .replace(NO_SUBJECT, (whole, said: string) => {
      const clause = said.toLowerCase();
      if (!/ (?:is|are|was|were|has|have) /.test(clause) && splitAtVerb(clause)[1] === "") return whole;
      without.push(...alternativesOf(clause).map((one) => `any ${one}`));
      return " ";
    })
    .replace(NEGATION, (_, phrase: string) => {
      const [denied, rest] = splitAtVerb(phrase.toLowerCase());
      without.push(...denied.split(/ n?or /).filter(hasContent));
      return rest;
    });
  return { text, without };
}
