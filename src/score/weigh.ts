// One look at all that has been captured: the verdict so far, and what more would have to be captured.
import { decideAnswers, FEWEST_WINDOWS } from "./answers.ts";
import type { Findings } from "./blocking.ts";
import { type Doubts, findDoubts } from "./doubts.ts";
import { type Decision, decide, type Evidence } from "./verdict.ts";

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
        ? `${suspects.join(", ")} ${suspects.length === 1 ? "looks" : "look"} worse`
        : "Some chunks are much worse in HYP";
    obstacles.push(`${where}, and not all footage has been captured. Resume the run.`);
  }
  const chunks = scenes.flatMap(({ observed }) => observed);
  const decision = {
    ...decide({ ...look, incidents, obstacles }),
    ...(task === "answers" && {
      ...decideAnswers({ chunks, incidents: look.incidents, unscored, obstacles }),
      isSettled: chunks.length >= FEWEST_WINDOWS,
    }),
  };
  return {
    ...decision,
    doubts: decision.verdict === "worse" ? null : { ...doubts, inAll: doubts.inAll || !decision.isSettled },
  };
}
