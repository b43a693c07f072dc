export interface CommandEntry {
  help: string;
  /** The option that the words after the command fill, and how `--help` writes them. */
  operand?: readonly ["scenes" | "scene" | "video" | "query", string];
}

const scenes = ["scenes", "[scene...]"] as const;
const scene = ["scene", "<scene>"] as const;
const video = ["video", "<video>"] as const;

export const COMMANDS = {
  run: { operand: scenes, help: "review a change: capture both arms, judge them and give the verdict" },
  explain: { help: "find which changed settings made a review worse" },
  tune: { operand: scenes, help: "find the cheapest of several settings that passes" },
  gt: { operand: scenes, help: "make ground truth for the scenes that have none" },
  capture: { operand: scenes, help: "capture REF and HYP, without judging" },
  index: { operand: video, help: "caption a video, so that find can search it" },
  judge: { operand: scenes, help: "judge a run's captions against GT" },
  table: { operand: scenes, help: "score a run, and write summary.md and the CSV files" },
  compare: { help: "judge and score three caption files" },
  frames: { operand: scenes, help: "was it behaviour-neutral? compare the frames of REF and HYP, or of two runs" },
  accept: { operand: scene, help: "accept a chunk that blocks a pass" },
  overrule: { operand: scene, help: "add or remove a match between a GT item and an arm's" },
  show: { operand: scene, help: "show one chunk's matches and why events were lost" },
  export: { operand: scenes, help: "export the PR comment, an HTML report, or the regressed chunks" },
  find: {
    operand: ["query", "[query...]"],
    help: "find a moment in the footage, such as: the first time a worker falls",
  },
  cuts: { operand: video, help: "list a video's frame rate, length and cuts" },
  "charxiv run": { help: "ask REF and HYP of a change, or one model; run it again to resume" },
  "charxiv grade": { help: "grade a check again, or official gen files, without asking again" },
  "charxiv report": { help: "report on a check, or on official scores files" },
  demo: { help: "review a sample config PR on the simulator; needs no GPU, container or key" },
  init: { help: "write a first caption-review.yaml from the videos and containers at hand" },
  doctor: { help: "check the set-up; changes nothing by default" },
} satisfies Record<string, CommandEntry>;

export type CommandName = keyof typeof COMMANDS;

export const COMMAND_NAMES = Object.keys(COMMANDS).filter((name): name is CommandName => name in COMMANDS);
