import type { ChunkDetail } from "../../src/report/detail-types.ts";
import type { Report } from "../../src/report/types.ts";
import { answerLocally } from "../common/host.ts";
import type { ReviewTarget } from "./messages.ts";
import { chunkMarksOf, outlineOf } from "./outline.ts";

/** Serves the views of an exported page from the run that it holds. */
export function serveEmbeddedRun(json: string): ReviewTarget {
  const { report, chunks }: { report: Report; chunks: ChunkDetail[] } = JSON.parse(json);
  answerLocally({
    overview: () => ({ outline: outlineOf(report), running: false }),
    chunkMarks: ({ scene }) => chunkMarksOf(report, scene),
    chunkDetails: ({ scene, ids, repeat }) =>
      chunks.filter((chunk) => chunk.scene === scene && chunk.repeat === repeat && ids.includes(chunk.id)),
  });
  return { view: "report", folder: "" };
}
