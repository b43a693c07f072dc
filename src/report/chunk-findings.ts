import { inWords } from "../captions/labels.ts";
import { ARMS, type Caption, type Collapse, type SectionName } from "../captions/types.ts";
import type { ChunkReview } from "./chunk-review.ts";
import type { CriticalFinding } from "./types.ts";

const COLLAPSES: Record<Collapse, string> = {
  empty: "is empty. Check the capture and its server log",
  "error text": "is an error text, not a caption. Check the capture and its server log",
  "cut off": "is cut off (truncated). Check the capture's max_tokens",
  looping: "repeats itself in a loop",
};
const LONGEST_QUOTE = 80;

function captionProblems(name: string, caption: Caption, collapse: Collapse | null): string[] {
  const problems = collapse ? [`${name}'s caption ${COLLAPSES[collapse]}.`] : [];
  const [first] = caption.unreadable;
  if (first && collapse !== "cut off") {
    const more = caption.unreadable.length > 1 ? ` and ${caption.unreadable.length - 1} more lines` : "";
    const quote = JSON.stringify(first.line.slice(0, LONGEST_QUOTE));
    problems.push(`Part of ${name}'s caption could not be read: ${quote} under ${first.section.toUpperCase()}${more}.`);
  }
  for (const { time, type } of caption.criticalEvents) {
    if (!time)
      problems.push(
        `${name}'s critical event "${inWords(type)}" has no readable time, so its time could not be checked.`,
      );
  }
  return problems;
}

/** A section with nothing to say is often left out, so only REF's items show that one is missing. */
function gtStopsEarly({ gt, ref }: ChunkReview): boolean {
  if (gt.form !== "structured" || gt.sections.includes("critical_events") || gt.sections.includes("uncertain"))
    return false;
  return ref.caption.criticalEvents.length > 0 || (ref.caption.events.length > 0 && !gt.sections.includes("timeline"));
}

export function chunkProblems(review: ChunkReview): string[] {
  const problems = captionProblems("GT", review.gt, review.gtCollapse);
  for (const arm of ARMS)
    problems.push(...captionProblems(arm.toUpperCase(), review[arm].caption, review[arm].collapse));
  if (gtStopsEarly(review)) problems.push("GT's caption lacks sections in which REF has items. It may be cut off.");
  const { lookup } = review;
  if (lookup.judgement) problems.push(...lookup.remarks);
  else if (lookup.why) problems.push(lookup.why);
  return problems;
}

function hasUnread({ unreadable }: Caption, name: SectionName): boolean {
  return unreadable.some(({ section }) => section === name);
}

/** Whether a critical event, or a whole list of GT's, could have been lost here without the scores showing it. */
export function hidesLosses(review: ChunkReview): boolean {
  const { chunk, gt, hyp } = review;
  if (chunk.ref.text === chunk.hyp.text || hyp.collapse) return false;
  if (gtStopsEarly(review)) return true;
  if (gt.unreadable.length > 0 && gt.form === "structured") {
    if (hasUnread(gt, "critical_events")) return true;
    if (gt.entities.length === 0 && hasUnread(gt, "entities")) return true;
    if (gt.events.length === 0 && (hasUnread(gt, "timeline") || !gt.sections.includes("timeline"))) return true;
  }
  const listsThem = hyp.caption.sections.includes("critical_events") && !hasUnread(hyp.caption, "critical_events");
  return gt.criticalEvents.length > 0 && !listsThem;
}

type Place = Pick<CriticalFinding, "scene" | "chunk" | "repeat">;

export function oneArmCriticalEvents(review: ChunkReview, place: Place): CriticalFinding[] {
  return review.gt.criticalEvents.flatMap(({ type, description, time }, index) => {
    const [arm, ...others] = ARMS.filter((name) => review[name].criticalPairs.some(([truth]) => truth === index));
    return arm && others.length === 0 ? { ...place, arm, type, description, time } : [];
  });
}

export function falseAlarms(review: ChunkReview, place: Place): CriticalFinding[] {
  if (review.gt.sections.length === 0) return [];
  return ARMS.flatMap((arm) =>
    review[arm].caption.criticalEvents.flatMap(({ type, description, time }, index) =>
      review[arm].criticalPairs.some(([, candidate]) => candidate === index)
        ? []
        : { ...place, arm, type, description, time },
    ),
  );
}
