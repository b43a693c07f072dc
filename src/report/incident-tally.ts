import { partsOf } from "../captions/pairing.ts";
import { ARMS, type ArmName, type CriticalEvent } from "../captions/types.ts";
import { detach, detachText } from "../platform/detach.ts";
import type { SceneCaptions } from "../results/scene-captions.ts";
import type { Catch, TriedIncident } from "../score/incidents.ts";
import type { ChunkReview } from "./chunk-review.ts";

const UNCAUGHT: Catch = { caught: 0, windows: 0, windowsLate: null, secondsToAlert: null };

/** The end of the arm's first own chunk that tells the incident. */
function alertTime(review: ChunkReview, arm: ArmName, index: number): number | undefined {
  const { caption, criticalPairs } = review[arm];
  const told = caption.criticalEvents[criticalPairs.find(([truth]) => truth === index)?.[1] ?? -1];
  const ends = partsOf(review.chunk[arm]).flatMap(({ window }) => window?.end ?? []);
  return ends.find((end) => end >= (told?.time?.end ?? Infinity)) ?? ends.at(-1);
}

/** Follows one repeat of a scene, chunk by chunk in time order, and counts each incident once. */
export class IncidentTally {
  /** The keys are the same in every repeat. */
  readonly incidents = new Map<string, TriedIncident>();
  private readonly windowsPassed = new Map<string, number>();
  /** By type, the key of each run of yeses that the last chunk was part of. */
  private running = new Map<string, string>();

  constructor(
    private readonly scene: string,
    private readonly captions: Pick<SceneCaptions, "task" | "labels" | "gtHoldsAnswers">,
  ) {}

  private get joinsYeses(): boolean {
    return this.captions.task === "answers" && !this.captions.labels && this.captions.gtHoldsAnswers;
  }

  private keyOf({ type, time }: CriticalEvent, chunk: number, index: number): string {
    if (this.captions.labels) return `${time?.start} ${time?.end} ${type}`;
    return this.joinsYeses ? (this.running.get(type) ?? `${chunk} ${type}`) : `${chunk} ${index}`;
  }

  add(review: ChunkReview): void {
    const { chunk, gt } = review;
    if (gt.criticalEvents.length + this.running.size === 0) return;
    const keys = gt.criticalEvents.map((event, index) => detachText(this.keyOf(event, chunk.id, index)));
    for (const key of new Set(keys)) {
      const [first = 0, ...others] = keys.flatMap((other, index) => (other === key ? index : []));
      const { type, description, time } = detach(gt.criticalEvents[first] as CriticalEvent);
      const incident = this.incidents.get(key) ?? {
        ...{ scene: this.scene, chunk: chunk.id, type, description, time, tries: 1, mayBeSeveral: this.joinsYeses },
        ...{ ref: { ...UNCAUGHT }, hyp: { ...UNCAUGHT } },
      };
      const end = gt.criticalEvents[others.at(-1) ?? first]?.time?.end;
      if (incident.time && end !== undefined) incident.time = { start: incident.time.start, end };
      const passed = this.windowsPassed.get(key) ?? 0;
      const wasAlike = incident.ref.windows === incident.hyp.windows;
      for (const arm of ARMS) {
        const index = [first, ...others].find((at) => review[arm].criticalPairs.some(([truth]) => truth === at));
        if (index === undefined || incident[arm].windows++ > 0) continue;
        const at = alertTime(review, arm, index);
        const secondsToAlert = at !== undefined && incident.time ? Math.max(0, at - incident.time.start) : null;
        Object.assign(incident[arm], { caught: 1, windowsLate: passed, secondsToAlert });
      }
      if (wasAlike && incident.ref.windows !== incident.hyp.windows) incident.chunk = chunk.id;
      this.incidents.set(key, incident);
      this.windowsPassed.set(key, passed + 1);
    }
    this.running = new Map(gt.criticalEvents.map(({ type }, index) => [type, keys[index] ?? ""]));
  }
}
