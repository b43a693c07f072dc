import type { Task } from "../captions/task.ts";
import { sum } from "../platform/arithmetic.ts";
import { alarmsMayBeChance, didNotRecur, type TriedAlarm } from "./doubts.ts";
import { allTries, describeTries, lostIncidents, type TriedIncident } from "./incidents.ts";
import type { NamedScene } from "./scenes.ts";
import type { BlockingChunk } from "./types.ts";
import { counted } from "./wording.ts";

const CAUSES = {
  falseAlarms: {
    chunk: "The new config raised a false alarm",
    run: (excess: number) => `The new config raised ${counted(excess, "more false alarm")} than the old one`,
  },
  collapsed: {
    chunk: "The new caption is empty, cut off or looping",
    run: (excess: number) =>
      `The new config wrote ${counted(excess, "more empty, cut-off or looping caption")} than the old one`,
  },
  unreadable: {
    chunk: "Part of a caption could not be read",
    run: (excess: number) =>
      `In ${counted(excess, "chunk")}, a loss could hide in what could not be read of the new caption or the ground truth`,
  },
};

const UNANSWERED = {
  chunk: "The new reply holds no answer",
  run: (excess: number) => `The new config left ${counted(excess, "more window")} without an answer than the old one`,
};

/** Counts are means over the repeats, so this is one fault in half of them. */
const LEAST_EXCESS = 0.5;

export interface Findings {
  scenes: NamedScene[];
  incidents: TriedIncident[];
  alarms: TriedAlarm[];
  task: Task;
  isAccepted(scene: string, chunk: number): boolean;
}

interface Blocking {
  chunks: BlockingChunk[];
  obstacles: string[];
}

export function lostIncidentsObstacle(count: number): string {
  return `The new config lost ${counted(count, "incident")} that the old one caught. Look at each, and accept its chunk or dismiss the incident.`;
}

function byIncidents({ incidents, isAccepted }: Findings): Blocking {
  const lost = lostIncidents(incidents).map((incident) => {
    const { scene, chunk } = incident;
    const tries = allTries(incident).tries > 1 ? `. ${describeTries(incident)}` : " that the old one caught";
    return { scene, chunk, cause: `The new config missed an incident${tries}`, accepted: isAccepted(scene, chunk) };
  });
  const open = lost.filter(({ accepted }) => !accepted).length;
  return {
    chunks: [...new Map(lost.map((place) => [`${place.chunk} ${place.scene}`, place])).values()],
    obstacles: open > 0 ? [lostIncidentsObstacle(open)] : [],
  };
}

function byFault(fault: keyof typeof CAUSES, { scenes, alarms, task, isAccepted }: Findings): Blocking {
  const cause = task === "answers" && fault === "collapsed" ? UNANSWERED : CAUSES[fault];
  const mayClear = fault === "falseAlarms" && alarmsMayBeChance(scenes.flatMap(({ observed }) => observed));
  const isCleared = (scene: string, chunk: number): boolean => {
    const own = mayClear ? alarms.filter((alarm) => alarm.scene === scene && alarm.chunk === chunk) : [];
    return own.length > 0 && own.every(didNotRecur);
  };
  const changes = scenes.flatMap(({ name: scene, observed }) =>
    observed.flatMap(({ id: chunk, ref, hyp }) =>
      hyp[fault] === ref[fault] || isCleared(scene, chunk)
        ? []
        : { scene, chunk, excess: hyp[fault] - ref[fault], accepted: isAccepted(scene, chunk) },
    ),
  );
  if (sum(changes.map(({ excess }) => excess)) < LEAST_EXCESS) return { chunks: [], obstacles: [] };
  const open = sum(changes.map(({ excess, accepted }) => (accepted && excess > 0 ? 0 : excess)));
  return {
    chunks: changes.flatMap(({ excess, ...place }) => (excess > 0 ? { ...place, cause: cause.chunk } : [])),
    obstacles:
      open < LEAST_EXCESS ? [] : [`${cause.run(open)}. Look at those chunks, and accept those that do not matter.`],
  };
}

/** Too rare for statistics to rule out, each lost incident and any excess of faults stops a pass until someone has looked. */
export function findBlockingChunks(findings: Findings): Blocking {
  const found = [
    byIncidents(findings),
    ...(["falseAlarms", "collapsed", "unreadable"] as const).map((fault) => byFault(fault, findings)),
  ];
  return { chunks: found.flatMap(({ chunks }) => chunks), obstacles: found.flatMap(({ obstacles }) => obstacles) };
}
