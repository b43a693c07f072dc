// Reads where a run stands, and puts that into its report.

import { existsSync } from "node:fs";
import { readCheckout, staleness } from "../change/stale.ts";
import { isInside } from "../platform/locations.ts";
import type { RunFolder } from "../results/layout.ts";
import { type Manifest, readManifest } from "../results/manifest.ts";
import { progressOf } from "../results/progress.ts";
import { rememberedFile, statusOf } from "../results/run-folder.ts";
import type { Verdict } from "../score/types.ts";
import { nameOption } from "../spec/naming.ts";
import type { ChecklistItem } from "./checklist.ts";
import { headingOf, type RunState, type Standing, verdictThatHolds } from "./standing.ts";
import type { Report } from "./types.ts";

function caveatOf({ kind, status, failure, stale, measured, ownJudge }: RunState, name: string): string | null {
  const soFar = measured === "worse" ? "What it has so far is worse." : "It gives no verdict.";
  const goOn =
    kind === "compare"
      ? "Compare the files again."
      : stale.length === 0 && `Go on with ${nameOption("resume", name)}; finished work is kept.`;
  const sentences = [
    ...{
      running: ["The run is still going on, so its verdict can turn."],
      stopped: ["The run was stopped before its end.", soFar, goOn],
      failed: ["The run failed.", failure, soFar, goOn],
      captured: ["Nothing has been judged yet.", goOn],
      finished: [],
    }[status],
    ...(stale.length > 0 ? [...stale, "Review the change again."] : []),
    kind === "noise-floor" && "Both arms had the same settings, so this says nothing about any change.",
    ownJudge && `The run's own judge is ${ownJudge}.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

function standingOf(state: RunState, name: string): Standing {
  return { ...state, heading: headingOf(state), caveat: caveatOf(state, name) };
}

/** What scoring one group shows. `withStanding` settles the rest, for the whole run. */
export function groupStanding(
  manifest: Manifest | null,
  nothingToCapture: boolean,
  measured: Verdict,
  judge: string,
): Standing {
  const own = manifest?.judge?.name ?? judge;
  return standingOf(
    {
      kind: manifest?.kind ?? null,
      status: manifest?.status ?? "finished",
      failure: null,
      progress: { done: 0, of: 0 },
      stale: [],
      measured,
      nothingToReview: measured === "unchanged" && nothingToCapture,
      ownJudge: own === judge ? null : own,
    },
    "",
  );
}

/**
 * A run folder can come from anyone and name any repository. So git runs only where the user made the run, or in a
 * repository that one of the `trusted` folders belongs to.
 */
export function mayRunGit(run: RunFolder, repository: string | null, trusted = [process.cwd()]): boolean {
  return repository !== null && (existsSync(rememberedFile(run)) || trusted.some((path) => isInside(repository, path)));
}

/** Whether every scene that the report covers has its scores. */
export function isJudged({ scenes, pendingScenes }: Report): boolean {
  return pendingScenes.length === 0 && scenes.length > 0 && scenes.every(({ chunks }) => chunks > 0);
}

/** What a run that does not hold has seen so far, or saw then, meets no condition of a pass. */
function heldChecklist(checklist: ChecklistItem[], { status, stale }: RunState): ChecklistItem[] {
  return checklist.map((item) => {
    if (item.id === "change" && stale.length > 0)
      return {
        ...item,
        met: false,
        note: "",
        missing: ["It is no longer the change that was tested.", ...item.missing],
      };
    const isOpen = status !== "finished" && item.met && (item.id === "footage" || item.id === "incidents");
    return isOpen ? { ...item, met: null, note: "The run has not finished." } : item;
  });
}

/** The report as it may be shown. `known` replaces what would be read from the run's folder and its repository. */
export async function withStanding(
  run: RunFolder,
  report: Report,
  known: Partial<Pick<RunState, "status" | "stale">> = {},
): Promise<Report> {
  const [manifest, { change }] = [readManifest(run), report];
  const isOnChange = change !== null && manifest?.kind !== "noise-floor";
  const stored = manifest ? statusOf(run, manifest) : "finished";
  const status = known.status ?? (stored === "captured" && isJudged(report) ? "finished" : stored);
  const { nothingToReview, ownJudge, verdict: measured } = report;
  const state: RunState = {
    ...{ kind: manifest?.kind ?? null, status, progress: progressOf(run), measured, ownJudge },
    failure: status === "failed" ? (manifest?.failure ?? null) : null,
    stale:
      known.stale ??
      (isOnChange ? await staleness(change, mayRunGit(run, change.repository) ? readCheckout : undefined) : []),
    nothingToReview: nothingToReview && measured === "unchanged",
  };
  const standing = standingOf(state, run.name);
  const held = <Part extends { verdict: Verdict }>(part: Part): Part => ({
    ...part,
    verdict: verdictThatHolds(state, part.verdict),
  });
  const headed = (headline: string, heading: string): string =>
    standing.caveat ? `${heading}: ${headline.replace(/^(\w+|Nothing to review): /, "")}` : headline;
  return {
    ...held(report),
    ...standing,
    headline: headed(report.headline, standing.heading),
    groups: report.groups.map((group) => ({
      ...held(group),
      headline: headed(group.headline, headingOf({ ...state, measured: group.verdict })),
    })),
    checklist: heldChecklist(report.checklist, state),
    otherJudges: report.otherJudges.map(held),
  };
}
