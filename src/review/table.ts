import { writeDerived } from "../platform/files.ts";
import type { Assessment } from "../report/assess-run.ts";
import { summaryMarkdown } from "../report/markdown/documents.ts";
import { assessWithAllJudges, type OpenOptions } from "../report/open-run.ts";
import type { Report } from "../report/types.ts";
import type { RunFolder } from "../results/layout.ts";
import { readManifest, updateManifest } from "../results/manifest.ts";
import { storedVerdict } from "../results/records.ts";
import { writeScoreTables } from "../results/score-tables.ts";
import { judgedOnly } from "../score/totals.ts";

function writeCsvFiles(run: RunFolder, assessments: [Assessment, ...Assessment[]]): void {
  for (const { name, results, fromTables } of assessments[0].scenes) {
    // Without captions the CSV files are the source, not a product.
    if (fromTables) continue;
    for (const { repeat } of results) {
      const judges = assessments.map(({ report, scenes }) => {
        const result = scenes.find((scene) => scene.name === name)?.results.find((other) => other.repeat === repeat);
        return { name: report.judge.name, chunks: judgedOnly(result?.chunks ?? []) };
      });
      // Nor are they replaced by empty ones when the judge files are gone.
      if (judges.some(({ chunks }) => chunks.length > 0)) writeScoreTables(run.scene(name, repeat), judges);
    }
  }
}

/** The `table` stage: scores the run afresh and writes its CSV files and `summary.md`. The caller holds the lock. */
export async function writeTables(run: RunFolder, options: OpenOptions = {}): Promise<Report> {
  const assessments = await assessWithAllJudges(run, options);
  const [{ report, decision }] = assessments;
  writeCsvFiles(run, assessments);
  writeDerived(run.file("summary.md"), summaryMarkdown(report));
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
