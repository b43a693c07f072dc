// Decides which sets of suspects to try next, and which are guilty. Suspects are numbered from 0.
import type { Standing } from "../trials/standing.ts";

/** What the trial of one set has shown. `failed`: its server did not run. */
export interface Outcome {
  standing: Standing | "failed";
  leansToLose: boolean;
}

export interface Cause {
  suspects: number[];
  kind: "alone" | "together" | "spread";
  /** The set whose trial measures its loss. */
  shownBy: number[];
}

export interface Inquiry {
  /** Empty when the causes are final. */
  next: number[][];
  causes: Cause[];
  /** The suspects that are not guilty alone. */
  rest: number[];
}

/**
 * Tries each suspect alone, and then the rest of the change without the guilty ones. Where that still loses, each of the
 * rest is left out in turn: those without which the loss goes away are guilty together.
 */
export function inquire(count: number, outcomeOf: (set: number[]) => Outcome | undefined): Inquiry {
  const all = Array.from({ length: count }, (_, suspect) => suspect);
  const standing = (set: number[]): Outcome["standing"] =>
    set.length === 0 ? "clear" : (outcomeOf(set)?.standing ?? "open");
  const open = (sets: number[][]): number[][] => sets.filter((set) => standing(set) === "open");
  const singles = all.map((suspect) => [suspect]);
  const causes = singles
    .filter((set) => standing(set) === "loses")
    .map((set): Cause => ({ suspects: set, kind: "alone", shownBy: set }));
  if (singles.some((set) => !outcomeOf(set))) return { next: singles, causes, rest: all };

  // Guessing how the open ones will end saves a round, and with it a start of REF.
  const seemsGuilty = (set: number[]): boolean =>
    standing(set) === "loses" || (standing(set) === "open" && Boolean(outcomeOf(set)?.leansToLose));
  const rest = all.filter((suspect) => !seemsGuilty([suspect]));
  const next = open([...singles, ...(rest.length > 1 ? [rest] : [])]);
  if (next.length > 0 || rest.length < 2 || standing(rest) !== "loses") return { next, causes, rest };

  const without = (suspect: number): number[] => rest.filter((other) => other !== suspect);
  const needed = rest.filter((suspect) => standing(without(suspect)) === "clear");
  const joint: Cause =
    needed.length > 0
      ? { suspects: needed, kind: "together", shownBy: rest }
      : { suspects: rest, kind: "spread", shownBy: rest };
  return { next: open(rest.map(without)), causes: [...causes, joint], rest };
}
