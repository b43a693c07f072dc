// How the arms did on each incident, and on each of HYP's false alarms, in the windows that were shifted around it.
import { mergeCaptions } from "../captions/merge.ts";
import type { PairedChunk } from "../captions/pairing.ts";
import { parseCaption } from "../captions/parse.ts";
import type { ArmName, CaptionChunk, CriticalEvent, Span } from "../captions/types.ts";
import type { Try } from "../results/footage.ts";
import { overlapOf, shows } from "../rounds/segments.ts";
import { matchCriticalEvents } from "../score/caption-axes.ts";
import type { TriedAlarm } from "../score/doubts.ts";
import type { ShiftedTries, TriedIncident } from "../score/incidents.ts";
import { type ChunkIncidents, findChunkIncidents } from "./chunk-incidents.ts";
import type { SceneMaterial } from "./chunk-review.ts";
import { timeOrWindow } from "./true-incidents.ts";
import type { CriticalFinding } from "./types.ts";

/** Null where the try says nothing on the matter. */
type Outcome = (found: ChunkIncidents) => ((arm: ArmName) => boolean) | null;

function asOneChunk(parts: CaptionChunk[], window: Span): CaptionChunk {
  return { id: 0, window, text: parts.length > 1 ? mergeCaptions(parts) : (parts[0]?.text ?? ""), parts };
}

/** A try has no ground truth of its own, so it is read against that of one of the scene's chunks. */
function readTry(
  { captions: scene, finder }: SceneMaterial,
  own: PairedChunk,
  { window, ...arms }: Try,
): ChunkIncidents {
  const [ref, hyp] = [asOneChunk(arms.ref, window), asOneChunk(arms.hyp, window)];
  const captions = {
    gt: parseCaption(own.gt.text, own.window),
    ref: parseCaption(ref.text, window),
    hyp: parseCaption(hyp.text, window),
  };
  const inRecord = (arm: ArmName): ChunkIncidents[ArmName] => ({
    told: captions[arm].criticalEvents,
    pairs: matchCriticalEvents(captions.gt, captions[arm]),
  });
  return (
    findChunkIncidents(scene, finder, { ...own, window, ref, hyp }, captions) ?? {
      truth: captions.gt.criticalEvents,
      ref: inRecord("ref"),
      hyp: inRecord("hyp"),
    }
  );
}

function catchOf({ type, description }: TriedIncident, time: Span): Outcome {
  const isAlike = (event: CriticalEvent): boolean =>
    event.type === type && (!event.time || overlapOf(event.time, time) >= 0);
  return (found) => {
    const truth = found.truth ?? [];
    const same = truth.find((event) => isAlike(event) && event.description === description) ?? truth.find(isAlike);
    return same ? (arm) => found[arm].pairs.some(([index]) => truth[index] === same) : null;
  };
}

/** Any false alarm counts, since a model seldom names its mistake the same way twice. */
const FALSE_ALARM: Outcome = (found) => (arm) =>
  found[arm].told.some((_, index) => !found[arm].pairs.some(([, told]) => told === index));

/** The tries of one scene. `material` is that of its first repeat. */
export class SceneTries {
  private readonly chunks: Map<number, PairedChunk>;

  constructor(
    private readonly material: SceneMaterial,
    private readonly tries: Try[],
  ) {
    this.chunks = new Map(material.captions.pairing.chunks.map((chunk) => [chunk.id, chunk]));
  }

  ofIncident(incident: TriedIncident): TriedIncident {
    const own = this.chunks.get(incident.chunk);
    const time = timeOrWindow(incident.time, own?.window ?? null);
    if (!own || !time) return incident;
    // A run of GT's yeses is told in each of its chunks.
    const chunkFor = ({ start, end }: Span): PairedChunk => {
      const middle = (Math.max(start, time.start) + Math.min(end, time.end)) / 2;
      const chunks = incident.mayBeSeveral ? this.material.captions.pairing.chunks : [];
      return chunks.find(({ window }) => window && window.start <= middle && middle < window.end) ?? own;
    };
    return { ...incident, time, shifted: this.count(time, chunkFor, catchOf(incident, time)) };
  }

  ofAlarm({ scene, chunk, time: told }: CriticalFinding): TriedAlarm {
    const own = this.chunks.get(chunk);
    const time = timeOrWindow(told, own?.window ?? null);
    return { scene, chunk, time, shifted: own && time ? this.count(time, () => own, FALSE_ALARM) : undefined };
  }

  private count(time: Span, chunkFor: (window: Span) => PairedChunk, outcome: Outcome): ShiftedTries | undefined {
    const counts = { tries: 0, ref: 0, hyp: 0, both: 0 };
    for (const one of this.tries) {
      if (one.ref.length === 0 || one.hyp.length === 0 || !shows(one.window, time)) continue;
      const told = outcome(readTry(this.material, chunkFor(one.window), one));
      if (!told) continue;
      counts.tries++;
      counts.ref += Number(told("ref"));
      counts.hyp += Number(told("hyp"));
      counts.both += Number(told("ref") && told("hyp"));
    }
    return counts.tries > 0 ? counts : undefined;
  }
}
