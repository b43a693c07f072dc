import { formUsage } from "../language/lemmas.ts";
import { hasContent, looksLikeVerb } from "../language/readings.ts";
import type { Description, Plan, Relation } from "./types.ts";

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");
const NTH = `(?:${ORDINALS.join("|")}|[1-9]\\d{0,3}(?:st|nd|rd|th))`;
const ORDINAL = `(${NTH}[ -](?:to[ -]|from[ -])?last|${NTH}|last|final|earliest|latest)`;
const OCCASION = "(?:time|occurrence|instance|moment)";
const ORDINAL_PHRASES = [
  `(?:\\bfor |\\bat )?(?:\\bthe )?(?:very )?\\b${ORDINAL} ${OCCASION}\\b(?: (?:that|when|where|of)\\b)?`,
  // Not in set phrases, where the word counts nothing: "first aid", "second floor".
  `^(?:the )?(?:very )?${ORDINAL} (?!(?:aid|floor|base|responders?|half|lane|row|gear)\\b)`,
  `(?<=^when .{1,80} )${ORDINAL} (?=\\w)`,
].map((pattern) => new RegExp(pattern, "i"));

const REQUEST =
  /^(?:please )?(?:(?:find|show|search for|look for)(?: me)? (?=the |an? |where |when |all |any |every ))?/i;
const FRAMING =
  /^(?:(?:the|an?|all|any|every) )?(?:(?:moment|part|scene|shot|clip|point|time)s? (?:where|when|in which)) /i;
const QUOTE = /["“„「]([^"“”„「」]+)["”“」]|(?<!\S)['‘](\S.{0,200}?)['’](?![\p{L}\p{N}])/gu;
const SPEAKING =
  /\b(?:(?:some(?:one|body) )?(?:says?|said|saying|shouts?|tells?|asks?)|(?:the )?(?:line|words?|phrase))[ :,]*(?=\uE000)/gi;
const RELATION = /\b(?:(?:right|just|shortly|soon) )?(before|prior to|after|during|between)\b/gi;
const NEGATION =
  /\b(?:(?:with|but|and|who|that) )?(?:(?:is|are|does|do|did|was|were|has|have) ?)?(?:\bnot|n['’]t|\bno|\bnever|\bwithout|\bexcept|\bexcluding)\b ([^,;.]*?)(?=$|[,;.]| (?:and|but|while|then|in|on|at|near|by|is|are)\b)/gi;
/** Stands where a quotation was, with its number, so that nothing inside one is read as an operator. */
const QUOTE_MARK = /\uE000(\d+)\uE000/g;

function ordinalValue(written: string): number {
  const text = written.toLowerCase();
  const nth = Number.parseInt(text, 10) || ORDINALS.findIndex((name) => text.startsWith(name)) + 1 || 1;
  return /last|final|latest/.test(text) ? -nth : nth;
}

/** In "a worker without a helmet climbs", the negation ends before the verb. */
function splitAtVerb(phrase: string): [denied: string, rest: string] {
  const words = phrase.split(" ");
  // "A hat barks" cannot be one noun phrase.
  const isVerb = (form: string): boolean =>
    looksLikeVerb(form) || (/^an? /.test(phrase) && /[^s]s$/.test(form) && formUsage(form, "v") > 0);
  const verbAt = words.findIndex((form, index) => hasContent(words[index - 1] ?? "") && isVerb(form));
  return verbAt < 0 ? [phrase, ""] : [words.slice(0, verbAt).join(" "), words.slice(verbAt).join(" ")];
}

function describe(written: string, quotations: string[]): Description {
  const quotes = [...written.matchAll(QUOTE_MARK)].map(([, number]) => quotations[Number(number)] ?? "");
  let text = written.replace(SPEAKING, "").replace(QUOTE_MARK, "").trim();
  let ordinal: number | null = null;
  for (const pattern of ORDINAL_PHRASES) {
    const found = pattern.exec(`${text} `);
    if (!found || (quotes.length === 0 && !hasContent(`${text} `.replace(pattern, " ")))) continue;
    ordinal = ordinalValue(found[1] ?? "");
    text = `${text} `.replace(pattern, " ");
    break;
  }
  const without: string[] = [];
  text = text.replace(NEGATION, (_, phrase: string) => {
    const [denied, rest] = splitAtVerb(phrase.toLowerCase());
    without.push(...denied.split(/ n?or /).filter(hasContent));
    return rest;
  });
  return {
    text: text
      .replace(/^when (?:does|did|do|is|was) /i, "")
      .replace(/ +/g, " ")
      .replace(/^[ ,]+|[ ,]+$/g, ""),
    quotes,
    without,
    ordinal,
  };
}

/** Splits "A after B before C", and "After B, A", into what is sought and its relations. */
function splitRelations(text: string): { sought: string; relations: { relation: Relation; anchors: string[] }[] } {
  const [first = "", ...parts] = text.split(RELATION);
  let sought = first;
  const relations: { relation: Relation; anchors: string[] }[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const relation = parts[index]?.toLowerCase().replace("prior to", "before") as Relation;
    let anchor = parts[index + 1] ?? "";
    if (!hasContent(sought) && anchor.includes(",")) {
      sought = anchor.slice(anchor.indexOf(",") + 1);
      anchor = anchor.slice(0, anchor.indexOf(","));
    }
    const anchors = relation === "between" ? (/^(.*?) and (.*)$/i.exec(anchor)?.slice(1) ?? [""]) : [anchor];
    if (anchors.every(hasContent)) relations.push({ relation, anchors });
    else sought += ` ${anchor}`;
  }
  return { sought, relations };
}

/** Reads the operators of an English query: quotations, negation, time relations and ordinals. */
export function planQuery(query: string): Plan {
  const quotations: string[] = [];
  const text = query
    .replace(/[\s\uE000]+/g, " ")
    .replace(QUOTE, (_, double, single) => `\uE000${quotations.push(double ?? single) - 1}\uE000`)
    .trim()
    .replace(REQUEST, "")
    .replace(FRAMING, "");
  const { sought, relations } = splitRelations(text);
  return {
    ...describe(sought, quotations),
    relations: relations.map(({ relation, anchors }) => ({
      relation,
      anchors: anchors.map((anchor) => describe(anchor, quotations)),
    })),
  };
}
