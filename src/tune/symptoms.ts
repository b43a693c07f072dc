// What the trials of candidates look for. They only choose whom to review, so they may be quick and lenient.
import { holdsAnswers } from "../captions/task.ts";
import type { PlacedPlan } from "../review/turns.ts";
import { cutScenes } from "../trials/plan.ts";
import { piecesOf } from "../trials/sample.ts";
import {
  chunkSymptom,
  faultMeasure,
  figureMeasure,
  type Incident,
  incidentSymptom,
  type Symptom,
} from "../trials/symptoms.ts";
import type { Trial } from "../trials/trial.ts";

/** All candidates get the first round, and only a few the later ones. */
const PORTION = { chunks: 30, doubles: true };
/** Half of each size is the least loss that drops a candidate. */
const SIZES = { inMargins: 4 / 3, incidents: 0.5, falseAlarms: 0.1 };

/** The first is what accuracy is plotted by, and `sampled` the one that is taken evenly from all footage. */
export async function symptomsOf(
  group: PlacedPlan,
  trials: Trial[],
): Promise<{ symptoms: [Symptom, ...Symptom[]]; sampled: Symptom }> {
  const { rounds } = group.placed;
  const scenes = cutScenes(group, trials);
  const incidents: Incident[] = [];
  for (const [at, scene] of rounds.setting.scenes.entries()) {
    const cut = scenes[at];
    for (const time of (await rounds.truthOf(scene, undefined)).incidents)
      if (cut) incidents.push({ scene: cut, time });
  }
  const truth = rounds.setting.scenes.flatMap((scene) => scene.truth?.capture.chunks ?? []);
  const isAnswers = group.task === null ? holdsAnswers(truth) : group.task === "answers";
  const sampled = isAnswers
    ? chunkSymptom(faultMeasure("falseAlarms", "false alarms"), piecesOf(scenes), {
        size: SIZES.falseAlarms,
        ...PORTION,
      })
    : chunkSymptom(figureMeasure("score"), piecesOf(scenes), {
        size: SIZES.inMargins * group.group.config.margin,
        ...PORTION,
      });
  if (incidents.length === 0) return { symptoms: [sampled], sampled };
  const caught = incidentSymptom(incidents, { size: SIZES.incidents, windows: isAnswers ? 36 : 9 });
  return { symptoms: isAnswers ? [caught, sampled] : [sampled, caught], sampled };
}
