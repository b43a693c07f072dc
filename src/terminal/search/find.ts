import { hashVideo } from "../../capture/video-hash.ts";
import type { Model } from "../../models/types.ts";
import { UserError } from "../../platform/errors.ts";
import { writeText } from "../../platform/files.ts";
import { findRun } from "../../results/run-folder.ts";
import type { JobContext } from "../../review/progress.ts";
import { type Searcher, searchAll } from "../../search/batch.ts";
import { exportMoments, formatOfFile } from "../../search/export/export-moments.ts";
import { momentOfHit } from "../../search/export/hits.ts";
import { placeMoments } from "../../search/export/place.ts";
import type { PlacedMoment } from "../../search/export/types.ts";
import { readQueries } from "../../search/queries.ts";
import { search } from "../../search/search.ts";
import { buildIndex } from "../../search/search-index.ts";
import { readFootage } from "../../search/sources.ts";
import type { Footage, SearchSource } from "../../search/types.ts";
import { auditBoundaries, type BoundaryAudit } from "../../video/audit.ts";
import { type FrameRate, frameToMs, parseRate } from "../../video/time-base.ts";
import { printResult } from "../job.ts";
import type { JudgeOptions, OutputOptions, RunOptions } from "../options.ts";
import { describeAudit, describeBatch, describeHits, describeTrace, type ShownHit } from "./show.ts";

interface FindOptions extends RunOptions, JudgeOptions, OutputOptions {
  arm: "hyp" | "ref" | "gt";
  scene?: string;
  captions?: string;
  scenes?: string;
  video?: string;
  subtitles?: string;
  queries?: string;
  top: number;
  trace?: boolean;
  export?: string;
  fps?: string;
  snap: boolean;
}

async function sourceOf(options: FindOptions): Promise<SearchSource> {
  const { scenes, captions, video, subtitles } = options;
  if (scenes) return { kind: "scenes", file: scenes };
  if (captions) return { kind: "captions", file: captions, video, subtitles };
  if (video) return { kind: "video", video, hash: await hashVideo(video), subtitles, resultsRoot: options.resultsRoot };
  if (subtitles) throw new UserError("--subtitles belongs to one video.", "Add --video or --captions.");
  return { kind: "run", folder: findRun(options).path, arm: options.arm, scene: options.scene };
}

async function footageFor(options: FindOptions): Promise<Footage[]> {
  const footage = readFootage(await sourceOf(options));
  const chosen = footage.filter(({ name }) => options.scene === undefined || name === options.scene);
  if (chosen.length > 0) return chosen;
  const names = footage.slice(0, 10).map(({ name }) => name);
  throw new UserError(`There is no scene named ${options.scene}.`, `Choose one of ${names.join(", ")}.`);
}

/** An installed `claude` is not used unasked: a search should be instant, and send nothing anywhere. */
async function modelFor(options: FindOptions, job: JobContext): Promise<Model | null> {
  if (!options.judge && !options.judgeModel && !options.judgeUrl) return null;
  const chosen = (await import("../../judge/choose.ts")).chooseModel(options);
  if (chosen)
    job.emit({ type: "step", stage: "index", message: `Sending the query and the best captions to ${chosen.host}` });
  return chosen?.model ?? null;
}

async function searcherFor(options: FindOptions, job: JobContext): Promise<Searcher> {
  const model = await modelFor(options, job);
  if (!model) return async (index, query, top) => search(index, query, { top });
  const { searchWithModel } = await import("../../search/assisted.ts");
  return (index, query, top) => searchWithModel(index, query, model, job.signal, { top });
}

function rateOf({ fps }: FindOptions): FrameRate | undefined {
  const rate = fps === undefined ? undefined : parseRate(fps);
  if (rate === null) throw new UserError(`--fps is ${JSON.stringify(fps)}.`, "Write it like 25, 29.97 or 30000/1001.");
  return rate;
}

/** How well the captions tile the video of this hit, where its length is known. */
function auditOf(hit: ShownHit | undefined, footage: Footage[]): BoundaryAudit | null {
  const media = hit?.frames?.media;
  const segments = footage.find(({ name }) => name === hit?.scene)?.segments;
  return media?.size && segments ? auditBoundaries(segments, frameToMs(media.frameCount, media.rate)) : null;
}

async function findOne(query: string, options: FindOptions, job: JobContext): Promise<void> {
  const target = options.export === undefined ? null : { path: options.export, format: formatOfFile(options.export) };
  const rate = rateOf(options);
  const footage = await footageFor(options);
  const result = await (await searcherFor(options, job))(buildIndex(footage), query, options.top);
  const moments = await placeMoments(result.hits.map(momentOfHit), { rate, snap: options.snap, signal: job.signal });
  const hits = result.hits.map((hit, at): ShownHit => {
    const { text: _text, ...place } = moments[at] as PlacedMoment;
    return { ...hit, ...place };
  });
  if (target) {
    const full = moments.filter((_, at) => hits[at]?.match === "full");
    const chosen = full.length > 0 ? full : moments.slice(0, 1);
    writeText(target.path, exportMoments(chosen, target.format, query));
    job.emit({
      type: "step",
      stage: "index",
      message: `Wrote ${chosen.length} of ${hits.length} hits to ${target.path}`,
    });
  }
  const audit = auditOf(hits[0], footage);
  const notes = [...result.notes, ...(audit ? describeAudit(audit) : [])];
  printResult(options, { ...result, hits, notes, audit }, () =>
    [describeHits(hits, notes), ...(options.trace ? [describeTrace(result.trace)] : [])].join("\n\n"),
  );
}

export async function find(args: string[], options: FindOptions, job: JobContext): Promise<void> {
  if ((options.queries === undefined) === (args.length === 0)) {
    throw new UserError("find needs either a query or --queries.", 'Try: caption-review find "a worker falls".');
  }
  if (options.queries === undefined) return findOne(args.join(" "), options, job);
  const footage = await footageFor({ ...options, scene: undefined });
  const queries = readQueries(
    options.queries,
    footage.map(({ name }) => name),
  )
    .map((query) => ({ ...query, video: query.video ?? options.scene ?? null }))
    .filter(({ video }) => options.scene === undefined || video === options.scene);
  const batch = await searchAll(footage, queries, await searcherFor(options, job), options.top);
  printResult(options, batch, () => describeBatch(batch));
}
