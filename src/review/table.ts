import type { Assessment } from "../report/assess-run.ts";
import { summaryMarkdown } from "../report/markdown/documents.ts";
import { assessWithAllJudges, type OpenOptions } from "../report/open-run.ts";
import type { Report } from "../report/types.ts";
import { exportTables, scoreTables, type Table } from "../results/exporter.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { storedVerdict } from "../results/records.ts";
import { judgedOnly } from "../score/totals.ts";

function csvFiles(run: RunFolder, assessments: [Assessment, ...Assessment[]]): Table[] {
  // A scene without captions is scored from its CSV files, so they stay.
  const captioned = assessments[0].scenes.filter(({ fromTables }) => !fromTables);
  return captioned.flatMap(({ name, results }) =>
    results.flatMap(({ repeat }) => {
      const judges = assessments.map(({ report, scenes }) => {
        const result = scenes.find((scene) => scene.name === name)?.results.find((other) => other.repeat === repeat);
        return { name: report.judge.name, chunks: judgedOnly(result?.chunks ?? []) };
      });
      // Where the judgements are gone, empty files would replace the only scores that are left.
      return judges.some(({ chunks }) => chunks.length > 0) ? scoreTables(run.scene(name, repeat), judges) : [];
    }),
  );
}

/**
 * Scores the run afresh and writes its CSV files and `summary.md`. The tables that an imported folder came with are
 * replaced only with `rewrite`. The caller holds the lock.
 */
export async function writeTables(run: RunFolder, options: OpenOptions & { rewrite?: boolean } = {}): Promise<Report> {
  const assessments = await assessWithAllJudges(run, options);
  const [{ report, decision }] = assessments;
  const tables = [...csvFiles(run, assessments), { path: run.file("summary.md"), content: summaryMarkdown(report) }];
  if (!exportTables(run, tables, options.rewrite ?? false)) {
    const message =
      'The summary.md and CSV files that came with this folder do not show this result. To rewrite them, run "caption-review table".';
    report.problems.unshift({ message });
  }
  if (options.baseline && readManifest(run)) updateManifest(run, { baseline: options.baseline });
  if (!options.scenes?.length) {
    const { verdict, headline, total } = report;
    const chunkDeviation =
      decision.estimates.combined && decision.estimates.combined.standardError * Math.sqrt(total.chunks);
    storedVerdict.write(run, {
      verdict,
      headline,
      chunks: total.chunks,
      delta: total.delta.combined,
      interval: total.interval.combined,
      chunkDeviation,
    });
  }
  return report;
}
