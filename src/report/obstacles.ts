import { CONFIG_FILE } from "../change/config.ts";
import type { ChangeSummary } from "../change/types.ts";
import { describeSource } from "../change/variables.ts";
import type { Manifest } from "../results/manifest-schema.ts";
import type { CheckResult } from "../results/records.ts";
import { capitalised, counted, listNames } from "../score/wording.ts";
import { nameOption } from "../spec/naming.ts";
import { type ChecklistItem, checklistOf, type Finding } from "./checklist.ts";
import type { RepeatResult } from "./repeat-result.ts";
import type { SceneResult } from "./scene-result.ts";

export function unreadObstacles({ unread }: ChangeSummary): string[] {
  return unread.flatMap(({ source, cause, set, attested }) => {
    const place = describeSource(source);
    const test = nameOption("set", set ?? "KEY=VALUE");
    return attested
      ? []
      : `${place} was not tested: ${cause}. Test it with ${test}, or vouch for it with ${nameOption("attest", place)}.`;
  });
}

/** A setting is seen to arrive, or not, only once a pair has been captured. */
function settingObstacles({ settings }: ChangeSummary, captured: boolean): string[] {
  return settings.flatMap(({ name, status, evidence, source }) => {
    const setting = source ? `${name} (${describeSource(source)})` : name;
    if (status === "not applied") return `${setting} was not applied, so the change was not tested. ${evidence}`.trim();
    if (status !== "unverified" || !captured) return [];
    return `${setting} was not seen to reach the server. If you know that it did, resume this run with ${nameOption("attest", name)}.`;
  });
}

const MADE_ELSEWHERE = "These captions were made elsewhere";

function wholeChange(manifest: Manifest | null, captured: boolean): Finding {
  const missing = manifest?.obstacles ?? [];
  const change = manifest?.change;
  if (!change) return { missing, unchecked: true, note: `${MADE_ELSEWHERE}, so no change was read.` };
  const attested =
    change.settings.filter(({ status }) => status === "attested").length +
    change.unread.filter(({ attested }) => attested).length;
  return {
    missing: [...missing, ...unreadObstacles(change), ...settingObstacles(change, captured)],
    unchecked: !captured,
    note: !captured
      ? "Nothing has been captured."
      : attested > 0
        ? `The reviewer vouches for ${counted(attested, "edit")}.`
        : "",
  };
}

const PARTS = { prompt: "prompt", frames: "frames", size: "size", chunkLength: "chunk length" };
const STAND_INS = {
  prompt: `the built-in default (name yours in ${CONFIG_FILE})`,
  frames: "the server's own settings",
  size: "the server's own settings",
  chunkLength: "10 s by default",
};

/** It never blocks: a repository that names no prompt is still reviewed, and the report says with what. */
function ownQuestion(manifest: Manifest | null): Finding {
  const question = manifest?.change?.question;
  if (!question) {
    const cause = manifest?.change ? "This run does not record it" : MADE_ELSEWHERE;
    return { unchecked: true, note: `${cause}, so whose prompt and frames were used is unknown.` };
  }
  const byOrigin = new Map<string, string[]>();
  for (const part of Object.keys(PARTS) as (keyof typeof PARTS)[]) {
    const origin = question[part] ?? STAND_INS[part];
    byOrigin.set(origin, [...(byOrigin.get(origin) ?? []), PARTS[part]]);
  }
  const sentences = [...byOrigin].map(([origin, parts]) => `${capitalised(parts.join(", "))}: ${origin}.`);
  return { unchecked: question.prompt === null, note: sentences.join(" ") };
}

function allFootage(manifest: Manifest | null, scenes: SceneResult[], unshown: string[]): Finding {
  const absent = manifest?.absentScenes ?? [];
  const missing = absent.flatMap(({ name, lacksVideo }) =>
    lacksVideo ? `Scene ${name} has no video. Put it in place, then go on with ${nameOption("resume")}.` : [],
  );
  const pending = scenes.filter(({ failures }) => failures.some((failure) => failure.pending)).map(({ name }) => name);
  if (pending.length > 0) {
    const unfinished = `${listNames(pending)} ${pending.length === 1 ? "is" : "are"} not finished`;
    missing.push(
      `The capture is incomplete: ${unfinished}. ${manifest?.failure ?? `Go on with ${nameOption("resume")}.`}`,
    );
  }
  for (const { name, failures } of scenes) {
    for (const { error, pending } of failures)
      if (!pending) missing.push(`Scene ${name} could not be scored. ${error.message}`);
  }
  const leftOut = [...absent.map(({ name }) => name), ...unshown];
  const note = leftOut.length > 0 ? `The reviewer left out ${listNames(leftOut)}.` : "";
  return { missing, note, unchecked: leftOut.length > 0 };
}

/** Causes that belong to none of the five. */
function otherObstacles(checks: CheckResult[]): string[] {
  return checks.flatMap(({ check, verdict }) =>
    verdict === "worse" ? `The ${check} check found the new config worse than the old one.` : [],
  );
}

interface Circumstances {
  manifest: Manifest | null;
  scenes: SceneResult[];
  /** The run's scenes that this report leaves out. */
  unshown: string[];
  checks: CheckResult[];
  control: Finding;
  /** Of the lost incidents and added faults that no reviewer has accepted. */
  blocking: string[];
}

/** What rules out a pass whatever the scores say: by the items of the checklist, and as one list. */
export function findObstacles({ manifest, scenes, unshown, checks, control, blocking }: Circumstances): {
  checklist: ChecklistItem[];
  obstacles: string[];
} {
  const results = scenes.flatMap((scene) => scene.results);
  const withScenes = (id: keyof RepeatResult["obstacles"], finding: Finding): Finding => ({
    ...finding,
    missing: [...(finding.missing ?? []), ...results.flatMap(({ obstacles }) => obstacles[id])],
  });
  const incidents = scenes.flatMap((scene) => scene.incidents).length;
  const checklist = checklistOf({
    change: wholeChange(manifest, results.length > 0),
    question: ownQuestion(manifest),
    footage: withScenes("footage", allFootage(manifest, scenes, unshown)),
    control: withScenes("control", control),
    incidents: withScenes("incidents", {
      missing: blocking,
      unchecked: incidents === 0,
      note:
        results.length > 0 && incidents === 0
          ? "No fault was added, but this footage has no incidents, so it cannot show a lost one."
          : "",
    }),
  });
  return {
    checklist,
    obstacles: [...checklist.flatMap(({ missing }) => missing), ...otherObstacles(checks)],
  };
}
