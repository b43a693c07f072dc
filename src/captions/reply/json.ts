import { jsonrepair } from "jsonrepair";

type Fields = [key: string, value: unknown][];

/** Objects at the start of a line or after "Here it is:", or a list of strings at the start of a line. */
const OPENING = /(?<=^[ \t]{0,8}|[^"']: |^json )(?:\[\s{0,40})?\{\s{0,40}["']?\w[^\n:{}]{0,200}:|^\[\s{0,40}"/im;
const STRING = /"(?:[^"\\\n]|\\.){0,100000}"/g;
const LONGEST_JSON = 200_000;

const TIME_KEY =
  /^(?:(?:start|begin|end|stop)(?: (?:time|timestamp|sec|seconds|s))?|from|to|t|time(?: ?(?:stamps?|range|span|start|end))?|seconds|segment|interval)$/;
/** These say where a thing is in the picture or how sure the model is, and not what happens. */
const BOOKKEEPING_KEY =
  /(?:^| )(?:id|ids|index|confidence|score|probability|b?box(?: 2d)?|point 2d|coordinates|frames?|duration)$/;
const SECTION_KEYS = ["scene", "entities", "timeline", "interactions", "critical events", "uncertain"];
const WORDS_IN_A_FRAGMENT = 3;

function fieldsOf(value: unknown): Fields {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return [];
  return Object.entries(value).map(([key, inner]) => [
    key
      .replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")
      .trim()
      .toLowerCase(),
    inner,
  ]);
}

/** The fields that hold a time, joined as a range, and the other fields. */
function splitTime(value: unknown): { time: string; rest: Fields } {
  const times: unknown[] = [];
  const rest = fieldsOf(value).filter(([key, inner]) => {
    const parts = (fieldsOf(inner).length > 0 ? Object.values(inner as object) : [inner]).flat();
    const isTime = TIME_KEY.test(key) && parts.every((part) => typeof part !== "object" && /^\W?\d/.test(String(part)));
    if (isTime) times.push(...parts);
    return !isTime;
  });
  return { time: times.join("-").replace(/[<>[\]]/g, ""), rest };
}

function isAnswer(value: unknown): boolean {
  return typeof value === "boolean" || (typeof value === "string" && /^(?:yes|no|true|false)\W*$/i.test(value));
}

function proseLines(value: unknown, key = "", time = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => proseLines(item, key, time));
  if (value === null || value === "" || BOOKKEEPING_KEY.test(key)) return [];
  if (typeof value !== "object") {
    const named = key !== "" && (isAnswer(value) || typeof value === "number") ? `${key}: ${value}` : String(value);
    return [time ? `<${time}> ${named}` : named];
  }
  const own = splitTime(value);
  const told = own.rest.filter(([name]) => !BOOKKEEPING_KEY.test(name));
  const isFragment = ([, inner]: Fields[number]): boolean =>
    typeof inner === "string" &&
    !isAnswer(inner) &&
    inner.split(" ").length <= WORDS_IN_A_FRAGMENT &&
    !/[.!?]$/.test(inner);
  // Actor, action and object in a field each make one statement.
  if (told.length > 1 && told.every(isFragment))
    return proseLines(told.map(([, inner]) => inner).join(" "), "", own.time || time);
  // A key may itself be a time: {"0-4 s": "A van parks."}
  return told.flatMap(([name, inner]) =>
    /^\d[\d:.s -]*$/.test(name) && /[:.s-]/.test(name)
      ? proseLines(inner, "", name)
      : proseLines(inner, name, own.time || time),
  );
}

function sectionLines(section: string, entry: unknown): string[] {
  if (typeof entry !== "object" || entry === null) return [`- ${entry ?? "none"}`];
  const { time, rest } = splitTime(entry);
  if (section === "timeline" || section === "interactions") {
    const words = rest.flatMap(([, value]) => value ?? []).join(" ");
    return [time ? `- [${time}] ${words}` : `- ${words}`];
  }
  const fields: Fields = time ? [...rest, ["time", time]] : rest;
  return fields.map(([key, value]) => `- ${key.replaceAll(" ", "_")}: ${[value].flat().join(", ")}`);
}

/** The six sections as keys, written as the prompt asks for them. */
function recordLines(value: unknown): string[] | null {
  const sections = fieldsOf(value).filter(([key]) => SECTION_KEYS.includes(key));
  const lists = sections.filter(([key]) => ["entities", "timeline", "critical events"].includes(key));
  if (lists.length < 2) return null;
  return sections.flatMap(([key, entries]) => {
    const lines = [entries].flat().flatMap((entry) => sectionLines(key, entry));
    return [`## ${key.replace(" ", "_").toUpperCase()}`, ...(lines.length > 0 ? lines : ["none"])];
  });
}

function closesEveryBracket(json: string): boolean {
  const bare = json.replace(STRING, "");
  return bare.split(/[[{]/).length <= bare.split(/[\]}]/).length;
}

/** What a reply in JSON says, without its keys. Null for any other reply, and for a server's error object. */
export function jsonAsText(text: string): { text: string; json: "whole" | "broken" } | null {
  const start = text.length <= LONGEST_JSON && /[{[]/.test(text) ? text.search(OPENING) : -1;
  // A bracket after a key, as in `attributes: ["red"]`, is a field of a caption in lines.
  if (start < 0 || /^\s*(?:#|[-*] )/m.test(text.slice(0, start)) || /^\{\s*"error"/.test(text)) return null;
  const isWhole = closesEveryBracket(text.slice(start));
  const end = isWhole ? Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1 : text.length;
  // A short piece of JSON inside a longer text is a quotation.
  if (start > 0 && text.length - end > 0 && (end - start) * 2 < text.length) return null;
  try {
    const value: unknown = JSON.parse(jsonrepair(text.slice(start, end)));
    const before = text.slice(0, start).replace(/(?:^json|[^\n.!?]{0,200}:)\s*$/i, "");
    const lines = [before, ...(recordLines(value) ?? proseLines(value)), text.slice(end)];
    return { text: lines.join("\n").trim(), json: isWhole ? "whole" : "broken" };
  } catch {
    return null;
  }
}
