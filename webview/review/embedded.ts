import type { EmbeddedGroup } from "../../src/report/detail-types.ts";
import { answerLocally, listeners } from "../common/host.ts";
import type { ReviewTarget } from "./messages.ts";
import { chunkMarksOf, outlineOf } from "./outline.ts";

/** Serves the views of an exported page from the run that it holds. */
export function serveEmbeddedRun(json: string): ReviewTarget {
  const { otherGroups, ...first }: EmbeddedGroup & { otherGroups: EmbeddedGroup[] } = JSON.parse(json);
  let shown = first;
  answerLocally({
    overview: () => ({ outline: outlineOf(shown.report), running: false }),
    chunkMarks: ({ scene }) => chunkMarksOf(shown.report, scene),
    chunkDetails: ({ scene, ids, repeat }) =>
      shown.chunks.filter((chunk) => chunk.scene === scene && chunk.repeat === repeat && ids.includes(chunk.id)),
    showGroup({ group }) {
      shown = otherGroups.find(({ report }) => report.group === group) ?? first;
      for (const listener of listeners.changed) listener();
    },
  });
  return { view: "report", folder: "" };
}
