import { type Command, InvalidArgumentError, Option } from "commander";
import { variableOption } from "../options.ts";

// Loaded on `--help`: import nothing heavier than commander.

function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= 86_400)) throw new InvalidArgumentError("Give a number of seconds, up to 86400.");
  return value;
}

/** The options of `readChange`. */
export function withChangeOptions(command: Command): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .optionsGroup("The change:")
    .option("--base <rev>", "compare the working tree with this branch (default: the repository's default branch)")
    .option("--set <KEY=VALUE>", "a setting for HYP; a lower-case key is a request field (repeatable)", collect)
    .addOption(new Option("--preset <name>", "a ready-made change").choices(["frame-selection"]))
    .option("--profile <name>", "which profile to review, when the change touches several")
    .option("--config <file>", "a trusted caption-review.yaml, in place of the base revision's")
    .addOption(variableOption("--model-path <path>", "pin both arms' model"))
    .addOption(variableOption("--sfc <frames>", "frames for a static chunk (NVDS_FSELECT_STATIC_FRAME_COUNT)"));
}

/** Where servers are started. */
export function withServerOptions(command: Command): Command {
  const kinds = ["container", "compose"];
  return command
    .optionsGroup("The servers:")
    .addOption(new Option("--target <kind>", "default: the container if there is one, else Compose").choices(kinds))
    .addOption(variableOption("--rtvi-container <name>", "the development container (default: rtvi_vlm-$USER)"))
    .addOption(variableOption("--vss-repo-dir <path>", "the repository inside it (default: /workspace)"))
    .option("--keep-deployed", "leave a deployed Compose service running beside the throw-away one")
    .option("--start-timeout <seconds>", "give up on a start whose log is silent this long (default: 1200)", seconds)
    .option("--stall-timeout <seconds>", "give up when no chunk arrives for this long (default: 600)", seconds)
    .option("--allow-unsafe", "consent to what the plan lists as unsafe");
}

/** The change and the servers of both arms: the command-line form of `ArmOptions`. */
export function withArmOptions(command: Command): Command {
  return withServerOptions(withChangeOptions(command))
    .addOption(new Option("--ref-url <url>", "a running server without the change").conflicts("target"))
    .addOption(new Option("--hyp-url <url>", "a running server with the change").conflicts("target"))
    .optionsGroup("Options:");
}
