import type { Schedule } from "../capture/schedule.ts";
import type { ChangedSetting } from "../change/types.ts";
import { STAGES } from "./plan.ts";
import type { Duration } from "./plan-cost.ts";
import type { GroupOutline, PlanFacts } from "./plan-summary.ts";

const MOST_NAMES = 8;
const LONGEST_VALUE = 60;

const SCHEDULES: Record<Schedule, string> = {
  alternating: "the arms take turns",
  "two-starts": "the arms take turns",
  "one-start": "both arms on one server, as only the requests differ",
  "running-servers": "each pair back to back",
};

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

function names(items: string[]): string {
  const more = items.length - MOST_NAMES;
  return items.slice(0, MOST_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function settingLine({ name, ref, hyp, source }: ChangedSetting): string {
  const show = (value: string | null): string => {
    const text = value === null ? "(unset)" : value.replace(/\s+/g, " ") || "(empty)";
    return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
  };
  return `${name}: ${show(ref)} → ${show(hyp)}${source ? ` (${source.file}:${source.line})` : ""}`;
}

function changeLines({ noiseFloor, change, groups }: PlanFacts): string[] {
  if (noiseFloor) return ["none: REF against REF, to measure the noise"];
  if (change.settings.length > 0) return change.settings.map(settingLine);
  if (groups.length > 0) return ["no setting; whatever differs in the servers or their code"];
  return [
    change.unread.length > 0 ? "none that can be tested" : "nothing that reaches RT-VLM, so there is nothing to review",
  ];
}

export function roughly({ seconds }: Pick<Duration, "seconds">): string {
  if (seconds < 90) return `about ${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} min` : `about ${(seconds / 3600).toFixed(1)} h`;
}

function spares({ workers, workersUsed }: PlanFacts): string {
  return workersUsed < workers.length ? `; this footage is for ${workersUsed} of them, and the others are spares` : "";
}

function sentLines({ sent }: PlanFacts): string[] {
  const hosts = (what: string): string[] => sent.flatMap((one) => (one.what === what ? one.host : []));
  const lines = [...new Set(sent.map(({ what }) => what))].map((what) => `to ${hosts(what).join(", ")}: ${what}`);
  return lines.length > 0 ? lines : ["nothing to any outside host"];
}

function groupLine({ name, settings, target, pairs, starts, duration }: GroupOutline): string {
  const cost = [count(pairs, "pair"), starts > 0 && count(starts, "server start"), duration && roughly(duration)];
  const edits = names([...new Set(settings.map((setting) => setting.name))]) || "the server's code";
  return `${name}: ${edits}; ${target ? cost.filter(Boolean).join(", ") : "nothing is captured"}`;
}

function truthLines({ scenes, truth: { reusedFrom, maker, tokens } }: PlanFacts): string[] {
  if (scenes.every(({ gt }) => gt === "labels")) return ["none is needed, since labels are all the truth of answers"];
  const missing = scenes.filter(({ gt }) => gt === "missing").map(({ name }) => name);
  const by = reusedFrom.length > 0 ? `, by ${names(reusedFrom)}` : "";
  if (missing.length === 0) return [`already made for every scene${by}`];
  const rounded = (number: number): string => number.toLocaleString("en", { maximumSignificantDigits: 2 });
  const cost = tokens ? `; about ${rounded(tokens.input)} input and ${rounded(tokens.output)} output tokens` : "";
  const toMake = maker ? `to be made for ${names(missing)} by ${maker}${cost}` : `missing for ${names(missing)}`;
  return [toMake, ...(by ? [`already made for the other scenes${by}`] : [])];
}

function labelLines({ labels }: PlanFacts): string[] {
  if (!labels) return [];
  const unnamed = labels.unnamed.length > 0 ? `; none for ${names(labels.unnamed)}` : "";
  return [`${count(labels.incidents, "incident")}, from ${names(labels.files)}${unnamed}`];
}

function durationLine({ duration }: PlanFacts): string {
  if (!duration) return "unknown, as a video's length cannot be read here";
  return `${roughly(duration)} (${duration.measured ? "at the pace of the last review here" : "an assumption until one review has run here"})`;
}

function reachLines({ smallestLoss, margin }: PlanFacts): string[] {
  if (!smallestLoss) return [];
  return [
    `a loss of ${smallestLoss.loss.toFixed(3)} or more (spread from run ${smallestLoss.from}); the margin is ${margin}`,
  ];
}

/** The plan as a reviewer reads it, without its warnings and what needs consent. */
export function planLines(plan: PlanFacts): string[] {
  const { judge, change, groups } = plan;
  const scenes = plan.scenes.map(({ name, chunks }) =>
    chunks === null ? name : `${name} (${count(chunks, "chunk")})`,
  );
  const starts =
    plan.starts > 0 ? `, ${count(plan.starts, "server start")}${plan.workersUsed > 1 ? " on each worker" : ""}` : "";
  const schedules = [...new Set(groups.flatMap(({ target, schedule }) => (target ? SCHEDULES[schedule] : [])))];
  const [only] = groups.length === 1 ? groups : [];
  const ofChange: Record<string, string[]> = {
    Change: changeLines(plan),
    Profile: only?.profile ? [names([only.profile, ...only.reaches.filter((name) => name !== only.profile)])] : [],
    Client: only?.client ? [only.client] : [],
    ...Object.fromEntries(only ? [] : groups.map((group, index) => [`Group ${index + 1}`, [groupLine(group)]])),
    "Left out": change.leftOut.length > 0 ? [names(change.leftOut)] : [],
    "Not reviewed": change.notReviewed.length > 0 ? [names(change.notReviewed)] : [],
    Note: change.notes,
  };
  const ofCapture: Record<string, string[]> = {
    Server: plan.target && schedules.length > 0 ? [plan.target + spares(plan)] : [],
    "": plan.workers,
    Capture: [
      plan.pairs > 0
        ? `${count(plan.pairs, "pair")}${starts}; ${schedules.join(", or ")}`
        : schedules.length > 0
          ? "more only if the captions leave the verdict open"
          : "finished",
    ],
    "Later rounds": plan.rest
      ? [
          `only while the verdict is open: up to ${count(plan.rest.chunks / 2, "more chunk")} an arm, and ${roughly(plan.rest)} more`,
        ]
      : [],
  };
  const { captures } = STAGES[plan.stage];
  const ofWork: Record<string, string[]> = {
    Scenes: [names(scenes) + (plan.repeats > 1 ? `; ${plan.repeats} repeats` : "")],
    Labels: labelLines(plan),
    "Ground truth": truthLines(plan),
    ...(captures && ofCapture),
    Judge: judge ? [judge.fallback ? `${judge.name}, because the claude CLI is not installed` : judge.name] : [],
    Sent: sentLines(plan),
    Duration: plan.target ? [durationLine(plan)] : [],
    "Can rule out": reachLines(plan),
  };
  const sections = {
    Continues: plan.continues ? [`run ${plan.continues}, keeping what it has`] : [],
    ...(captures && ofChange),
    ...(groups.length > 0 && ofWork),
  };
  return Object.entries(sections).flatMap(([label, lines]) =>
    lines.map((line) => (label ? `${label}: ${line}` : line)),
  );
}
