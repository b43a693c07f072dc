// What can be told of a shell script's line without running it.
import { DELIVERY_VARIABLE, RT_VLM_VARIABLE } from "./names.ts";

const VARIABLE = /\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g;
const PLAIN_ASSIGNMENT = /^\s*(?:[a-z_]+\s+)?["']?([A-Z][A-Z\d_]*)["']?[= ]["']?[\w./:,@ -]*["']?\s*$/;
const FUNCTION_START = /^\s*(?:function\s+([\w-]+)|([\w-]+)\s*\(\))/;

/** Whether the line only gives a fixed value to a variable that neither RT-VLM nor the script itself reads. */
export function setsOnlyOthers(line: string, script: string, used: Set<string>): boolean {
  const name = PLAIN_ASSIGNMENT.exec(line)?.[1];
  if (!name) return false;
  const isForRtVlm = (used.has(name) || /VLL?M|COMPOSE_|CONFIG_FILE/.test(name)) && !DELIVERY_VARIABLE.test(name);
  return !isForRtVlm && script.split(name).length === 2;
}

function onlyVariableIn(lines: string[]): string | null {
  const names = new Set(
    lines.flatMap((line) => line.match(VARIABLE) ?? []).filter((name) => RT_VLM_VARIABLE.test(name)),
  );
  return names.size === 1 ? ([...names][0] ?? null) : null;
}

/** The RT-VLM variable that a line names, or else the one that gets the result of the function around it. */
export function variableAround(text: string, line: number, script: string): string | null {
  const lines = script.split("\n");
  const start = lines.slice(0, line).findLast((other) => FUNCTION_START.test(other) || other.startsWith("}"));
  const [, declared, short] = FUNCTION_START.exec(start ?? "") ?? [];
  const calls = lines.flatMap((other, index) => (other.includes(`$(${declared ?? short}`) ? index : []));
  // The result may pass through a local variable, which the next lines then hand on.
  const near = (reach: number): string[] => calls.flatMap((index) => lines.slice(index, index + reach));
  return onlyVariableIn([text]) ?? onlyVariableIn(near(1)) ?? onlyVariableIn(near(4));
}

/** The one word that an edit replaces. Null where it does more than that. */
export function replacedWord(before: string, after: string): { ref: string; hyp: string } | null {
  const [old = [], now = []] = [before, after].map((line) => line.trim().split(/[\s"'=;()]+|:-|\}/));
  const differing = now.flatMap((word, index) => (word === old[index] ? [] : { ref: old[index] ?? "", hyp: word }));
  return old.length === now.length && differing.length === 1 ? (differing[0] ?? null) : null;
}
