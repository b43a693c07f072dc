// The chunks that best show what HYP lost. They are chosen scene by scene, while its captions are at hand.
import { inWords } from "../captions/labels.ts";
import { parseCaption } from "../captions/parse.ts";
import type { Collapse } from "../captions/types.ts";
import type { ScoredChunk } from "../score/chunk.ts";
import { allTries, describeTries, lostIncidents, type TriedIncident } from "../score/incidents.ts";
import { scoreOf } from "../score/totals.ts";
import { counted } from "../score/wording.ts";
import { excerpts, shortLabel } from "./caption-excerpts.ts";
import type { SceneMaterial } from "./chunk-review.ts";
import type { FirstLosses, RepeatResult } from "./repeat-result.ts";
import type { Example } from "./types.ts";

const MOST_EXAMPLES = 2;
/** A fall in the score adds at most 1. */
const SEVERITY = { lostIncident: 4, fault: 2, missedOnce: 1, least: 0.01 };

const COLLAPSES: Record<Collapse, string> = {
  empty: "is empty",
  "error text": "is an error text",
  "cut off": "is cut off",
  looping: "repeats itself in a loop",
  "no answer": "holds no yes or no",
};

export interface Captioned {
  firstLosses: FirstLosses;
  result: RepeatResult;
  material: SceneMaterial;
}

interface Candidate extends Captioned {
  chunk: ScoredChunk;
  missed: TriedIncident | undefined;
  severity: number;
}

export function worstOf<Item extends { severity: number }>(items: Item[]): Item[] {
  return items.toSorted((a, b) => b.severity - a.severity).slice(0, MOST_EXAMPLES);
}

function describeMiss({ chunk, firstLosses }: Candidate, missed: TriedIncident): string {
  const unseen = firstLosses.get(chunk.id)?.isBetweenFrames ? ", which fell between its frames" : "";
  const tries = allTries(missed).tries > 1 ? ` ${describeTries(missed)}.` : "";
  return `Misses the incident “${shortLabel(inWords(missed.type))}”${unseen}.${tries}`;
}

/** What went wrong, and the words by which to find it in the captions. */
function describeFault(candidate: Candidate): [fault: string, topic?: string] {
  const { chunk, missed, result, firstLosses } = candidate;
  const { ref, hyp } = chunk;
  if (hyp.collapse && !ref.collapse) return [`The new reply ${COLLAPSES[hyp.collapse]}.`];
  if (missed) return [describeMiss(candidate, missed), `${missed.type} ${missed.description}`];
  const alarm = result.falseAlarms.find((one) => one.arm === "hyp" && one.chunk === chunk.id);
  if (alarm && hyp.falseAlarms > ref.falseAlarms)
    return [`Raises a false alarm, “${shortLabel(inWords(alarm.type))}”.`, `${alarm.type} ${alarm.description}`];
  if (hyp.events.tp < ref.events.tp) {
    const events = counted(ref.events.tp + ref.events.fn, "event");
    return [`Describes ${hyp.events.tp} of ${events}, down from ${ref.events.tp}.`, firstLosses.get(chunk.id)?.label];
  }
  if (hyp.entities.tp < ref.entities.tp) {
    const all = ref.entities.tp + ref.entities.fn;
    return [`Names ${hyp.entities.tp} of ${all} people and objects, down from ${ref.entities.tp}.`];
  }
  return hyp.events.fp + hyp.entities.fp > ref.events.fp + ref.entities.fp
    ? ["Tells more that is not in the ground truth."]
    : ["Matches the ground truth less well in its details."];
}

function exampleOf(candidate: Candidate): Example[] {
  const { chunk, material, severity } = candidate;
  const paired = material.captions.pairing.chunks.find(({ id }) => id === chunk.id);
  if (!paired) return [];
  const [fault, topic] = describeFault(candidate);
  const written = { ref: parseCaption(paired.ref.text), hyp: parseCaption(paired.hyp.text) };
  const place = { scene: material.name, chunk: chunk.id, repeat: material.repeat, window: chunk.window };
  return [{ ...place, fault, ...excerpts(written, topic), severity }];
}

/** Of one scene, given its repeats. A chunk stands once, and not at all if a reviewer has accepted it. */
export function examplesOf(repeats: Captioned[], incidents: TriedIncident[]): Example[] {
  const lost = new Set(lostIncidents(incidents));
  const keyOf = ({ type, time }: Pick<TriedIncident, "type" | "time">): string => `${time?.start} ${time?.end} ${type}`;
  const pooled = new Map(incidents.map((incident) => [keyOf(incident), incident]));
  const notes = repeats.flatMap(({ result }) => result.notes);
  const accepted = new Set(notes.flatMap(({ kind, chunk }) => (kind === "accept" ? chunk : [])));
  const byChunk = new Map<number, Candidate>();
  for (const repeat of repeats) {
    const { result } = repeat;
    const misses = result.oneArmCriticalEvents.filter(({ arm }) => arm === "ref");
    const missedIn = new Map(misses.map((miss) => [miss.chunk, pooled.get(keyOf(miss))]));
    for (const chunk of result.chunks) {
      const { id, ref, hyp } = chunk;
      const missed = missedIn.get(id);
      let severity = Math.max(0, (scoreOf(ref, chunk) ?? 0) - (scoreOf(hyp, chunk) ?? 0));
      if (hyp.falseAlarms > ref.falseAlarms || hyp.collapsed > ref.collapsed) severity += SEVERITY.fault;
      if (missed) {
        const all = allTries(missed);
        severity += lost.has(missed) ? SEVERITY.lostIncident + (all.ref - all.hyp) / all.tries : SEVERITY.missedOnce;
      }
      if (severity > (byChunk.get(id)?.severity ?? SEVERITY.least) && !accepted.has(id))
        byChunk.set(id, { ...repeat, chunk, missed, severity });
    }
  }
  return worstOf([...byChunk.values()]).flatMap(exampleOf);
}
