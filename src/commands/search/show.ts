import type { Batch } from "../../search/batch.ts";
import type { PlacedMoment } from "../../search/export/types.ts";
import { type Description, type Hit, LEAVE_NEAR_MATCHES, sceneLabel, type Trace, wordsOf } from "../../search/types.ts";
import type { BoundaryAudit } from "../../video/audit.ts";
import { clockTime } from "../../video/time-base.ts";

export type ShownHit = Hit & Omit<PlacedMoment, "text">;

const DROPPED_SHOWN = 5;

function describeMatch({ match, missing }: Hit): string {
  return match === "full" ? "full match" : `near match, missing: ${missing.join(", ")}`;
}

function describeHit(hit: ShownHit, rank: number): string {
  const { frames } = hit;
  const place = `${clockTime(hit.startMs)} to ${clockTime(hit.endMs)}`;
  const lines = [
    ...(frames
      ? [
          `timecode ${frames.inTimecode} to ${frames.outTimecode}, frames ${frames.startFrame} to ${frames.endFrame}, key frame ${frames.keyFrame}`,
        ]
      : []),
    ...hit.evidence.map(({ kind, text }) => `${kind === "dialogue" ? "said" : "seen"}: ${text}`),
  ];
  return [`${rank}. ${sceneLabel(hit)} ${place}  ${describeMatch(hit)}`, ...lines].join("\n   ");
}

export function describeHits(hits: ShownHit[], notes: string[]): string {
  const found =
    hits.length > 0 ? hits.map((hit, at) => describeHit(hit, at + 1)) : ["No moment matches. Add --trace to see why."];
  const placing = hits.flatMap(({ note, video }) =>
    note && video === null ? `${note} For timecodes, add --video or --fps.` : (note ?? []),
  );
  return [...found, ...new Set([...notes, ...placing])].join("\n");
}

/** Only what could make a search mislead. */
export function describeAudit({ coverage, gaps, pastTheEnd }: BoundaryAudit): string[] {
  return [
    ...(gaps.length > 0
      ? [`The captions cover ${Math.floor(100 * coverage)}% of the video. In the rest, only subtitles are searched.`]
      : []),
    ...(pastTheEnd > 0 ? ["Some captions run past the end of the video. Check that they were made from it."] : []),
  ];
}

function describeOperators({ quotes, alternatives = [], without, ordinal }: Description): [string, unknown[]][] {
  return [
    ["said", quotes],
    ["any of", alternatives.map(wordsOf)],
    ["without", without],
    ["ordinal", ordinal === null ? [] : [ordinal === -1 ? "last" : ordinal]],
  ];
}

export function describeTrace({ plan, plannedBy, terms, anchors, steps }: Trace): string {
  const relations = plan.relations.map(({ relation, anchors }): [string, string[]] => [relation, anchors.map(wordsOf)]);
  return [
    `Plan (by ${plannedBy})`,
    ...[...Object.entries(terms), ...describeOperators(plan), ...relations]
      .filter(([, values]) => values.length > 0)
      .map(([name, values]) => `  ${name}: ${values.join(", ")}`),
    ...anchors.map(
      ({ text, found }) => `  anchor "${text}": ${found ? `${found.scene} ${clockTime(found.startMs)}` : "not found"}`,
    ),
    ...steps.flatMap(({ name, kept, dropped, droppedCount }) => [
      `${name}: ${kept} kept, ${droppedCount} ${LEAVE_NEAR_MATCHES.includes(name) ? "left as near matches" : "dropped"}`,
      ...dropped
        .slice(0, DROPPED_SHOWN)
        .map(({ scene, startMs, reason }) => `  ${scene} ${clockTime(startMs)}: ${reason}`),
    ]),
  ].join("\n");
}

export function describeBatch({ results, recall, negatives }: Batch): string {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const lines = results.map(({ id, text, hits: [best], notes }) => {
    const answer = best
      ? `${sceneLabel(best)} ${clockTime(best.startMs)}, ${describeMatch(best)}`
      : (notes[0] ?? "no match");
    return `${id}: ${text}\n   ${answer}`;
  });
  if (recall)
    lines.push(
      `R@1 ${percent(recall.at1)} and R@3 ${percent(recall.at3)}, over ${recall.queries} queries with answers.`,
    );
  if (negatives) lines.push(`${negatives.fullMatches} of ${negatives.queries} negative queries got a full match.`);
  return lines.join("\n");
}
