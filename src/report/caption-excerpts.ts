// Two captions of one chunk, each cut to a line or two that keep what differs.
import {
  criticalEventLabel,
  entityLabel,
  eventLabel,
  interactionLabel,
  inWords,
  withNames,
} from "../captions/labels.ts";
import type { ArmName, Caption } from "../captions/types.ts";
import { capitalised } from "../score/wording.ts";

const LONGEST_EXCERPT = 200;
const LONGEST_READ = 10_000;
const GAP = "…";

function sentence(text: string): string {
  return capitalised(text.replace(/\s+/g, " ").trim()).replace(/(?<![.!?])$/, ".");
}

function happenings({ criticalEvents, events, interactions, entities }: Caption): string[] {
  const bare = entities.map((entity) => ({ ...entity, attributes: [] }));
  const actions = [
    ...criticalEvents.map(criticalEventLabel),
    ...events.map((event) => withNames(eventLabel(event), bare)),
    ...interactions.map((interaction) => withNames(interactionLabel(interaction), bare)),
  ];
  return actions.length > 0 ? actions : ["No events"];
}

/** The entities, with those first that the other caption lacks, and the scene fields that it gives otherwise. */
function background({ entities, scene }: Caption, other: Caption): string[] {
  const cast = entities.map((entity) => entityLabel({ ...entity, id: "" }));
  const otherCast = new Set(other.entities.map((entity) => entityLabel({ ...entity, id: "" })));
  const [shared, own] = [cast.filter((name) => otherCast.has(name)), cast.filter((name) => !otherCast.has(name))];
  return [
    ...(cast.length > 0 ? [`In view: ${[...own, ...shared].join(", ")}`] : []),
    ...Object.entries(scene).flatMap(([field, value]) =>
      other.scene[field] === value ? [] : `${inWords(field)}: ${value}`,
    ),
  ];
}

function sentencesOf(caption: Caption, other: Caption, topic: string): string[] {
  if (caption.form === "structured")
    return [...new Set([...happenings(caption), ...(topic ? [] : background(caption, other))].map(sentence))];
  const pieces = caption.text.slice(0, LONGEST_READ).split(/(?<=[.!?])\s+|(?<=[。！？])|\n/);
  const lines = pieces.map((piece) => piece.replace(/\s+/g, " ").trim()).filter(Boolean);
  // Lines are joined, so one that ends in a word needs a mark after it.
  return lines.map((line, at) => (at < lines.length - 1 ? line.replace(/[\p{L}\d]$/u, "$&;") : line));
}

function cut(text: string, length: number): string {
  const letters = [...text.slice(0, 2 * length + 2)];
  return letters.length > length ? `${letters.slice(0, length).join("").trimEnd()}${GAP}` : text;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** In written order. Sentences with words of `topic` are kept first, and then those that the other caption lacks. */
function excerpt(own: string[], others: string[], topic: string): string {
  const shared = new Set(others);
  const captions = own.map((text) => new Set(wordsOf(text)));
  // A word that many of the sentences use says little about which one is meant.
  const uses = (word: string): number => captions.filter((words) => words.has(word)).length;
  const rarities = [...new Set(wordsOf(topic))].map((word) => [word, 1 / uses(word) ** 2] as const);
  const relevance = captions.map((words) =>
    rarities.reduce((total, [word, rarity]) => total + (words.has(word) ? rarity : 0), 0),
  );
  const best = relevance.indexOf(Math.max(Number.MIN_VALUE, ...relevance));
  const rank = (at: number): number => (at === best ? 0 : shared.has(own[at] ?? "") ? 2 : 1);
  const kept = new Set<number>();
  let room = LONGEST_EXCERPT;
  for (const at of [...own.keys()].sort((a, b) => rank(a) - rank(b))) {
    const length = (own[at]?.length ?? 0) + 1;
    if (length > room && kept.size > 0) break;
    kept.add(at);
    room -= length;
  }
  if (own.length === 0) return "(empty)";
  return own
    .flatMap((text, at) => (kept.has(at) ? cut(text, LONGEST_EXCERPT) : at === 0 || kept.has(at - 1) ? GAP : []))
    .join(" ");
}

/** `topic` is the event that the reader is to look for, if one is at issue. */
export function excerpts({ ref, hyp }: Record<ArmName, Caption>, topic = ""): Record<ArmName, string> {
  const [before, after] = [sentencesOf(ref, hyp, topic), sentencesOf(hyp, ref, topic)];
  return { ref: excerpt(before, after, topic), hyp: excerpt(after, before, topic) };
}

export function shortLabel(label: string): string {
  return cut(label.replace(/\s+/g, " "), 60);
}
