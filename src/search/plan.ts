import { countIn } from "../language/opposites.ts";
import { hasContent } from "../language/readings.ts";
import { alternativesOf } from "./alternatives.ts";
import { splitNegations } from "./negations.ts";
import { QUOTE_MARK, Quotations } from "./query-text.ts";
import { markSpeech, withoutSilences, withoutSpeaking } from "./speech-phrases.ts";
import type { Description, Plan, Relation, TimeRelation } from "./types.ts";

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
  /^(?:please )?(?:(?:find|show|search for|look for)(?: me)? (?=\uE000|the |an? |where |when |all |any |every ))?/i;
const FRAMING =
  /^(?:(?:the|an?|all|any|every) )?(?:(?:moment|part|scene|shot|clip|point|time)s? (?:where|when|in which)) /i;
/** What stands before "after the fall" and asks for nothing but that time. */
const WHATEVER =
  /^(?:(?:show|tell)(?: me)? )?(?:what(?:ever|['’]s| is| was| did)? (?:happen(?:s|ed|ing)?|goes on|went on|going on|comes|came|seen|said|do we see)(?: next| then)?|(?:the )?(?:moments?|seconds|footage|video|clip|scene|shot|part|time)|anything|everything)\W*$/i;
const WHAT_THEY_DO = /^what (?:does|do|did|is|are|was|were) (.+?) (?:do|doing)\b/i;
const WHAT_HAPPENS_WHEN = /^what happen(?:s|ed) (?:when|while|as) /i;
const THEN = /(?<=\w,? )(?:and )?(?:later|afterwards?|after (?:that|which)|followed by),? (?=\w)/gi;
const AMOUNT = String.raw`(?:\d{1,4}|an?|a few|one|two|three|four|five|six|ten|fifteen|twenty|thirty)`;
const CLOSENESS = `(?:(?:within|in) )?(?:the )?${AMOUNT} ?(?:s|secs?|seconds?|mins?|minutes?)|right|just|shortly|soon|immediately|directly`;
const RELATION = new RegExp(
  String.raw`\b(?:(${CLOSENESS}) )?(before|prior to|(?:leading|led|leads) up to|(?<=(?:seconds|minutes?|moments?) )following|after|during|between)\b`,
  "gi",
);
const MARKS = new RegExp(QUOTE_MARK, "g");

/** How far "right after" reaches, and how much "after the fall" shows. */
export const CLOSE_BY_MS = 10_000;

function ordinalValue(written: string): number {
  const text = written.toLowerCase();
  const nth = Number.parseInt(text, 10) || ORDINALS.findIndex((name) => text.startsWith(name)) + 1 || 1;
  return /last|final|latest/.test(text) ? -nth : nth;
}

function reachOf(closeness: string): number {
  const [, amount = "", unit = ""] =
    /(\d+|[a-z]+) ?(s|sec\w*|min\w*)$/.exec(closeness.toLowerCase().replace(/(\d)(?=[a-z])/, "$1 ")) ?? [];
  if (unit === "" || (amount === "few" && unit.startsWith("s"))) return CLOSE_BY_MS;
  const count = amount === "few" ? 3 : Number(amount) || countIn(amount) || 1;
  return count * (unit.startsWith("m") ? 60_000 : 1000);
}

function takeOrdinal(text: string): { text: string; ordinal: number | null } {
  for (const pattern of ORDINAL_PHRASES) {
    const [found, rest] = [pattern.exec(`${text} `), `${text} `.replace(pattern, " ")];
    if (found && hasContent(rest)) return { text: rest, ordinal: ordinalValue(found[1] ?? "") };
  }
  return { text, ordinal: null };
}

function wordingOf(marked: string, quotations: Quotations): Pick<Description, "text" | "quotes"> {
  const quotes = quotations.behind(marked);
  const text = (quotes.length > 0 ? withoutSpeaking(marked) : marked)
    .replace(MARKS, "")
    .replace(/^ *when (?:does|did|do|is|was) /i, "")
    .replace(/ +/g, " ")
    .replace(/^[ ,]+|[ ,]+$/g, "");
  return { text, quotes };
}

function describe(written: string, quotations: Quotations): Description {
  const { text: counted, ordinal } = takeOrdinal(written.trim());
  const unsaid: string[] = [];
  const spoken = withoutSilences(counted.trim(), (mark) => unsaid.push(quotations.restore(mark)));
  const { text, without } = splitNegations(spoken);
  const alternatives = alternativesOf(text).map((one) => wordingOf(one, quotations));
  return {
    ...wordingOf(text, quotations),
    ...(alternatives.length > 1 && { alternatives }),
    without: [...without, ...unsaid],
    ordinal,
  };
}

type WrittenRelation = Omit<TimeRelation, "anchors"> & { anchors: string[] };

/** Splits "A after B before C", and "After B, A", into what is sought and its relations. */
function splitRelations(text: string): { sought: string; relations: WrittenRelation[] } {
  const [first = "", ...parts]: (string | undefined)[] = text.split(RELATION);
  let sought = first;
  const relations: WrittenRelation[] = [];
  for (let index = 0; index < parts.length; index += 3) {
    const [closeness, name = ""] = parts.slice(index);
    const relation = name
      .toLowerCase()
      .replace(/.* to$/, "before")
      .replace("following", "after") as Relation;
    let anchor = parts[index + 2] ?? "";
    if (!hasContent(sought) && anchor.includes(",")) {
      sought = anchor.slice(anchor.indexOf(",") + 1);
      anchor = anchor.slice(0, anchor.indexOf(","));
    }
    const anchors = relation === "between" ? (/^(.*?) and (.*)$/i.exec(anchor)?.slice(1) ?? [""]) : [anchor];
    const isClose = closeness && (relation === "before" || relation === "after");
    if (anchors.every(hasContent))
      relations.push({ relation, anchors, ...(isClose && { withinMs: reachOf(closeness) }) });
    else sought += ` ${anchor}`;
  }
  return { sought: relations.length > 0 ? sought.trim().replace(WHATEVER, "") : sought, relations };
}

/** Reads the operators of an English query. `isSaid` tells whether the dialogue has some words just so. */
export function planQuery(query: string, isSaid: (words: string) => boolean = () => false): Plan {
  const quotations = new Quotations();
  const text = markSpeech(quotations.hide(query), quotations, isSaid)
    .replace(REQUEST, "")
    .replace(FRAMING, "")
    .replace(WHAT_THEY_DO, "$1")
    .replace(WHAT_HAPPENS_WHEN, "during ")
    .replace(THEN, "and then ");
  const { sought, relations } = splitRelations(text);
  return {
    ...describe(sought, quotations),
    relations: relations.map((relation) => ({
      ...relation,
      anchors: relation.anchors.map((anchor) => describe(anchor, quotations)),
    })),
  };
}
