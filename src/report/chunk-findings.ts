import { inWords } from "../captions/labels.ts";
import { ARMS, type Caption, type Collapse, type SectionName } from "../captions/types.ts";
import type { ChunkReview } from "./chunk-review.ts";
import type { CriticalFinding } from "./types.ts";

const COLLAPSES: Record<Collapse, string> = {
  empty: "is empty. Check the capture and its server log",
  "error text": "is an error text, not a caption. Check the capture and its server log",
  "cut off": "is cut off (truncated). Check the capture's max_tokens",
  looping: "repeats itself in a loop",
  "no answer": "holds no yes or no",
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
  for (const { time, type, isUnlisted } of caption.form === "structured" ? caption.criticalEvents : []) {
    if (!time && !isUnlisted)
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
  return (
    ref.caption.criticalEvents.some(({ isUnlisted }) => !isUnlisted) ||
    (ref.caption.events.length > 0 && !gt.sections.includes("timeline"))
  );
}

function answerProblems(review: ChunkReview): string[] {
  return ARMS.flatMap((arm) => {
    const [name, { collapse }] = [arm.toUpperCase(), review[arm]];
    const misfire = `${name}'s reply says no, but has "yes" or "true" among its letters, on which RT-VLM raises an alert.`;
    return [
      ...(collapse ? [`${name}'s reply ${COLLAPSES[collapse]}.`] : []),
      ...(review.misfires.includes(arm) ? [misfire] : []),
    ];
  });
}

export function chunkProblems(review: ChunkReview): string[] {
  if (review.task === "answers") return answerProblems(review);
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
  if (review.task === "answers" || chunk.ref.text === chunk.hyp.text || hyp.collapse) return false;
  if (gtStopsEarly(review)) return true;
  if (gt.unreadable.length > 0 && gt.form === "structured") {
    if (hasUnread(gt, "critical_events")) return true;
    if (gt.entities.length === 0 && hasUnread(gt, "entities")) return true;
    if (gt.events.length === 0 && (hasUnread(gt, "timeline") || !gt.sections.includes("timeline"))) return true;
  }
  const listsThem = hyp.caption.sections.includes("critical_events") && !hasUnread(hyp.caption, "critical_events");
  // Prose lists none, and is searched for them. That is a fault only where a record was asked for.
  const isAskedForProse =
    gt.sections.length === 0 || review.ref.caption.form === "prose" || (review.lookup.judgement?.acrossForms ?? false);
  return gt.criticalEvents.length > 0 && !listsThem && !(isAskedForProse && hyp.caption.sections.length === 0);
}

type Place = Pick<CriticalFinding, "scene" | "chunk" | "repeat">;

export function falseAlarms(review: ChunkReview, place: Place): CriticalFinding[] {
  if (review.ref.caption.criticalEvents.length + review.hyp.caption.criticalEvents.length === 0) return [];
  return ARMS.flatMap((arm) =>
    review[arm].caption.criticalEvents.flatMap(({ type, description, time }, index) =>
      review[arm].criticalPairs.some(([, candidate]) => candidate === index)
        ? []
        : { ...place, arm, type, description, time },
    ),
  );
}
