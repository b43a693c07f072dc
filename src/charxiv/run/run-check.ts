import { groupName } from "../../change/summary.ts";
import type { JobContext } from "../../core/job.ts";
import { inRun } from "../../core/lifecycle.ts";
import { rememberSpec } from "../../core/resume.ts";
import type { Model } from "../../models/types.ts";
import { redact } from "../../platform/secrets.ts";
import { changeKey } from "../../results/check-results.ts";
import type { RunFolder } from "../../results/layout.ts";
import type { WorkerSpec } from "../../workers/kinds.ts";
import type { ChartReport } from "../report/types.ts";
import type { ChartQuestion, ChartSet } from "../types.ts";
import { askWhatIsLeft } from "./ask-arms.ts";
import type { ChartRun } from "./chart-run.ts";
import { gradeCheck } from "./grade-check.ts";
import { groupOn } from "./placement.ts";
import type { Subjects } from "./subjects.ts";

/** The review, if there is one, has seen which settings reached the servers. */
function settingDoubts({ change }: Subjects, review: RunFolder | null): { obstacles: string[]; unverified: string[] } {
  const settings = (review && change && groupOn(review, change)?.change?.settings) ?? change?.settings ?? [];
  return {
    obstacles: settings.flatMap(({ name, status, evidence }) =>
      status === "not applied" ? `${name} was not applied. ${evidence}` : [],
    ),
    unverified: settings.flatMap(({ name, status, kind }) =>
      status === "unverified" && kind !== "request" ? name : [],
    ),
  };
}

interface Checking {
  spec: WorkerSpec;
  set: ChartSet;
  questions: ChartQuestion[];
  images: Map<number, string>;
  judge: Model | null;
  subjects: Subjects;
  identity: string;
  review: RunFolder | null;
  /** The change's other groups, which have checks of their own. */
  others: string[];
}

export function runCheck(check: ChartRun, checking: Checking, job: JobContext): Promise<ChartReport> {
  const { spec, set, questions, images, judge, subjects, identity, review, others } = checking;
  const { change } = subjects;
  const group = change && others.length > 0 ? groupName(change) : null;
  async function work(): Promise<ChartReport> {
    if (!check.exists()) check.create(set, { paired: subjects.arms.length > 1 });
    rememberSpec(check, spec);
    const { obstacles, unverified } = settingDoubts(subjects, review);
    check.update({
      limit: spec.limit ?? null,
      obstacles: [...subjects.obstacles, ...obstacles],
      unverified,
      notes: [
        ...(group
          ? [`This check is of ${group} alone. The change also reaches ${others.join("; ")}, checked apart.`]
          : []),
        ...subjects.notes,
      ],
      change: change && changeKey(change),
    });
    job.emit({ type: "run", folder: check.path });
    await askWhatIsLeft(check, subjects, questions, images, job).catch(async (error) => {
      // What was answered still bounds the score.
      const hasAnswers = subjects.arms.some((arm) => check.responses(arm, questions).size > 0);
      if (hasAnswers && !job.signal.aborted) await gradeCheck(check, set, judge, job).catch(() => {});
      throw error;
    });
    return gradeCheck(check, set, judge, job);
  }
  const subject = spec.demo ? "demo" : change ? group : redact(subjects.description);
  return inRun({ claimRun: () => check, manifest: { kind: "charts", identity, change, subject }, work }, job);
}
