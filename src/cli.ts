#!/usr/bin/env node
import { buildProgram } from "./terminal/program.ts";

await buildProgram().parseAsync();
