import type { Task } from "../captions/task.ts";
import { sum } from "../platform/arithmetic.ts";
import { alarmsMayBeChance, didNotRecur, type TriedAlarm } from "./doubts.ts";
import { allTries, describeTries, lostIncidents, type TriedIncident } from "./incidents.ts";
import type { NamedScene } from "./scenes.ts";
import type { BlockingChunk } from "./types.ts";
import { counted } from "./wording.ts";

const CAUSES = {
  falseAlarms: {
    chunk: "HYP raised a false alarm",
    run: (excess: number) => `HYP raised ${counted(excess, "more false alarm")} than REF`,
  },
  collapsed: {
    chunk: "HYP's caption collapsed",
    run: (excess: number) => `HYP has ${counted(excess, "more collapsed caption")} than REF`,
  },
  unreadable: {
    chunk: "Part of a caption could not be read",
    run: (excess: number) => `In ${counted(excess, "chunk")}, a loss could hide in what could not be read of HYP or GT`,
  },
};

const UNANSWERED = {
  chunk: "HYP's reply holds no answer",
  run: (excess: number) => `HYP left ${counted(excess, "more window")} without an answer than REF`,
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

function byIncidents({ incidents, isAccepted }: Findings): Blocking {
  const lost = lostIncidents(incidents).map((incident) => {
    const { scene, chunk } = incident;
    const tries = allTries(incident).tries > 1 ? `: ${describeTries(incident)}` : " that REF caught";
    return { scene, chunk, cause: `HYP missed an incident${tries}`, accepted: isAccepted(scene, chunk) };
  });
  const open = lost.filter(({ accepted }) => !accepted).length;
  const obstacle = `HYP lost ${counted(open, "incident")} that REF caught. Look at each, and accept its chunk or dismiss the incident.`;
  return {
    chunks: [...new Map(lost.map((place) => [`${place.chunk} ${place.scene}`, place])).values()],
    obstacles: open > 0 ? [obstacle] : [],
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
