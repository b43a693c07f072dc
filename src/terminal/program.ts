// This file loads on `--help`, so it imports nothing heavier than commander.
import { Command, Option } from "commander";
import { version } from "../../package.json";
import { COMMAND_NAMES, COMMANDS, type CommandEntry, type CommandName } from "../spec/commands.ts";
import { flagOf } from "../spec/naming.ts";
import { OPTIONS, type OptionId, optionsOf } from "../spec/options.ts";

/** Commander only collects the text, under the option's id. `parseSpec` checks it. */
function optionFor(id: OptionId): Option {
  const { type, help, short, variable, heading, conflicts = [] } = OPTIONS[id];
  const flags = [short && `${short},`, flagOf(id), type.placeholder && `<${type.placeholder}>`];
  const notes = [type.isList && "(repeatable)", variable && `(env: ${variable})`];
  const option = new Option(flags.filter(Boolean).join(" "), [help, ...notes].filter(Boolean).join(" "));
  option.attributeName = () => id;
  option.negate = false;
  if (type.choices) option.choices(type.choices);
  if (type.isList) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  return option.conflicts(conflicts).helpGroup(`${heading ?? "Options"}:`);
}

function define(command: Command, name: CommandName): void {
  const { help, operand }: CommandEntry = COMMANDS[name];
  if (operand) command.argument(operand[1]);
  // Building every command's options would slow each start.
  if (process.argv.includes(command.name())) for (const id of optionsOf(name)) command.addOption(optionFor(id));
  command
    .description(help)
    .option("--json", "print only the result, as JSON")
    .addOption(new Option("--progress <style>", "progress on stderr").choices(["text", "json", "none"]).default("text"))
    .action(async () => {
      const given = { ...command.opts(), ...(operand && { [operand[0]]: command.processedArgs[0] }) };
      await (await import("./job.ts")).runCommand(name, given, command.opts());
    });
}

export function buildProgram(): Command {
  const program = new Command("caption-review")
    .description("Did this RT-VLM config change make video captions worse?")
    .version(version)
    .showHelpAfterError("Add --help for the options.")
    // Exit code 1 is reserved for --fail-on.
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));
  let charxiv: Command | undefined;
  for (const name of COMMAND_NAMES) {
    const [first = name, second] = name.split(" ");
    if (second) charxiv ??= program.command(first).description("check how well a model, or a change, reads charts");
    define(second && charxiv ? charxiv.command(second) : program.command(name), name);
  }
  return program;
}
