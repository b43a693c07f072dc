import { INCIDENT_KINDS, term } from "../captions/items.ts";
import { eventLabel, inWords, withNames } from "../captions/labels.ts";
import type { Pair } from "../captions/matching.ts";
import { readContent } from "../captions/reply/content.ts";
import type { TimedText } from "../captions/reply/stamps.ts";
import type { Caption, CriticalEvent, Span } from "../captions/types.ts";
import type { QuotedIncident } from "../judge/judgement.ts";
import { once } from "../platform/once.ts";
import { beliesItsType, MOST_SENTENCES, unlistedAlarms } from "./in-records.ts";
import { kindsIn } from "./kinds.ts";
import { namesOtherPerson } from "./parties.ts";
import { countTerms, says } from "./phrase.ts";

export { beliesItsType, unlistedAlarms };

/** What to look for in a chunk's captions, besides the built-in kinds. */
export interface Sought {
  window: Span | null;
  /** The user's own kinds, in words. */
  kinds: string[];
  /** Sentences in which a model judge saw an incident. They count in whichever caption holds them. */
  quotes: QuotedIncident[];
}

/** The type of a yes among prose. */
export const ALERT = "alert";

const MOST_SECONDS_APART = 5;
/** A shorter description, such as "Seen by the rack", is true of much else. */
const TERMS_THAT_DESCRIBE = 3;

function wordsOf(text: string): string {
  return ` ${term(text).replaceAll("_", " ")} `;
}

function areNear(a: Span | null, b: Span | null): boolean {
  return !a || !b || Math.max(a.start - b.end, b.start - a.end) <= MOST_SECONDS_APART;
}

function sentencesOf(caption: Caption, window: Span | null): TimedText[] {
  if (caption.form === "prose") return readContent(caption.text, window).sentences.slice(0, MOST_SENTENCES);
  return [
    ...caption.criticalEvents.map(({ description, time }) => ({ text: description, time })),
    ...caption.events.map((event) => ({ text: eventLabel(event), time: event.time })),
  ].map(({ text, time }) => ({ text: withNames(text, caption.entities), time }));
}

function kindsOfSentence(text: string, { kinds, quotes }: Sought): string[] {
  const own = kinds.filter((kind) => says(text, kind));
  // A worker with "no hard hat" is one incident, and not a broken rule as well.
  const covered = own.flatMap(kindsIn);
  const builtIn = kindsIn(text).filter((kind) => !covered.includes(kind));
  const quoted = quotes.flatMap(({ kind, quote }) => (wordsOf(text).includes(wordsOf(quote)) ? kind : []));
  const found = [...own.map((kind) => (!kind.includes(" ") && kindsIn(kind)[0]) || term(kind)), ...builtIn];
  return found.length > 0 ? found : quoted;
}

/** A structured caption's own list. In prose, each kind once, unless it is told at times far apart. */
export function incidentsOf(caption: Caption, sought: Sought): CriticalEvent[] {
  if (caption.form === "structured") return caption.criticalEvents;
  const found: CriticalEvent[] = [];
  const add = (type: string, description: string, time: Span | null): void => {
    if (!found.some((other) => other.type === type && areNear(other.time, time)))
      found.push({ type, description, time, participants: [] });
  };
  const { sentences, answers } = readContent(caption.text, sought.window);
  for (const { text, time } of sentences.slice(0, MOST_SENTENCES))
    for (const type of kindsOfSentence(text, sought)) add(type, text, time);
  // Where a caption answers as well as describes, a lost yes is a lost incident.
  const yes = answers.find((answer) => answer.yes);
  if (yes) add(ALERT, yes.name ? `${yes.name}: yes` : "Yes", null);
  return found;
}

function kindsOf({ type, description }: CriticalEvent): string[] {
  return [type, ...kindsIn(inWords(type)), ...kindsIn(description)];
}

/** The first sentence that tells an incident which has no cue of ours in its name or description. */
function firstTelling(incident: CriticalEvent, sentences: () => TimedText[]): TimedText | undefined {
  const { type, description } = incident;
  if (kindsIn(description).length > 0) return undefined;
  const isOwnKind = !INCIDENT_KINDS.includes(type) && type !== "other" && type !== ALERT;
  const phrases = [
    ...(isOwnKind ? [inWords(type)] : []),
    ...(countTerms(description) >= TERMS_THAT_DESCRIBE ? [description] : []),
  ];
  if (phrases.length === 0) return undefined;
  return sentences().find(
    ({ text, time }) => areNear(incident.time, time) && phrases.some((phrase) => says(text, phrase)),
  );
}

/**
 * Sets an arm's incidents against the true ones, where prose or people's labels take part. Neither lists incidents one
 * by one as the record does, so one mention may catch several. `gt` is null where the truth is people's labels.
 */
export function matchIncidents(
  truth: CriticalEvent[],
  gt: Caption | null,
  arm: Caption,
  sought: Sought,
): { told: CriticalEvent[]; pairs: Pair[] } {
  // Each true incident meets each told one, so what is known of one alone is worked out once.
  const kindsOnce = once(kindsOf);
  const sentencesOnce = once((caption: Caption) => sentencesOf(caption, sought.window));
  const isBeliedInArm = once((incident: CriticalEvent) => arm.form === "structured" && beliesItsType(incident, arm));
  const isBeliedInGt = once((incident: CriticalEvent) => gt !== null && beliesItsType(incident, gt));
  const isOtherPerson = gt && namesOtherPerson(gt, arm);
  const isSame = (a: CriticalEvent, b: CriticalEvent): boolean => {
    if (gt && !areNear(a.time, b.time)) return false;
    if (isOtherPerson?.(a.description, b.description)) return false;
    if (a.type === ALERT || (gt?.form === "prose" && arm.form === "prose")) return a.type === b.type;
    if (isBeliedInArm(b) && !isBeliedInGt(a)) return false;
    const kinds = kindsOnce(a);
    if (kindsOnce(b).some((kind) => kinds.includes(kind))) return true;
    // A label that names no kind, or a mention that names none, goes by its time alone.
    return !gt && (a.type === "incident" || b.type === "other" || b.type === ALERT);
  };
  const told = incidentsOf(arm, sought).filter(
    (incident) =>
      truth.some((known) => isSame(known, incident)) ||
      gt?.form !== "prose" ||
      !firstTelling(incident, () => sentencesOnce(gt)),
  );
  const pairs = truth.flatMap((known, index): Pair[] => {
    const same = told.flatMap((incident, at): Pair[] => (isSame(known, incident) ? [[index, at]] : []));
    if (same.length > 0 || (gt?.form === "prose" && arm.form === "prose")) return same;
    const sentence = firstTelling(gt ? known : { ...known, time: null }, () => sentencesOnce(arm));
    if (!sentence) return [];
    const listed = told.findIndex(({ description }) => description === sentence.text);
    return [
      [index, listed >= 0 ? listed : told.push({ ...known, description: sentence.text, time: sentence.time }) - 1],
    ];
  });
  return { told, pairs };
}
