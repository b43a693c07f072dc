import type { Check } from "../../platform/findings.ts";
import { runDoctor } from "../../review/doctor/doctor.ts";
import type { Action } from "../outcome.ts";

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

export const doctor: Action<{ checks: Check[] }> = async (spec, job) => {
  const checks = await runDoctor(spec, job);
  return { value: { checks }, text: () => checkLines(checks) };
};
