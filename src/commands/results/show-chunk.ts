import { formatSpan } from "../../captions/times.ts";
import { ARMS } from "../../captions/types.ts";
import type { Item, Matching } from "../../judge/judgement.ts";
import { chunkChange } from "../../report/answer-tables.ts";
import type { ChunkDetail } from "../../report/detail-types.ts";
import { openRun, shownGroup } from "../../report/open-run.ts";
import { findRun } from "../../results/run-folder.ts";
import { requireOptions } from "../../spec/naming.ts";
import type { Action } from "../outcome.ts";
import { openOptions } from "./stored-run.ts";

function numbered(items: Item[], index: number): string {
  const item = items[index];
  return `${index + 1}. ${item?.label}${item?.time ? ` at ${formatSpan(item.time)}` : ""}`;
}

function matchLines({ truth, candidate, pairs }: Matching): string[] {
  const partners = new Map(pairs);
  const matched = new Set(partners.values());
  return [
    ...truth.map((_, index) => {
      const partner = partners.get(index);
      const gt = `GT ${numbered(truth, index)}`;
      return partner === undefined ? `missed    ${gt}` : `matched   ${gt}  =  ${numbered(candidate, partner)}`;
    }),
    ...candidate.flatMap((_, index) => (matched.has(index) ? [] : `invented  ${numbered(candidate, index)}`)),
  ];
}

function chunkText(detail: ChunkDetail): string {
  const arms = ARMS.map((arm) => {
    const sections = (["entities", "events", "criticalEvents", "interactions"] as const).flatMap((section) => {
      const lines = matchLines(detail[arm][section]);
      return lines.length > 0 ? [`  ${section}`, ...lines.map((line) => `    ${line}`)] : [];
    });
    const reply = detail.task === "answers" ? [`  reply: ${detail[arm].text.replace(/\s+/g, " ")}`] : [];
    return [`${arm.toUpperCase()}: ${detail[arm].reason}`, ...reply, ...sections].join("\n");
  });
  const title = `${detail.scene}, chunk ${detail.id}${detail.window ? ` (${formatSpan(detail.window)})` : ""}`;
  return [[title, ...detail.lostEvents.map(({ explanation }) => explanation)].join("\n"), ...arms].join("\n\n");
}

export const show: Action<ChunkDetail> = async (spec) => {
  requireOptions(spec, "scene");
  const [run, options] = [findRun(spec), openOptions(spec)];
  const group = await shownGroup(run, options);
  const { report, chunkDetail } = await openRun(run, { ...options, group, scenes: [spec.scene] });
  const worst = report.scenes[0]?.perChunk.toSorted((a, b) => chunkChange(a) - chunkChange(b))[0];
  const detail = chunkDetail(spec.scene, spec.chunk ?? worst?.id ?? 0, spec.repeat);
  return { value: detail, text: () => chunkText(detail) };
};
