#!/usr/bin/env node
import { Command } from "commander";
import { addCaptureCommands } from "./terminal/capture/commands.ts";
import { addChartCommands } from "./terminal/charxiv/commands.ts";
import { addResultCommands } from "./terminal/results/commands.ts";
import { addSearchCommands } from "./terminal/search/commands.ts";
import { addSetupCommands } from "./terminal/setup/commands.ts";

const program = new Command("caption-review")
  .description("Did this RT-VLM config change make video captions worse?")
  .showHelpAfterError("Add --help for the options.")
  // Exit code 1 is reserved for --fail-on.
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));

addCaptureCommands(program);
addResultCommands(program);
addSearchCommands(program);
addChartCommands(program);
addSetupCommands(program);

await program.parseAsync();
