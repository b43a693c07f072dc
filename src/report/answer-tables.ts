import type { ArmName } from "../captions/types.ts";
// The figures of the answers task as rows of text, for Markdown, the terminal and the editor alike.
import type { AnswerMeasures, AnswerSummary } from "../score/answers.ts";
import { fixed } from "../score/wording.ts";
import type { AlertState } from "./alert-states.ts";
import type { ChunkRow, Scene } from "./types.ts";

const count = (value: number): string => String(Number(value.toFixed(1)));

const MEASURES: [name: string, cell: (arm: AnswerMeasures, all: AnswerSummary) => string][] = [
  ["Incidents caught", ({ caught }, { incidents }) => `${caught} of ${incidents}`],
  ["False alarms", ({ falseAlarms }) => count(falseAlarms)],
  ["False alarms an hour", ({ falseAlarmsAnHour }) => fixed(falseAlarmsAnHour, 1)],
  ["Seconds to the first alert", ({ secondsToAlert }) => fixed(secondsToAlert, 1)],
  ["Windows with no answer", ({ unanswered }, { windows }) => `${count(unanswered)} of ${windows}`],
];

export function describeCaught({ incidents, ref, hyp }: AnswerSummary): string {
  return `caught ${ref.caught} → ${hyp.caught} of ${incidents}, false alarms ${count(ref.falseAlarms)} → ${count(hyp.falseAlarms)}`;
}

/** The header comes first. */
export function answerRows(answers: AnswerSummary): string[][] {
  const rows = MEASURES.map(([name, cell]) => [name, cell(answers.ref, answers), cell(answers.hyp, answers)]);
  return [["Measure", "Old", "New"], ...rows];
}

/** The header comes first. */
export function answerSceneRows(scenes: Scene[]): string[][] {
  const rows = scenes.flatMap(({ name, answers }) => {
    if (!answers) return [];
    const { windows, incidents, ref, hyp } = answers;
    return [[name, ...[windows, incidents, ref.caught, hyp.caught, ref.falseAlarms, hyp.falseAlarms].map(count)]];
  });
  return [["Scene", "Windows", "Incidents", "Old caught", "New caught", "Old false", "New false"], ...rows];
}

/** Below 0 where HYP did worse: for ordering scenes, and no measure of its own. */
export function sceneChange({ answers, delta }: Pick<Scene, "answers" | "delta">): number {
  if (!answers) return delta.score ?? delta.combined ?? 0;
  const { ref, hyp } = answers;
  return 100 * (hyp.caught - ref.caught) - (hyp.falseAlarms - ref.falseAlarms) - (hyp.unanswered - ref.unanswered);
}

const BADNESS = { missed: 1, unanswered: 0.6, false: 0.5, caught: 0, quiet: 0 };

/** The same for a window of answers. */
export function alertChange({ ref, hyp }: Record<ArmName, AlertState>): number {
  return BADNESS[ref] - BADNESS[hyp];
}

export function chunkChange({ ref, hyp }: ChunkRow): number {
  if (ref.alert && hyp.alert) return alertChange({ ref: ref.alert, hyp: hyp.alert });
  return (hyp.score ?? 0) - (ref.score ?? 0);
}
