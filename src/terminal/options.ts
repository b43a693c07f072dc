import { type Command, InvalidArgumentError, Option } from "commander";
import type { JobContext } from "../review/progress.ts";

// This file and each commands.ts load on `--help`, so they import nothing heavier than commander.

export interface OutputOptions {
  json?: boolean;
  progress: "text" | "json" | "none";
}

export interface RunOptions {
  desc?: string;
  resultsRoot?: string;
}

export interface JudgeOptions {
  judge?: "claude" | "openai" | "anthropic" | "offline";
  judgeModel?: string;
  judgeUrl?: string;
  maxWorkers: number;
}

export interface GateOptions {
  failOn?: "worse" | "inconclusive";
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text.trim())) throw new InvalidArgumentError("Give a whole number of 1 or more.");
  return Number(text);
}

/** An option that one of the reference scripts' variables also sets: `--results-root` is `RESULTS_ROOT`. */
export function variableOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  const variable = option.name().toUpperCase().replaceAll("-", "_");
  // As in a shell script, an empty variable is an unset one.
  return process.env[variable] === "" ? option : option.env(variable);
}

export function withRunOptions(command: Command): Command {
  return command
    .addOption(variableOption("--desc <name>", "the run's name"))
    .addOption(variableOption("--results-root <folder>", "the folder of runs (default: in the per-user store)"));
}

export function withJudgeOptions(command: Command): Command {
  const judges = ["claude", "openai", "anthropic", "offline"];
  return command
    .addOption(new Option("--judge <kind>", "default: claude when installed, else offline").choices(judges))
    .option("--judge-model <model>", "the judge's model")
    .option("--judge-url <url>", "the base URL of the judge's API")
    .addOption(variableOption("--max-workers <n>", "judge calls in flight").argParser(positiveInteger).default(32));
}

export function withGateOption(command: Command): Command {
  const help = "exit 1 on this verdict (inconclusive includes worse)";
  return command.addOption(new Option("--fail-on <verdict>", help).choices(["worse", "inconclusive"]));
}

export type Action<Options> = (args: string[], options: Options & OutputOptions, job: JobContext) => Promise<void>;

/** Gives a command its output options and an action that is loaded only when it runs. */
export function withAction<Options>(command: Command, load: () => Promise<Action<Options>>): Command {
  return command
    .option("--json", "print only the result, as JSON")
    .addOption(new Option("--progress <style>", "progress on stderr").choices(["text", "json", "none"]).default("text"))
    .action(async () => {
      const { runJob } = await import("./job.ts");
      const options = command.opts() as Options & OutputOptions;
      await runJob(options, async (job) => (await load())(command.args, options, job));
    });
}
