// Words what the trials and reviews of the candidates showed.
import { describeTimeSaved } from "../report/savings-wording.ts";
import { isPass } from "../report/standing.ts";
import type { Report } from "../report/types.ts";
import type { TunedCandidate, Tuning } from "../results/tuning.ts";
import type { Reserved } from "../review/rounds.ts";
import { startsIn } from "../rounds/spans.ts";
import { shownInterval } from "../score/interval.ts";
import { counted } from "../score/wording.ts";
import { nameOption } from "../spec/naming.ts";
import type { TrialResult } from "../trials/trial-run.ts";
import { asSets } from "./candidates.ts";
import type { Candidate } from "./plan.ts";
import type { Runner } from "./race.ts";

export interface Entrant extends Runner {
  candidate: Candidate;
  result: TrialResult | undefined;
  review: Report | undefined;
  trialFolder: string;
}

function stateOf({ candidate, result, review, standing }: Entrant): Pick<TunedCandidate, "state" | "text"> {
  if (!candidate.trial) return { state: "base", text: "These are the base revision's values." };
  if (review)
    return {
      state: isPass(review.verdict) ? "passes" : "held up",
      text: `Its review is ${review.verdict}. ${review.reasons[0] ?? ""}`.trim(),
    };
  if (result?.failure) return { state: "did not run", text: result.failure };
  const figures =
    result?.readings.flatMap(({ reading }) => reading?.text ?? []).join("; ") || "nothing could be scored";
  return { state: standing === "loses" ? "loses" : "not reviewed", text: `In its trial: ${figures}.` };
}

function figuresOf({ candidate, result, review }: Entrant): Pick<TunedCandidate, "delta" | "interval" | "timeSaved"> {
  if (!candidate.trial) return { delta: 0, interval: null, timeSaved: 0 };
  const reading = result?.readings[0]?.reading;
  // Every candidate's time is its trial's, as they were ranked by that.
  const timeSaved = result?.assessment?.report.savings.time?.saved ?? null;
  // The trial chose it, so the review's figure is the fairer one.
  if (review && review.total.delta.score !== null)
    return { delta: review.total.delta.score, interval: review.total.interval.score, timeSaved };
  return {
    delta: reading?.mean ?? null,
    interval: reading ? shownInterval(reading, reading.samples) : null,
    timeSaved,
  };
}

export function withFrontier<Point extends Pick<TunedCandidate, "delta" | "timeSaved">>(
  points: Point[],
): (Point & { frontier: boolean })[] {
  const known = points.flatMap(({ delta, timeSaved }) =>
    delta === null || timeSaved === null ? [] : { delta, timeSaved },
  );
  return points.map((point) => {
    const { delta, timeSaved } = point;
    if (delta === null || timeSaved === null) return { ...point, frontier: false };
    const isBeaten = known.some(
      (other) =>
        other.delta >= delta && other.timeSaved >= timeSaved && (other.delta > delta || other.timeSaved > timeSaved),
    );
    return { ...point, frontier: !isBeaten };
  });
}

function headlineOf(winner: Entrant | undefined, entrants: Entrant[]): string {
  const settings = winner ? asSets(winner.candidate.shown).join(", ") : "";
  if (winner?.review)
    return `The cheapest candidate that passes is ${settings}: ${describeTimeSaved(winner.review.savings)}.`;
  if (winner) return `No cheaper candidate passes. Keep the base revision's ${settings}.`;
  const untried = entrants.filter(({ standing }) => standing !== "loses" && standing !== "out").length;
  return untried > 0
    ? `No candidate has passed. ${counted(untried, "other")} showed no sure loss and had no review.`
    : `None of the ${counted(entrants.length, "candidate")} passes.`;
}

/** Incidents count one by one, so they are no part of the sample. */
function footageNote({ scenes, incidents, total }: Report, seen: Reserved): string {
  const again = scenes.flatMap(({ name, perChunk }) =>
    perChunk.filter(
      ({ id, window }) =>
        seen.get(name)?.some((span) => startsIn(span, window)) &&
        !incidents.some(({ scene, chunk }) => scene === name && chunk === id),
    ),
  ).length;
  const used = `Its review used ${counted(total.chunks, "chunk")}`;
  return again > 0
    ? `${used}. The other footage was not enough, so ${again} of them are from the sample that chose it, captured anew.`
    : `${used}, none from the sample that chose it.`;
}

export function tuningOf(
  entrants: Entrant[],
  winner: Entrant | undefined,
  seen: Reserved,
  facts: Pick<Tuning, "measure" | "clients" | "chunks">,
): Tuning {
  const ordered = entrants.toSorted((a, b) => a.cost - b.cost);
  const candidates = withFrontier(
    ordered.map((entrant) => ({
      settings: entrant.candidate.shown,
      ...stateOf(entrant),
      ...figuresOf(entrant),
      folder: entrant.review?.folder ?? (entrant.result?.assessment ? entrant.trialFolder : null),
    })),
  );
  const reports = entrants.flatMap(({ result }) => result?.assessment?.report ?? []);
  const heldUp = ordered.flatMap(({ review, candidate }) =>
    review && !isPass(review.verdict)
      ? `${asSets(candidate.shown).join(", ")} is ${review.verdict}. ${review.reasons[0] ?? ""}`.trim()
      : [],
  );
  const notes = [
    ...(winner?.review ? [footageNote(winner.review, seen)] : []),
    ...heldUp,
    ...(winner || heldUp.length > 0 ? [] : [`Give ${nameOption("try")} values nearer to the base revision's.`]),
    ...new Set(reports.flatMap(({ savings }) => savings.unfair.map((cause) => `The timing may be unfair: ${cause}`))),
    ...(reports.some(({ savings }) => !savings.time)
      ? ["These servers cannot be timed, so candidates are ranked by their tokens."]
      : []),
  ];
  const best = (winner && candidates[ordered.indexOf(winner)]) ?? null;
  return {
    headline: headlineOf(winner, entrants),
    notes,
    ...facts,
    best,
    candidates,
    simulated: reports.some(({ simulated }) => simulated),
  };
}
