import type { VNode } from "preact";
import { counted } from "../../src/score/wording.ts";
import type { PlacedFrames, PlacedMoment } from "../../src/search/export/types.ts";
import type { Hit } from "../../src/search/types.ts";
import type { BoundaryAudit } from "../../src/video/audit.ts";
import { describeRate } from "../../src/video/time-base.ts";
import { useCall } from "../common/hooks.ts";
import { type Fact, Facts } from "./facts.tsx";
import type { Selection } from "./messages.ts";
import { exactRange, shortRange } from "./wording.ts";

const GAPS_NAMED = 3;

function describeEdge(name: string, onCut: boolean, shift: number): string {
  if (!onCut) return `${name} is not moved.`;
  if (shift === 0) return `${name} is on a cut.`;
  return `${name} is moved ${counted(Math.abs(shift), "frame")} ${shift < 0 ? "earlier" : "later"}, to a cut.`;
}

function frameFacts(frames: PlacedFrames): Fact[] {
  const { startFrame, endFrame, keyFrame, raw, media } = frames;
  const rate = describeRate(media.rate) + (media.variableRate ? " (the video's rate varies)" : "");
  const edges = [
    describeEdge("In", frames.startsOnCut, startFrame - raw.startFrame),
    describeEdge("Out", frames.endsOnCut, endFrame - raw.endFrame),
  ];
  return [
    ["Frames", `${startFrame} to ${endFrame} at ${rate}, key frame ${keyFrame}`],
    ["Edges", edges.join(" ")],
  ];
}

function describeAudit({ coverage, gaps, overlapping, empty, pastTheEnd }: BoundaryAudit): string {
  const named = gaps.slice(0, GAPS_NAMED).map(shortRange).join(", ");
  const findings = [
    gaps.length > 0 && `${counted(gaps.length, "gap")} (${named}${gaps.length > GAPS_NAMED ? " and more" : ""})`,
    overlapping > 0 && counted(overlapping, "overlap"),
    empty > 0 && `${counted(empty, "caption")} of no length`,
    pastTheEnd > 0 && `${counted(pastTheEnd, "caption")} past its end`,
  ].filter(Boolean);
  const covered = `Captions cover ${Math.floor(coverage * 100)}% of the video`;
  return `${covered}, with ${findings.join(", ") || "no gap or overlap"}.`;
}

export function EvidenceDetail(props: { hit: Hit; placed?: PlacedMoment; selection: Selection }): VNode {
  const { hit, placed, selection } = props;
  const audit = useCall("auditScene", hit.video ? { ...selection, scene: hit.scene, video: hit.video } : null);
  const facts = hit.evidence.map(({ kind, text }): Fact => [kind === "dialogue" ? "Said" : "Seen", text]);
  const captions = hit.segmentIds.length > 0 ? counted(hit.segmentIds.length, "caption") : "no caption";
  facts.push(["Times", `${exactRange(hit)} (${captions})`]);
  if (placed?.frames) facts.push(["In and out", exactRange(placed)], ...frameFacts(placed.frames));
  if (audit.value && !audit.loading) facts.push(["Coverage", describeAudit(audit.value)]);
  return <Facts facts={facts} />;
}
