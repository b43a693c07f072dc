import type { SectionName } from "./types.ts";

export type Sections = Map<SectionName, string[]>;

const HEADING =
  /^(?:section )?(?:\d[.):]? ?)?[^\p{L}\d]{0,8}(scene|entities|timeline|interactions|critical[_ -]?events?|uncertain(?:ty|ties)?)(?: (?:description|overview|detected|observed|present|of events))?\]?(?: ?\([^)]{0,80}\))?(?: ?[#=-]+| ?[:：](.*))?$/iu;
const BULLET = /^(?:(?:[-*+•–—]|\d{1,3}[.)])\s+|[-•](?=\D)|> ?)+/;
const EMPHASIS = /\*+|`|(?<![a-z\d])_+|_+(?![a-z\d])/gi;
const RULE = /^[-=_|: ]*$/;

function sectionName(written: string): SectionName {
  const name = written.toLowerCase();
  if (name.startsWith("critical")) return "critical_events";
  return name.startsWith("uncertain") ? "uncertain" : (name as SectionName);
}

function unstyled(line: string): string {
  return line
    .replace(BULLET, "")
    .replace(/\\(?=[_[\]])/g, "")
    .replace(EMPHASIS, "")
    .trim()
    .replace(BULLET, "")
    .replace(/^"([^"]*)"$/, "$1");
}

/** Doubts are free text, so only the layout shows where they end and something else begins. */
function endsDoubts(doubts: string[], written: string, before = ""): boolean {
  if (written.trimStart().startsWith("#")) return true;
  const last = doubts.at(-1);
  return last !== undefined && !BULLET.test(written.trim()) && (before.trim() === "" || saysNothing(last));
}

/** The lines under each known heading, without bullets and emphasis, and those before or after the record. */
export function splitSections(text: string): { sections: Sections; asides: string[] } {
  const sections: Sections = new Map();
  const asides: string[] = [];
  const lines = text.split("\n");
  let body = asides;
  for (const [at, written] of lines.entries()) {
    const line = unstyled(written.trim()).replace(/^#+\s*/, "");
    // A bullet is a heading only in capitals, since `- scene: …` may be a field.
    const heading = /^\s*[-*+] /.test(written) && !/^[A-Z]{5}/.test(line) ? null : HEADING.exec(line);
    if (heading?.[1]) {
      const name = sectionName(heading[1]);
      body = sections.get(name) ?? [];
      sections.set(name, body);
      if (heading[2]?.trim()) body.push(unstyled(heading[2].trim()));
    } else if (!RULE.test(line)) {
      if (body === sections.get("uncertain") && endsDoubts(body, written, lines[at - 1])) body = asides;
      body.push(line);
    }
  }
  return { sections, asides };
}

const NOTHING =
  /^[([]?(?:none\b|n\/a\b|nil\b|null\b|nothing\b|not (?:applicable|observed)\b|(?:there (?:are|is|were|was) )?no[ _](?:[a-z]+[ _]){0,2}(?:events?|interactions?|entities|incidents?)\b|no [a-z ]{1,60} (?:observed|detected|occurred)\.?$|\]$)/i;
const EXCEPTION = /\b(?:except|other than|apart from|besides)\b/i;

/** Whether a line only says that its section is empty. */
export function saysNothing(line: string): boolean {
  return NOTHING.test(line) && !EXCEPTION.test(line);
}
