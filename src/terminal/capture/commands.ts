import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_MODELS } from "../../models/defaults.ts";
import { DEFAULT_FRAMES } from "../../truth/types.ts";
import {
  positiveInteger,
  variableOption,
  withAction,
  withGateOption,
  withJudgeOptions,
  withRunOptions,
} from "../options.ts";
import { withArmOptions, withChangeOptions, withServerOptions } from "./flags.ts";

const MOST_FRAMES = 512;

function frameCount(text: string): number {
  const count = positiveInteger(text);
  if (count > MOST_FRAMES) throw new InvalidArgumentError(`Give at most ${MOST_FRAMES}.`);
  return count;
}

export function withTruthOptions(command: Command): Command {
  return command
    .optionsGroup("Ground truth:")
    .option("--gt-model <model>", `the vision model that makes ground truth (default: ${DEFAULT_MODELS.openai})`)
    .option("--gt-endpoint <url>", "an OpenAI-compatible API for that model (default: OpenAI's)")
    .option("--gt-frames <n>", `frames a chunk for that model (default: ${DEFAULT_FRAMES})`, frameCount)
    .option("--gt-url <url>", "a running RT-VLM that makes it instead")
    .optionsGroup("Options:");
}

/** The three commands take the same change, servers and scenes, so one set of flags serves a script. */
function withSceneOptions(command: Command): Command {
  return withRunOptions(withTruthOptions(withArmOptions(command)))
    .addOption(variableOption("--dedup-dir <folder>", "the videos (default: videos)"))
    .addOption(variableOption("--gt-src <run>", "reuse this run's ground truth"))
    .option("--plan", "print the plan and stop")
    .option("-y, --yes", "start without asking");
}

function withPairOptions(command: Command): Command {
  const schedules = ["alternating", "two-starts"];
  return withSceneOptions(command)
    .option("--resume <run>", "go on with a run, adding any scenes and repeats given")
    .option("--repeats <n>", "capture each pair this many times", positiveInteger)
    .addOption(
      new Option("--schedule <order>", "two-starts is faster, but a pass needs a noise floor").choices(schedules),
    )
    .option("--noise-floor", "capture REF against REF, to measure how much equal settings differ");
}

export function addCaptureCommands(program: Command): void {
  const run = withPairOptions(program.command("run [scene...]"))
    .description("review a change: capture both arms, judge them and give the verdict")
    .addOption(variableOption("--baseline <run>", "add the incremental table against this run"))
    .addOption(variableOption("--hyp-ver <vN>", "which HYP version to score (default: the highest)"))
    .option("--queries <file>", "your own searches, for the search check");
  withAction(withGateOption(withJudgeOptions(run)), async () => (await import("./review.ts")).run);

  const gt = withSceneOptions(program.command("gt [scene...]"))
    .description("make ground truth for the scenes that have none")
    .option("--refresh-gt", "make it again, in place of what the store has");
  withAction(gt, async () => (await import("./review.ts")).gt);

  const capture = withPairOptions(program.command("capture [scene...]")).description(
    "capture REF and HYP, without judging",
  );
  withAction(capture, async () => (await import("./review.ts")).capture);

  const index = withServerOptions(withChangeOptions(withRunOptions(program.command("index <video>"))))
    .description("caption a video, so that find can search it")
    .addOption(new Option("--url <url>", "a running server").conflicts("target"))
    .optionsGroup("Options:")
    .option("--again", "caption it even if it has been indexed");
  withAction(index, async () => (await import("./index-video.ts")).index);
}
