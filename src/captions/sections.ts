import type { SectionName } from "./types.ts";

export type Sections = Map<SectionName, string[]>;

const HEADING =
  /^(#{1,6} ?)?(?:\d[.)] ?)?\[?(scene|entities|timeline|interactions|critical\\?[_ -]?events|uncertain(?:ty|ties)?)\]?(?: ?\([^)]{0,80}\))?(?: ?#+| ?[:：](.*))?$/i;
const STANDARD_HEADINGS = new Map<string, SectionName>(
  (["scene", "entities", "timeline", "interactions", "critical_events", "uncertain"] as const).map((name) => [
    `## ${name.toUpperCase()}`,
    name,
  ]),
);
const BULLET = /^(?:(?:[-*+•–—]|\d{1,3}[.)])\s+|[-•](?=\D)|> ?)+/;
const EMPHASIS = /\*+|`|(?<![a-z\d])_+|_+(?![a-z\d])|\\(?=[_[\]])/gi;
const HAS_STYLING = /[*`\\]|(?:^|[\s:])_/m;
const RULE = /^[-=_|: ]*$/;

/** The answer itself, without reasoning, answer tags and code fences. */
export function answerText(raw: string): string {
  let text = raw;
  if (text.includes("<")) {
    // Everything before the last closing tag is reasoning, and so is an unclosed block.
    text = (text.split(/<\/think(?:ing)?>/i).at(-1) ?? "").split(/<think(?:ing)?>/i)[0] ?? "";
    text = text.replace(/<\/?(?:answer|summary)>/gi, "");
  }
  if (text.includes("```") || text.includes("~~~")) text = text.replace(/(?:`{3,}|~{3,})(?:[\w-]{1,20}$)?/gm, "");
  if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
  return text.trim();
}

function sectionName(written: string): SectionName {
  const name = written.toLowerCase();
  if (name.startsWith("critical")) return "critical_events";
  return name.startsWith("uncertain") ? "uncertain" : (name as SectionName);
}

function withoutBullet(line: string): string {
  // Nearly every line is a plain bullet, and this spares it the pattern.
  const first = line.charCodeAt(2);
  return line.startsWith("- ") && first > 64 && first < 123 ? line.slice(2) : line.replace(BULLET, "");
}

/** The lines under each known heading, without bullets and emphasis. */
export function splitSections(text: string): Sections {
  const sections: Sections = new Map();
  const styled = HAS_STYLING.test(text);
  let body: string[] | undefined;
  const open = (name: SectionName): string[] => {
    const lines = sections.get(name) ?? [];
    sections.set(name, lines);
    return lines;
  };
  for (const written of text.split("\n")) {
    const trimmed = written.trim();
    if (trimmed === "") continue;
    const isBullet = trimmed.startsWith("- ");
    const standard = isBullet ? undefined : STANDARD_HEADINGS.get(trimmed);
    if (standard) {
      body = open(standard);
      continue;
    }
    const line = styled ? withoutBullet(trimmed).replace(EMPHASIS, "").trim() : withoutBullet(trimmed);
    // A bullet is a heading only in capitals, since `- scene: …` may be a field.
    const heading = isBullet && !/^[A-Z]{5}/.test(line) ? null : HEADING.exec(line);
    if (heading?.[2]) {
      body = open(sectionName(heading[2]));
      if (heading[3]?.trim()) body.push(withoutBullet(heading[3].trim()));
    } else if (line.charCodeAt(0) > 96 && line.charCodeAt(0) < 123) body?.push(line);
    else if (!RULE.test(line)) body?.push(line.replace(/^#+ ?/, ""));
  }
  return sections;
}

const NOTHING =
  /^[([]?(?:none\b|n\/a\b|nil\b|null\b|nothing\b|not applicable\b|no (?:\w+ ){0,2}(?:events?|interactions?|entities|incidents?)\b|\]$)/i;

/** Whether a line only says that its section is empty. */
export function saysNothing(line: string): boolean {
  return line === "none" || NOTHING.test(line);
}
