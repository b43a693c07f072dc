import type { Check } from "../../review/doctor/check.ts";
import { type DoctorOptions, runDoctor } from "../../review/doctor/doctor.ts";
import { printResult } from "../job.ts";
import type { Action } from "../options.ts";

function checkLines(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const line = (status: string, name: string, text: string): string =>
    `${status.padEnd(4)}  ${name.padEnd(width)}  ${text}`;
  return checks
    .flatMap(({ status, name, detail, fix }) => [
      line(status, name, detail),
      ...(fix ? [line("", "", `Fix: ${fix}`)] : []),
    ])
    .join("\n");
}

export const doctor: Action<DoctorOptions> = async (_args, options, job) => {
  const checks = await runDoctor(options, job);
  printResult(options, { checks }, () => checkLines(checks));
};
