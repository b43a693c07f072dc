import { stripVTControlCharacters } from "node:util";
import { redact } from "../platform/secrets.ts";

const FAILURE =
  /Error\b|\bERROR\b|Exception\b|\berror\b|out of memory|Killed|Segmentation fault|No such file|command not found/;
/** A request's prompt, and the start script's tidying up after a failure. */
const NO_CAUSE = /Received generate_captions|^Killed process with PID/;
const CRASH_LOOP_STARTS = 3;
const TAIL_CHARACTERS = 200_000;

/** Redacted before they are shortened, as half a secret would no longer be recognised. */
function lastLines(log: string): string[] {
  return redact(stripVTControlCharacters(log.slice(-TAIL_CHARACTERS)))
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 500))
    .filter((line) => line && !NO_CAUSE.test(line));
}

export function failureLine(log: string): string | null {
  return lastLines(log).findLast((line) => FAILURE.test(line)) ?? null;
}

export function lastLine(log: string): string | null {
  return lastLines(log).at(-1) ?? null;
}

/** A sentence to follow a failure's cause, or nothing when the log is silent. */
export function quoteLog(log: string): string {
  const line = failureLine(log) ?? lastLine(log);
  return line ? ` Its log says: "${line}".` : "";
}

/** For a supervisor that restarts the server without ever exiting itself. */
export function showsCrashLoop(startLog: string): boolean {
  return startLog.slice(-TAIL_CHARACTERS).split("Starting RTVI server in").length > CRASH_LOOP_STARTS;
}

/** The server's own timing of the last request in the log. */
export function loggedSeconds(log: string): number | null {
  const seconds = [...log.slice(-TAIL_CHARACTERS).matchAll(/total processing time - (\d+(?:\.\d+)?)/g)].at(-1)?.[1];
  return Number(seconds) || null;
}

export function showsSelector(log: string): boolean {
  return /nvdsframeselector configured|FSELECT (?:first-frame-in|residency)|OF-only ->/.test(log);
}

/** A number that the selector was configured with, such as `selection-count`. NaN where the log gives none. */
export function selectorOption(log: string, option: string): number {
  const options = /nvdsframeselector configured: (.*)/.exec(log)?.[1]?.split(", ");
  return Number(options?.find((text) => text.startsWith(`${option}=`))?.slice(option.length + 1));
}

/** A reply can end a moment before its request's last log line is written. */
export function awaitsLastLine(log: string, requests = 0): boolean {
  const count = (pattern: RegExp): number => log.match(pattern)?.length ?? 0;
  return Math.max(requests, count(/Created video file query/g)) > count(/Processing (?:completed|failed) for/g);
}
