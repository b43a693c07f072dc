import type { Command } from "commander";

export function addChartCommands(_program: Command): void {}
