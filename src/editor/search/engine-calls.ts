import type { SearchArm, Searched, SourceSummary } from "../../../webview/search/messages.ts";
import type { ExportFormat, Moment, PlacedMoment } from "../../search/export/types.ts";
import type { SearchResult } from "../../search/types.ts";
import type { BoundaryAudit } from "../../video/audit.ts";
import type { FrameRate } from "../../video/time-base.ts";

const indexes = (): Promise<typeof import("./indexes.ts")> => import("./indexes.ts");

export const searchCalls = {
  async searchableRuns(choice: { resultsRoot?: string }): Promise<{ folder: string; name: string }[]> {
    const { listRuns, resultsRoot } = await import("../../results/run-folder.ts");
    const { runTitle } = await indexes();
    return listRuns(resultsRoot(choice)).map((run) => {
      try {
        return { folder: run.path, name: runTitle(run) };
      } catch {
        // One damaged run must not hide the others. Choosing it shows the cause.
        return { folder: run.path, name: run.name };
      }
    });
  },

  async searchableArms({ folder }: { folder: string }): Promise<SearchArm[]> {
    return (await indexes()).armsOf(folder);
  },

  async openSource(input: Searched): Promise<Omit<SourceSummary, "hasJudge">> {
    return (await indexes()).summarize(input);
  },

  async findMoments(input: Searched & { query: string; top: number }): Promise<SearchResult> {
    const { search } = await import("../../search/search.ts");
    return search((await indexes()).openIndex(input).index, input.query, { top: input.top });
  },

  async placeMoments(input: { moments: Moment[]; rate?: FrameRate }): Promise<PlacedMoment[]> {
    return (await import("../../search/export/place.ts")).placeMoments(input.moments, { rate: input.rate });
  },

  async auditScene(input: Searched & { scene: string; video: string }): Promise<BoundaryAudit> {
    const { auditBoundaries } = await import("../../video/audit.ts");
    const { durationMs } = await (await import("../../video/probe.ts")).probeVideo(input.video);
    const scene = (await indexes()).openIndex(input).footage.find(({ name }) => name === input.scene);
    return auditBoundaries(scene?.segments ?? [], durationMs);
  },

  async writeExport(input: {
    moments: PlacedMoment[];
    format: ExportFormat;
    title: string;
    path: string;
  }): Promise<void> {
    const { exportMoments } = await import("../../search/export/export-moments.ts");
    const { writeText } = await import("../../platform/files.ts");
    writeText(input.path, exportMoments(input.moments, input.format, input.title));
  },
};
