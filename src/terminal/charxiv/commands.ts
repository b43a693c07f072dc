import { type Command, InvalidArgumentError, Option } from "commander";
import { withArmOptions } from "../capture/flags.ts";
import { positiveInteger, withAction, withGateOption, withJudgeOptions, withRunOptions } from "../options.ts";

function limit(text: string): number {
  const value = Number(text);
  if (value > 0 && (value < 1 || Number.isInteger(value))) return value;
  throw new InvalidArgumentError("Give a whole number of questions, or a share such as 0.1.");
}

function withData(command: Command): Command {
  const help = 'CharXiv\'s folder or parquet file, or "demo" (default: the downloaded copy)';
  return withGateOption(withRunOptions(command)).option("--data <path>", help);
}

function withSplit(command: Command): Command {
  const option = new Option("--split <name>", "test has no answers, so it gives responses and no score");
  return command.addOption(option.choices(["val", "validation", "test"]).default("val"));
}

export function addChartCommands(program: Command): void {
  const charxiv = program.command("charxiv").description("check how well a model, or a change, reads charts");
  const changeOnly = ["base", "set", "preset", "refUrl", "hypUrl"];

  const run = charxiv.command("run").description("ask REF and HYP of a change, or one model; run it again to resume");
  withJudgeOptions(withSplit(withData(run)))
    .option("--limit <n>", "ask the first n questions of each subset, or a share such as 0.1", limit)
    .option("--eval-batch-size <n>", "questions in flight (default: 8 for RT-VLM, else 32)", positiveInteger)
    .option("--download", "fetch the charts from Hugging Face without asking")
    .addOption(new Option("--demo", "drawn charts and two simulators").conflicts([...changeOnly, "data", "model"]))
    .option("--plan", "print the plan and stop")
    .option("-y, --yes", "start without asking")
    .optionsGroup("One model:")
    .addOption(new Option("--model <id>", "the model to ask").conflicts([...changeOnly, "failOn"]))
    .option("--api-url <url>", "its OpenAI-compatible API, such as http://localhost:8000/v1")
    .option("--api-key <key>", "its key (or set CAPTION_REVIEW_MODEL_KEY)");
  withAction(withArmOptions(run), async () => (await import("./run.ts")).run);

  const grade = charxiv
    .command("grade")
    .description("grade a check again, or official gen files, without asking again");
  withJudgeOptions(withData(grade))
    .option("--responses <file>", "a gen file: one model's, or REF's")
    .option("--hyp-responses <file>", "HYP's gen file");
  withAction(grade, async () => (await import("./stored.ts")).grade);

  const report = charxiv.command("report").description("report on a check, or on official scores files");
  withData(report)
    .option("--scores <file>", "a scores file: one model's, or REF's")
    .option("--hyp-scores <file>", "HYP's scores file");
  withAction(report, async () => (await import("./stored.ts")).report);
}
