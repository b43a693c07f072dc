process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  require("node:fs").writeFileSync(process.env.BENCH_PEAK_FILE, String(maxRSS));
  require("node:fs").writeFileSync(`${process.env.BENCH_PEAK_FILE}.cpu`, String(userCPUTime + systemCPUTime));
});
