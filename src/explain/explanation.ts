// Words what the trials showed.
import { sum } from "../platform/arithmetic.ts";
import type { Explanation } from "../results/explanation.ts";
import { interval95, shownInterval } from "../score/interval.ts";
import { formatInterval, signed } from "../score/wording.ts";
import type { Reading } from "../trials/symptoms.ts";
import type { Cause, Inquiry, Outcome } from "./inquiry.ts";
import type { Suspect } from "./suspects.ts";

/** What is known of one set of suspects. */
export interface Evidence extends Outcome {
  /** Of the measure that causes are reported by. */
  reported: Reading | null;
  /** Of the symptoms that decide guilt, the review's main one first. */
  tested: (Reading | null)[];
  failure: string | null;
  folder: string | null;
}

const joined = (names: string[]): string => new Intl.ListFormat("en-GB").format(names);

function figures({ reported, tested }: Evidence): string {
  const interval = reported && shownInterval(reported, reported.samples);
  const first = reported && reported.text + (interval ? ` (95% interval ${formatInterval(interval)})` : "");
  const others = tested.flatMap((reading) => (reading && reading.text !== reported?.text ? reading.text : []));
  return [...(first ? [first] : []), ...others].join("; ") || "nothing could be scored";
}

function describeCause({ kind }: Cause, names: string[], share: number, evidence: Evidence): string {
  const part = share > 0.995 ? "the loss" : `${Math.round(share * 100)}% of the loss`;
  if (kind === "spread") return `Adds to ${part}, which no few settings explain: ${figures(evidence)}.`;
  const how =
    kind === "alone" ? "" : names.length > 1 ? ", only in combination" : ", only beside other changed settings";
  return `Causes ${part}${how}: ${figures(evidence)}.`;
}

function briefOf({ share, delta }: Explanation["causes"][number], measure: string): string {
  return `Guilty (${share > 0.995 ? "" : `${Math.round(share * 100)}%, `}${measure} ${signed(delta, 3)})`;
}

function acquittal(
  alone: Evidence | undefined,
  rest: Evidence | undefined,
): Omit<Explanation["settings"][number], "name" | "sources"> {
  const hasRun = alone && !alone.failure;
  const finding = (hasRun ? alone : rest)?.standing === "clear" ? "clear" : "unsure";
  const state = finding === "clear" ? "No loss found" : "Not settled";
  return hasRun
    ? { finding, text: `${state}: ${figures(alone)}.`, brief: `${state} (${alone.reported?.text ?? "no score"})` }
    : {
        finding,
        text: `${state} beside the others, and it does not run alone. ${alone?.failure ?? ""}`.trim(),
        brief: state,
      };
}

function describeRest(rest: Evidence | undefined): string | null {
  if (!rest) return null;
  if (rest.failure) return `What is left without them did not run. ${rest.failure}`;
  const state = rest.standing === "clear" ? "shows no loss" : "may still lose";
  return `What is left without them ${state} on this sample: ${figures(rest)}.`;
}

function headlineOf(causes: Explanation["causes"], whole: Evidence | undefined): string {
  if (causes.length > 0)
    return `The loss comes from ${causes.map(({ settings }) => joined(settings)).join(", and from ")}.`;
  if (whole?.failure) return `No setting loses alone, and the whole change did not run. ${whole.failure}`;
  return `No setting could be shown to cause the loss. The whole change on another sample: ${whole ? figures(whole) : "not tried"}.`;
}

/** By the main symptom where every cause has it. Otherwise each symptom counts alike, so a cause of another has its share. */
function sharesOf(causes: Evidence["tested"][]): number[] {
  const haveMain = causes.every(([main]) => main && interval95(main)[1] < 0);
  const losses = causes.map((readings) =>
    readings.slice(0, haveMain ? 1 : undefined).map((reading) => Math.max(0, -(reading?.mean ?? 0))),
  );
  const weights = losses.map((own) =>
    sum(own.map((loss, at) => loss && loss / sum(losses.map((other) => other[at] ?? 0)))),
  );
  return weights.map((weight) => weight / sum(weights) || 0);
}

export function explanationOf(
  suspects: Suspect[],
  inquiry: Inquiry,
  evidenceOf: (set: number[]) => Evidence | undefined,
  facts: Pick<Explanation, "measure" | "chunks">,
): Explanation {
  const found = inquiry.causes.flatMap((cause) => {
    const evidence = evidenceOf(cause.shownBy);
    return evidence ? { cause, evidence } : [];
  });
  const shares = sharesOf(found.map(({ evidence }) => evidence.tested));
  const causes = found
    .map(({ cause, evidence }, at) => {
      const settings = cause.suspects.flatMap((suspect) => suspects[suspect]?.names ?? []);
      const share = shares[at] ?? 0;
      const { reported, folder } = evidence;
      const [delta, interval] = [reported?.mean ?? 0, reported && shownInterval(reported, reported.samples)];
      return {
        settings,
        delta,
        interval,
        share,
        kind: cause.kind,
        text: describeCause(cause, settings, share, evidence),
        folder,
      };
    })
    .sort((a, b) => b.share - a.share || a.delta - b.delta);
  const rest = evidenceOf(inquiry.rest);
  const left = inquiry.rest.filter((suspect) => !inquiry.causes.some((cause) => cause.suspects.includes(suspect)));
  const settings = suspects.flatMap((suspect, number) =>
    suspect.names.map((name) => {
      const cause = causes.find((one) => one.settings.includes(name));
      const own = suspect.settings.filter((setting) => setting.name === name);
      const sources = own.flatMap(({ source, alsoAt = [] }) => [...(source ? [source] : []), ...alsoAt]);
      return {
        name,
        sources,
        ...(cause
          ? { finding: "guilty" as const, text: cause.text, brief: briefOf(cause, facts.measure) }
          : acquittal(evidenceOf([number]), rest)),
      };
    }),
  );
  return {
    headline: headlineOf(causes, rest),
    ...facts,
    causes,
    settings,
    rest: causes.length > 0 ? describeRest(evidenceOf(left)) : null,
  };
}
