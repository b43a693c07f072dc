import { type Command, Option } from "commander";
import { positiveInteger, withAction, withJudgeOptions, withRunOptions } from "../options.ts";

export function addSearchCommands(program: Command): void {
  const find = program
    .command("find")
    .description("find a moment in the footage (by default, in the latest run)")
    .argument("[query...]", "what happens, such as: the first time a worker falls")
    .addOption(new Option("--arm <arm>", "which captions of the run").choices(["hyp", "ref", "gt"]).default("hyp"))
    .option("--scene <name>", "search this scene only")
    .option("--captions <file>", "search a caption file")
    .addOption(
      new Option("--scenes <file>", "search a JSON Lines file of scenes").conflicts(["captions", "video", "subtitles"]),
    )
    .option("--video <file>", 'search a video that "index" captioned, or the video of --captions')
    .option("--subtitles <file>", "dialogue as SRT or WebVTT (default: the file beside the video)")
    .addOption(
      new Option("--queries <file>", "run a file of queries, and measure recall").conflicts(["export", "trace"]),
    )
    .addOption(new Option("--top <n>", "how many hits").argParser(positiveInteger).default(3))
    .option("--trace", "show the plan, and why candidates were dropped")
    .option("--export <file>", "write the full matches, or else the best hit, as .json, .srt, .xml or .edl")
    .option("--fps <rate>", "the frame rate, where there is no video to take it from")
    .option("--no-snap", "keep the edges off nearby cuts");
  withJudgeOptions(withRunOptions(find));
  for (const option of find.options) {
    if (option.long === "--judge") option.description = "a model to plan and verify with (default: none)";
  }
  withAction(find, async () => (await import("./find.ts")).find);

  const cuts = program.command("cuts").description("list a video's frame rate, length and cuts").argument("<video>");
  withAction(cuts, async () => (await import("./cuts.ts")).cuts);
}
