#!/usr/bin/env node
import { keepThreadsAwake } from "./platform/wake-threads.ts";
import { buildProgram } from "./terminal/program.ts";

keepThreadsAwake();
await buildProgram().parseAsync();
