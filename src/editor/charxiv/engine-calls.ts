import { existsSync } from "node:fs";
import type { ChartAnswer, ChartOverview } from "../../../webview/charxiv/messages.ts";
import type { ChartReport } from "../../charxiv/report/types.ts";
import { ChartRun } from "../../charxiv/run/chart-run.ts";
import { describeError, UserError } from "../../platform/errors.ts";
import { readManifest } from "../../results/manifest.ts";
import { allInEditorWords } from "../editor-words.ts";
import { staleSince } from "../review/engine/freshness.ts";

interface Opened {
  report: ChartReport;
  images(): Promise<Map<number, string>>;
}

const opened = new Map<string, Opened>();

interface Place {
  folder: string;
  /** The charts in Settings, which stand in where a check's own have moved. */
  data?: string;
}

async function open({ folder, data }: Place): Promise<Opened> {
  const { openCheck } = await import("../../charxiv/report/open-check.ts");
  const { withChartStanding } = await import("../../charxiv/report/standing.ts");
  const stored = ChartRun.at(folder);
  const [own, change] = [stored.read().data, readManifest(stored)?.change];
  const { report: scored, set } = await openCheck(stored, own === "demo" || existsSync(own) ? own : data);
  const report = await withChartStanding(stored, scored, change ? await staleSince(stored, change) : []);
  let images: ReturnType<Opened["images"]> | undefined;
  const check = { report, images: () => (images ??= set.images()) };
  opened.set(folder, check);
  return check;
}

export const chartCalls = {
  /** Why these charts cannot be read. Null if they can. */
  async chartDataProblem({ data }: { data: string }): Promise<string | null> {
    const { readChartSet } = await import("../../charxiv/data/chart-set.ts");
    const cause = (error: unknown): string => (error instanceof UserError ? error.reason : describeError(error));
    return readChartSet(data, "val").then(() => null, cause);
  },

  /** Whether going on with a check may need its key, which is never stored. */
  async chartCheckAsksApi({ folder }: Place): Promise<boolean> {
    return Boolean((await import("../../core/resume.ts")).rememberedSpec(ChartRun.at(folder)).apiUrl);
  },

  async chartOverview(place: Place): Promise<ChartOverview> {
    const { report } = await open(place);
    return {
      ...report,
      ...allInEditorWords({ gaps: report.gaps, reasons: report.reasons, notes: report.notes }),
      answers: report.answers.map(({ key, kind, figure, question }) => ({ key, kind, figure, question })),
    };
  },

  async chartAnswer({ key, ...place }: Place & { key: string }): Promise<ChartAnswer> {
    const { report, images } = opened.get(place.folder) ?? (await open(place));
    const answer = report.answers.find((other) => other.key === key);
    if (!answer) throw new UserError("The check has changed since it was opened.", "Open it again.");
    const { imageUrl } = await import("../../charxiv/data/image-url.ts");
    const path = (await images()).get(answer.figure);
    return { ...answer, image: path ? await imageUrl(path) : null };
  },
};
