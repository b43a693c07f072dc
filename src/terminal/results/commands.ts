import { type Command, InvalidArgumentError, Option } from "commander";
import {
  positiveInteger,
  variableOption,
  withAction,
  withGateOption,
  withJudgeOptions,
  withRunOptions,
} from "../options.ts";

function chunkId(text: string): number {
  return text.trim() === "0" ? 0 : positiveInteger(text);
}

function margin(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value < 1)) throw new InvalidArgumentError("Give a number between 0 and 1, such as 0.03.");
  return value;
}

function withHypVer(command: Command): Command {
  return command.addOption(variableOption("--hyp-ver <vN>", "which HYP version to score (default: the highest)"));
}

function withGtSource(command: Command): Command {
  return command.addOption(variableOption("--gt-src <run>", "take GT from this run where a scene has none"));
}

/** For commands that read what a run has stored. */
function onStoredRun(command: Command): Command {
  return withHypVer(withRunOptions(command))
    .option("--judge <name>", "whose stored judgements to use (default: the last judge)")
    .option("--judge-model <model>", "the same, by model")
    .addOption(variableOption("--baseline <run>", "add the incremental table against this run"));
}

function onChunk(command: Command): Command {
  return onStoredRun(command)
    .argument("<scene>")
    .requiredOption("--chunk <id>", "the chunk", chunkId)
    .requiredOption("--note <text>", "why; shown in the report");
}

export function addResultCommands(program: Command): void {
  const judge = program.command("judge [scene...]").description("judge a run's captions against GT");
  withAction(
    withGtSource(withHypVer(withJudgeOptions(withRunOptions(judge)))),
    async () => (await import("./judging.ts")).judge,
  );

  const table = program.command("table [scene...]").description("score a run, and write summary.md and the CSV files");
  withAction(withGateOption(withGtSource(onStoredRun(table))), async () => (await import("./table.ts")).table);

  const compare = program
    .command("compare")
    .description("judge and score three caption files")
    .requiredOption("--gt <file>", "the ground truth")
    .requiredOption("--ref <file>", "captions without the change")
    .requiredOption("--hyp <file>", "captions with the change")
    .option("--scene <name>", "the scene's name (default: the GT file's folder)")
    .option("--context <text>", "what the camera watches, for a model judge")
    .option("--video <file>", "the footage, for the scene view")
    .option("--queries <file>", "your own queries for the search check, as JSON lines")
    .option("--margin <loss>", "the loss in combined that a pass rules out (default: 0.03)", margin);
  withAction(
    withGateOption(withJudgeOptions(withRunOptions(compare))),
    async () => (await import("./judging.ts")).compare,
  );

  const frames = program
    .command("frames [scene...]")
    .description("was it behaviour-neutral? compare the frames of REF and HYP, or of two runs")
    .option("--against <run>", "compare with the same arm of this run")
    .addOption(new Option("--arm <arm>", "the arm to compare with --against").choices(["ref", "hyp"]).default("hyp"));
  withAction(withRunOptions(frames), async () => (await import("./frames.ts")).frames);

  const accept = onChunk(program.command("accept").description("accept a chunk that blocks a pass"));
  withAction(accept, async () => (await import("./decisions.ts")).accept);

  const overrule = onChunk(
    program.command("overrule").description("add or remove a match between a GT item and an arm's"),
  )
    .addOption(new Option("--arm <arm>", "whose item").choices(["ref", "hyp"]).default("hyp"))
    .addOption(
      new Option("--section <name>", "which list").choices(["entities", "events", "criticalEvents"]).default("events"),
    )
    .requiredOption("--truth <n>", "the GT item's number, as `show` prints it", positiveInteger)
    .requiredOption("--candidate <n>", "the arm's item's number", positiveInteger)
    .option("--no-match", "remove the match instead of adding it")
    .option("--repeat <k>", "the repeat", positiveInteger, 1);
  withAction(overrule, async () => (await import("./decisions.ts")).overrule);

  const show = onStoredRun(
    program.command("show <scene>").description("show one chunk's matches and why events were lost"),
  )
    .option("--chunk <id>", "the chunk (default: the worst)", chunkId)
    .option("--repeat <k>", "the repeat", positiveInteger, 1);
  withAction(show, async () => (await import("./show-chunk.ts")).show);

  const formats = ["comment", "html", "json", "srt", "xml", "edl"];
  const exporting = onStoredRun(program.command("export [scene...]"))
    .description("export the PR comment, an HTML report, or the regressed chunks")
    .addOption(new Option("--format <format>", "json, srt, xml and edl hold the regressed chunks").choices(formats))
    .option("--out <file>", "where to write; its ending sets the format (default: the comment, on stdout)")
    .option("--fps <rate>", "the frame rate for xml and edl, where the video is not at hand");
  withAction(exporting, async () => (await import("./export.ts")).exportRun);
}
