import { hashVideo } from "../../capture/video-hash.ts";
import type { JobContext } from "../../core/job.ts";
import type { Model } from "../../models/types.ts";
import { UserError } from "../../platform/errors.ts";
import { writeExport } from "../../platform/export-file.ts";
import { findRun } from "../../results/run-folder.ts";
import { type Searcher, searchAll } from "../../search/batch.ts";
import { exportMoments, formatOfFile } from "../../search/export/export-moments.ts";
import { momentOfHit } from "../../search/export/hits.ts";
import { placeMoments } from "../../search/export/place.ts";
import type { PlacedMoment } from "../../search/export/types.ts";
import { readQueries } from "../../search/queries.ts";
import { search } from "../../search/search.ts";
import { buildIndex } from "../../search/search-index.ts";
import { notesOn, readFootage } from "../../search/sources.ts";
import type { Footage, SearchResult, SearchSource } from "../../search/types.ts";
import type { Spec } from "../../spec/options.ts";
import { auditBoundaries, type BoundaryAudit } from "../../video/audit.ts";
import { type FrameRate, frameToMs, parseRate } from "../../video/time-base.ts";
import type { Action, Outcome } from "../outcome.ts";
import { describeAudit, describeBatch, describeHits, describeTrace, type ShownHit } from "./show.ts";

const DEFAULT_TOP = 3;

type Found = Omit<SearchResult, "hits"> & { hits: ShownHit[]; audit: BoundaryAudit | null };

async function sourceOf(spec: Spec): Promise<SearchSource> {
  const { scenesFile, captions, video, subtitles } = spec;
  if (scenesFile) return { kind: "scenes", file: scenesFile, subtitles };
  if (captions) return { kind: "captions", file: captions, video, subtitles };
  if (video) return { kind: "video", video, hash: await hashVideo(video), subtitles, resultsRoot: spec.resultsRoot };
  if (subtitles) throw new UserError("--subtitles belongs to one video.", "Add --video or --captions.");
  return {
    kind: "run",
    folder: findRun(spec).path,
    arm: spec.searchedArm ?? "hyp",
    scene: spec.scene,
    group: spec.group,
  };
}

async function footageFor(spec: Spec): Promise<Footage[]> {
  const videos = new Map(spec.chosenScenes?.map((scene, at) => [scene, spec.chosenVideos?.[at] ?? ""]));
  const footage = readFootage(await sourceOf(spec), videos);
  const chosen = footage
    .filter(({ name }) => spec.scene === undefined || name === spec.scene)
    .filter(({ group = spec.group }) => group === (spec.group ?? group));
  if (chosen.length > 0) return chosen;
  const names = footage.slice(0, 10).map(({ name }) => name);
  throw new UserError(`There is no scene named ${spec.scene}.`, `Choose one of ${names.join(", ")}.`);
}

/** An installed `claude` is not used unasked: a search should be instant, and send nothing anywhere. */
async function modelFor(spec: Spec, job: JobContext): Promise<Model | null> {
  if (!spec.judge && !spec.judgeModel && !spec.judgeUrl) return null;
  const chosen = await (await import("../../judge/choose.ts")).chooseModel(spec);
  if (chosen)
    job.emit({ type: "step", stage: "index", message: `Sending the query and the best captions to ${chosen.host}` });
  return chosen?.model ?? null;
}

async function searcherFor(spec: Spec, job: JobContext): Promise<Searcher> {
  const model = await modelFor(spec, job);
  if (!model) return async (index, query, top) => search(index, query, { top });
  const { searchWithModel } = await import("../../search/assisted.ts");
  return (index, query, top) => searchWithModel(index, query, model, job.signal, { top });
}

function rateOf({ fps }: Spec): FrameRate | undefined {
  const rate = fps === undefined ? undefined : parseRate(fps);
  if (rate === null) throw new UserError(`--fps is ${JSON.stringify(fps)}.`, "Write it like 25, 29.97 or 30000/1001.");
  return rate;
}

/** How well the captions tile the video of this hit, where its length is known. */
function auditOf(hit: ShownHit | undefined, footage: Footage[]): BoundaryAudit | null {
  const media = hit?.frames?.media;
  const segments = footage.find(({ name, group }) => name === hit?.scene && group === hit.group)?.segments;
  return media?.size && segments ? auditBoundaries(segments, frameToMs(media.frameCount, media.rate)) : null;
}

async function findOne(query: string, spec: Spec, job: JobContext): Promise<Outcome<Found>> {
  const target = spec.export === undefined ? null : { path: spec.export, format: formatOfFile(spec.export) };
  const rate = rateOf(spec);
  const footage = await footageFor(spec);
  const result = await (await searcherFor(spec, job))(buildIndex(footage), query, spec.top ?? DEFAULT_TOP);
  const moments = await placeMoments(result.hits.map(momentOfHit), { rate, snap: !spec.noSnap, signal: job.signal });
  const hits = result.hits.map((hit, at): ShownHit => {
    const { text: _text, ...place } = moments[at] as PlacedMoment;
    return { ...hit, ...place };
  });
  if (target) {
    const full = moments.filter((_, at) => hits[at]?.match === "full");
    const chosen = full.length > 0 ? full : moments.slice(0, 1);
    const written = writeExport(target.path, exportMoments(chosen, target.format, query));
    job.emit({
      type: "step",
      stage: "index",
      message: `Wrote ${chosen.length} of ${hits.length} hits to ${written}`,
    });
  }
  const audit = auditOf(hits[0], footage);
  const notes = [...result.notes, ...notesOn(footage), ...(audit ? describeAudit(audit) : [])];
  return {
    value: { ...result, hits, notes, audit },
    text: () => [describeHits(hits, notes), ...(spec.trace ? [describeTrace(result.trace)] : [])].join("\n\n"),
  };
}

export const find: Action<Found | Awaited<ReturnType<typeof searchAll>>> = async (spec, job) => {
  const { query = [] } = spec;
  if ((spec.queries === undefined) === (query.length === 0)) {
    throw new UserError("find needs either a query or --queries.", 'Try: caption-review find "a worker falls".');
  }
  if (spec.queries === undefined) return findOne(query.join(" "), spec, job);
  const footage = await footageFor({ ...spec, scene: undefined });
  for (const message of notesOn(footage)) job.emit({ type: "warning", message });
  const queries = readQueries(
    spec.queries,
    footage.map(({ name }) => name),
  )
    .map((query) => ({ ...query, video: query.video ?? spec.scene ?? null }))
    .filter(({ video }) => spec.scene === undefined || video === spec.scene);
  const batch = await searchAll(footage, queries, await searcherFor(spec, job), spec.top ?? DEFAULT_TOP);
  return { value: batch, text: () => describeBatch(batch) };
};
