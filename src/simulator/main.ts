import { startSimulator } from "./simulator.ts";

// The simulator as a program, for a start script to run in a container.
const simulator = await startSimulator(process.env, {
  port: Number(process.env.BACKEND_PORT || 8000),
  host: process.env.SIM_HOST,
  onLog: (text) => process.stderr.write(text),
});
// As PID 1, a process gets no default signal handlers.
process.once("SIGTERM", () => simulator.stop());
if (!(await simulator.ready)) process.exitCode = simulator.exitCode() ?? 1;
