import type { ChartAnswer, ChartOverview } from "../../../webview/charxiv/messages.ts";
import type { ChartReport } from "../../charxiv/report/types.ts";
import { UserError } from "../../platform/errors.ts";

interface Opened {
  report: ChartReport;
  images(): Promise<Map<number, string>>;
}

const opened = new Map<string, Opened>();

async function open(folder: string): Promise<Opened> {
  const { ChartRun } = await import("../../charxiv/run/chart-run.ts");
  const { openCheck } = await import("../../charxiv/report/open-check.ts");
  const { report, set } = await openCheck(ChartRun.at(folder));
  let images: ReturnType<Opened["images"]> | undefined;
  const check = { report, images: () => (images ??= set.images()) };
  opened.set(folder, check);
  return check;
}

export const chartCalls = {
  async listChartChecks({ resultsRoot }: { resultsRoot?: string }): Promise<{ name: string; folder: string }[]> {
    const { ChartRun } = await import("../../charxiv/run/chart-run.ts");
    return ChartRun.list({ resultsRoot: resultsRoot ?? process.env.RESULTS_ROOT }).map(({ parent, path }) => ({
      name: parent.name,
      folder: path,
    }));
  },

  async chartOverview({ folder }: { folder: string }): Promise<ChartOverview> {
    const { report } = await open(folder);
    return {
      ...report,
      answers: report.answers.map(({ key, kind, figure, question }) => ({ key, kind, figure, question })),
    };
  },

  async chartAnswer({ folder, key }: { folder: string; key: string }): Promise<ChartAnswer> {
    const { report, images } = opened.get(folder) ?? (await open(folder));
    const answer = report.answers.find((other) => other.key === key);
    if (!answer) throw new UserError("The check has changed since it was opened.", "Open it again.");
    const { imageUrl } = await import("../../charxiv/data/image-url.ts");
    const path = (await images()).get(answer.figure);
    return { ...answer, image: path ? await imageUrl(path) : null };
  },
};
