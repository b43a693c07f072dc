const { existsSync, readFileSync, writeFileSync } = require("node:fs");

process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  // On Linux, maxRSS is never less than the parent's memory at the fork.
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  writeFileSync(process.env.BENCH_PEAK_FILE, /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? String(maxRSS));
  writeFileSync(`${process.env.BENCH_PEAK_FILE}.cpu`, String(userCPUTime + systemCPUTime));
});
