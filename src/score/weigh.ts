// One look at all that has been captured: the verdict so far, and what more would have to be captured.
import { decideAnswers } from "./answers.ts";
import type { Findings } from "./blocking.ts";
import { type Doubts, findDoubts } from "./doubts.ts";
import { type Decision, decide, type Evidence } from "./verdict.ts";
import { listNames } from "./wording.ts";

/** With no false alarm in so many, one in a hundred windows is ruled out. */
const FEWEST_SAMPLED_WINDOWS = 300;

export interface Look extends Evidence, Findings {
  /** The scenes of which some footage has not been captured. */
  sampled: string[];
}

export interface Weighing extends Decision {
  /** Null once the change is known to be worse. */
  doubts: Doubts | null;
}

export function weigh(look: Look): Weighing {
  const { task, scenes, sampled, unscored, isAccepted } = look;
  const incidents = look.incidents.filter(({ scene, chunk }) => !isAccepted(scene, chunk));
  const doubts = findDoubts({ ...look, incidents }, look.alarms);
  const suspects = doubts.scenes.filter((name) => sampled.includes(name));
  const obstacles = [...look.obstacles];
  if (suspects.length > 0 || (doubts.inAll && sampled.length > 0)) {
    const where =
      suspects.length > 0
        ? `${listNames(suspects)} ${suspects.length === 1 ? "looks" : "look"} worse`
        : "Some chunks are much worse with the new config";
    obstacles.push(`${where}, and not all footage has been captured. Resume the run.`);
  }
  const chunks = scenes.flatMap(({ observed }) => observed);
  const isThin = task === "answers" && sampled.length > 0 && chunks.length < FEWEST_SAMPLED_WINDOWS;
  if (isThin) obstacles.push(`A sample of ${chunks.length} windows could miss rare false alarms. Resume the run.`);
  const decision = decide({ ...look, incidents, obstacles });
  if (task === "answers") {
    const answered = decideAnswers({ ...look, chunks, unscored, obstacles });
    Object.assign(decision, answered, { isSettled: answered.verdict === "worse" || !isThin });
  }
  return {
    ...decision,
    doubts: decision.verdict === "worse" ? null : { ...doubts, inAll: doubts.inAll || !decision.isSettled },
  };
}
