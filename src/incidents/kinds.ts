import { lemmaOf } from "../language/lemmas.ts";
import { implies, lemmaIn, type Word, word } from "../language/meaning.ts";
import { memoize } from "../language/memo.ts";
import { isPhysical, personKind } from "../language/noun-kinds.ts";
import { readPhrases } from "../language/phrases.ts";
import { readingsOf } from "../language/readings.ts";
import { isMark, splitWords } from "../language/sentences.ts";
import { FUNCTION_WORDS, nounWord } from "../language/word-classes.ts";
import { type ScannedWord, scanWords } from "./denial.ts";

/** Words that tell of an incident. They are matched against a sentence's words, in lower case, joined by spaces. */
interface Cue {
  kind: string;
  words: string;
  stance?: ScannedWord["stance"];
  /** `at` is the cue's first word. */
  holds?(forms: string[], at: number, sentence: string): boolean;
}

const PERSON_PRONOUNS = /^(?:he|she|they|him|her|them|who|each)$/;
const OBJECT_REACH = 5;
const ENDS_OBJECT = /^(?:[,;.]|and|to|towards?|with|near|for|past|from|as|while|on|in)$/;
const GEAR = "hard ?hats?|helmets?|vests?|harness(?:es)?|goggles|ppe|protective (?:equipment|gear)";
const LACK = new RegExp(`\\b(?:without|missing|lack|no (?:\\w+ )?(?:${GEAR})|not (?:wear|hav|us|worn))`);

function isPerson(form: string): boolean {
  if (PERSON_PRONOUNS.test(form)) return true;
  const noun = nounWord(lemmaOf(form, "n"));
  return noun === "n:person" || (!FUNCTION_WORDS.has(form) && personKind(noun) !== "no person");
}

function isThing(form: string): boolean {
  return !FUNCTION_WORDS.has(form) && isPhysical(nounWord(lemmaOf(form, "n")));
}

function isVehicle(form: string): boolean {
  return !FUNCTION_WORDS.has(form) && implies(nounWord(lemmaOf(form, "n")), "n:vehicle") > 0.7;
}

/** In its usual sense: a knife is first of all a tool, and an arrow a sign. */
const isWeapon = memoize((form) => implies(nounWord(lemmaOf(form, "n")), "n:weapon") > 0.85);

/** A glue gun, a toy sword and a gun cabinet are none. */
function namesWeapon(forms: string[], at: number): boolean {
  const [before = "", form = "", next = ""] = [forms[at - 1], forms[at], forms[at + 1]];
  const isNoun = (other: string): boolean =>
    !isMark(other) && readingsOf(other)[0]?.word.charAt(0) === "n" && isThing(other);
  if (!isWeapon(form) || (next && isNoun(next))) return false;
  return !before || !isNoun(before) || isPerson(before) || isWeapon(`${before}_${lemmaOf(form, "n")}`);
}

/** Boxes, snow and light fall too. Where the grammar names no actor, any person before the word will do. */
function befallsPerson(forms: string[], at: number, sentence: string): boolean {
  const [before, form = "", next = ""] = [forms.slice(0, at), forms[at], forms[at + 1]];
  // "A fallen tree", and not "the fallen worker".
  if (/(?:en|ing|ed)$/.test(form) && /^(?:an?|the|of|)$/.test(before.at(-1) ?? "") && next)
    return isPerson(next) || !isThing(next);
  const actors = readPhrases(sentence).actions.flatMap(({ verb, actor }) =>
    lemmaIn(verb).split("_")[0] === lemmaOf(form, "v") && actor && isPhysical(actor.head) ? lemmaIn(actor.head) : [],
  );
  if (actors.length > 0) return actors.some(isPerson);
  return before.some(isPerson) || !before.some((word) => word === "it" || word === "which" || isThing(word));
}

function isBetweenPeople(forms: string[], at: number): boolean {
  const ahead = forms.slice(at + 1, at + OBJECT_REACH);
  const end = ahead.findIndex((form) => ENDS_OBJECT.test(form));
  return forms.slice(0, at).some(isPerson) && ahead.slice(0, end < 0 ? undefined : end).some(isPerson);
}

/** "No worker in a helmet falls" denies the helmet too, and tells of nobody who lacks one. */
function isLacked(forms: string[]): boolean {
  const text = forms.join(" ");
  return LACK.test(text) && !/^no(?:body| one)/.test(text);
}

function isByVehicle(forms: string[], at: number): boolean {
  return forms.slice(0, at).some(isVehicle) || (forms[at + 1] === "by" && forms.slice(at).some(isVehicle));
}

/** After "fire", "fall" or "smoke", these name equipment or a warning. */
const NO_EQUIPMENT =
  "(?! (?:extinguish|exit|escape|door|alarm|detector|hydrant|hose|truck|engine|station|department|fighter|brigade|lane|safety|drill|place|pit|blanket|sprinkler|suppress|protection|prevention|arrest|hazard|risk|test|barrier|helmet|stack))";

/** The kinds that the caption prompt lists under CRITICAL_EVENTS, and weapons, which it files under `other`. */
const CUES: Cue[] = [
  {
    kind: "fall",
    words: `(?:fall(?:s|en|ing)?|fell)${NO_EQUIPMENT}(?! (?:asleep|silent|quiet|behind|in love|into (?:line|step|place)|foliage|leaves|season|colou?rs|day))|(?:tumbl|toppl|collaps)(?:es?|ed|ing)|(?:trip|slip)(?:s|ped|ping)(?= (?:over|on (?:the|a) (?:\\w+ )?(?:floor|ground|ice|step|stair|ladder|cable|puddle|spill|surface)|off (?:the|a)|and|[,.])|$)`,
    holds: befallsPerson,
  },
  {
    kind: "fall",
    words:
      "(?:takes|took|suffers|after) (?:a|the|his|her) (?:\\w+ )?(?:fall|tumble)|knocked (?:down|to the (?:ground|floor))",
  },
  {
    kind: "collision",
    words: `collid(?:es?|ed|ing)|collisions?(?! (?:avoidance|warning))|(?<!waves? (?:are )?)crash(?:es|ed|ing)?${NO_EQUIPMENT}(?! waves)|rear end(?:s|ed)`,
  },
  {
    kind: "collision",
    words:
      "hit(?:s|ting)?(?! the brakes?)|strik(?:es?|ing)|struck|ram(?:s|med|ming)?|(?:bump|run|ran|slam|smash|plough|plow)\\w* (?:into|over)|knock\\w* (?:over|into)",
    holds: isByVehicle,
  },
  {
    kind: "fight",
    words:
      "(?<!fire )(?:fight(?:s|ing)?|fought)(?! (?:back tears|the (?:fire|flames)))|brawl\\w*|scuffl\\w*|altercations?|assault(?:s|ed|ing)?(?! rifle)|(?:throw|threw|exchang|trad)\\w* (?:a )?(?:punch|blow)\\w*",
  },
  {
    kind: "fight",
    words:
      "(?:punch|kick|attack)(?:e?s|ed|ing)?|(?:slap|stab|hit)(?:s|[pbt]ed|[pbt]ing)?|(?:shov|strik|strangl)(?:es?|ed|ing)|struck|beat(?:s|en|ing)",
    holds: isBetweenPeople,
  },
  {
    kind: "theft",
    words:
      "(?:steal(?:s|ing)?|stole)(?! (?:a )?(?:glance|look|kiss))|stolen|thefts?|thie(?:f|ves)|shoplift\\w*|rob(?:s|bed|bing|bery|bers?)|snatch(?:es|ed|ing)|pickpocket\\w*|burglar\\w*|loot(?:s|ed|ing)",
  },
  {
    kind: "fire_or_smoke",
    words: `(?<!(?:opens?|opened|they|to|gun) )fire${NO_EQUIPMENT}|(?<!(?:they|to|cigarette) )smoke${NO_EQUIPMENT}|flames?|a?blaze|burn(?:s|ing)|smou?lder\\w*|ignit(?:es|ed|ing)|explo(?:des?|ded|ding|sions?)`,
  },
  {
    kind: "medical_event",
    words:
      "unconscious|unresponsive|faint(?:s|ed|ing)|pass(?:es|ed) out(?! \\w)|seizures?|convuls\\w*|bleed(?:s|ing)|bloodied|(?:in|with|of) blood|choking|cpr|heart attack|medical (?:emergency|event)|injured|clutch\\w* (?:at )?(?:his|her|their) chest|l(?:ies|ying|ay) motionless",
  },
  {
    kind: "unauthorized_access",
    words:
      "unauthori[sz]ed|trespass\\w*|intru(?:ders?|sion)|(?:breaks?|broke|breaking) in(?:to)?(?! (?:a )?(?:run|smile|song|laughter|tears|pieces))|(?:climb|jump|scal)\\w* (?:over )?(?:the|a) (?:\\w+ )?(?:fence|gate|turnstile)|(?:forc|pr[iy])\\w* (?:open|(?:the|a) \\w+ open)|enter\\w* (?:the|a) restricted",
  },
  { kind: "weapon", words: "brandish\\w*|armed|(?:gun|knife)point|gunm[ae]n|gunfire|gunshots?" },
  { kind: "crowd_surge", words: "stamped(?:es?|ed|ing)|crowds? (?:\\w+ly )?(?:surg|rush|crush|push)\\w*" },
  {
    kind: "unattended_object",
    words:
      "unattended|abandon(?:s|ed) (?:(?:a|the|his|her) )?(?:\\w+ )?(?:bag|backpack|suitcase|luggage|package|parcel)s?",
  },
  {
    kind: "emergency_response",
    words:
      "paramedics?|fire ?fighters?|ambulances?|fire (?:truck|engine)s?|(?:first|emergency) responders?|first aid(?! (?:kit|box|station|sign))|evacuat(?:es?|ed|ing)|arrests|arrested|handcuff(?:ed|ing)",
  },
  {
    kind: "rule_violation",
    words: "violat(?:es?|ed|ing|ions?)|(?:runs?|ran|running) (?:a|the) (?:red light|stop sign)|jaywalk\\w*|wrong way",
  },
  { kind: "rule_violation", words: GEAR, stance: "absent", holds: isLacked },
];

const PATTERNS = CUES.map((cue) => ({ ...cue, pattern: new RegExp(`(?<![^ ])(?:${cue.words})(?![^ ])`, "g") }));
/** Spares most sentences the scan. Gear is named in many, and counts only where it is lacked. */
const ANY_CUE = new RegExp(`\\b(?:${CUES.flatMap(({ words }) => (words === GEAR ? [] : words)).join("|")})\\b`);

/** Where each match of a cue begins, and what the sentence says of its last word. */
function matchesOf(pattern: RegExp, text: string, words: ScannedWord[]): { at: number; stance: string | undefined }[] {
  return [...text.matchAll(pattern)].map(({ index, 0: cue }) => {
    const at = text.slice(0, index).split(" ").length - 1;
    return { at, stance: words[at + cue.split(" ").length - 1]?.stance };
  });
}

/** Whether a sentence names a kind of incident as not happening: "does not fall", "nearly collide". */
export function deniesKind(sentence: string, kind: string): boolean {
  const forms = splitWords(sentence);
  const words = scanWords(sentence);
  return PATTERNS.filter((cue) => cue.kind === kind && !cue.stance).some(({ pattern, holds }) =>
    matchesOf(pattern, forms.join(" "), words).some(
      ({ at, stance }) => stance !== "affirmed" && (holds?.(forms, at, sentence) ?? true),
    ),
  );
}

/** The built-in kinds of incident that a sentence affirms. */
export function kindsIn(sentence: string): string[] {
  const forms = splitWords(sentence);
  const text = forms.join(" ");
  if (!ANY_CUE.test(text) && !LACK.test(text) && !forms.some(isWeapon)) return [];
  const words = scanWords(sentence);
  const found = PATTERNS.filter(({ pattern, stance = "affirmed", holds }) =>
    matchesOf(pattern, text, words).some(
      (match) => match.stance === stance && (holds?.(forms, match.at, sentence) ?? true),
    ),
  );
  const isArmed = words.some(({ stance }, at) => stance === "affirmed" && namesWeapon(forms, at));
  return [...new Set([...found.map(({ kind }) => kind), ...(isArmed ? ["weapon"] : [])])];
}

/** "The box falls", and not "the worker drops the box and falls". */
export const tellsFallOfThing: (sentence: string) => boolean = memoize((sentence) => {
  const isFall = (verb: Word): boolean => implies(verb, "v:fall") > 0.7;
  const mentionsFall = splitWords(sentence).some((form) => isFall(word("v", lemmaOf(form, "v"))));
  if (!mentionsFall || kindsIn(sentence).includes("fall")) return false;
  return readPhrases(sentence).actions.some(
    ({ verb, actor }) => isFall(verb) && actor && isPhysical(actor.head) && !isPerson(lemmaIn(actor.head)),
  );
}, 20_000);
