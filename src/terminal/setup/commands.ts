import type { Command } from "commander";
import { withTruthOptions } from "../capture/commands.ts";
import { withArmOptions } from "../capture/flags.ts";
import { variableOption, withAction, withGateOption, withJudgeOptions, withRunOptions } from "../options.ts";

function withVideosFolder(command: Command): Command {
  return command.addOption(variableOption("--dedup-dir <folder>", "the videos' folder (default: videos)"));
}

export function addSetupCommands(program: Command): void {
  const demo = program
    .command("demo")
    .description("review a sample config PR on the simulator; needs no GPU, container or key")
    .option("--harmless", "review the sample PR that does no harm")
    .option("--no-open", "do not open the result in VS Code");
  withAction(withGateOption(withRunOptions(demo)), async () => (await import("./demo.ts")).demo);

  const init = program
    .command("init")
    .description("write a first caption-review.yaml from the videos and containers at hand");
  withAction(withVideosFolder(init), async () => (await import("./init.ts")).init);

  const doctor = withArmOptions(program.command("doctor").description("check the set-up; changes nothing by default"))
    .option("--deep", "also start a server and caption one chunk")
    .option("--live", "also make one judge call");
  withAction(
    withJudgeOptions(withRunOptions(withVideosFolder(withTruthOptions(doctor)))),
    async () => (await import("./doctor.ts")).doctor,
  );
}
