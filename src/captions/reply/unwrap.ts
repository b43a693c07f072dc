import { jsonAsText } from "./json.ts";

/** A reply as plain lines. Times that stood in fields or attributes now stand before their text, as `<3-8>`. */
export interface Unwrapped {
  text: string;
  /** Whether the reply was JSON that closes every bracket, or JSON that breaks off. */
  json: "whole" | "broken" | null;
}

const COORDINATES = String.raw`[\d\s.,()[\]]{0,400}`;
/** Where a model points at something: the numbers are pixels. */
const REGION = new RegExp(
  String.raw` ?(?:<\|(?:box|quad)_start\|>${COORDINATES}<\|(?:box|quad)_end\|>|<(b?box|quad|point)>${COORDINATES}</\1>|<\|det\|>${COORDINATES}<\|/det\|>)`,
  "gi",
);
const MODEL_TOKEN = /<[|｜][\w/▁ -]{1,40}[|｜]>|<\/s>|<(?:eos|end_of_turn)>/g;
const INLINE_TAG = /<\/?(?:b|i|u|em|strong|span|ref)>/gi;
/** Raised and lowered text is content: `10<sup>2</sup>` is not 102. */
const CLOSING_TAG = /<\/(?!su[bp]>)([a-z][\w-]{0,40})>/gi;
const TAG = /<(\/?)([a-z][\w-]{0,40})((?: [^<>]{0,300})?)>/gi;
const VALUE_IN_TAGS = /<([a-z][\w-]{0,40})>\s{0,20}(yes|no|true|false|\d[\d:.s -]{0,30})\.?\s{0,20}<\/\1>/gi;
const TIME_TAG = /^(?:t|time(?:stamp)?|(?:start|end)(?:_time)?)$/i;
const TIME_ATTRIBUTE = /\b(?:t|time(?:stamp)?|(?:start|end)(?:_time)?|from|to)=["']?(\d[\d:.s-]{0,30})/gi;

/** Everything before the last closing tag is reasoning, and so is an unclosed block. */
export function withoutReasoning(raw: string): string {
  if (!raw.includes("<")) return raw;
  return (raw.split(/<\/think(?:ing)?>/i).at(-1) ?? "").split(/<think(?:ing)?>/i)[0] ?? "";
}

/** Only a name that is also closed is a tag: `<fall>` alone is a placeholder of the prompt, filled in. */
function withoutTags(text: string): string {
  const names = new Set(["answer", "summary", "br", ...[...text.matchAll(CLOSING_TAG)].map(([, name]) => name)]);
  return text
    .replace(REGION, "")
    .replace(MODEL_TOKEN, "")
    .replace(INLINE_TAG, "")
    .replace(VALUE_IN_TAGS, (whole, name: string, value: string) => {
      if (TIME_TAG.test(name)) return `<${value.trim()}>`;
      return /^\d/.test(value) || /^answer$/i.test(name) ? whole : `\n${name}: ${value}\n`;
    })
    .replace(TAG, (whole, _, name: string, attributes: string) => {
      if (!names.has(name) && !names.has(name.toLowerCase())) return whole;
      const times = [...attributes.matchAll(TIME_ATTRIBUTE)].map(([, time]) => time);
      return times.length > 0 ? `\n<${times.join("-")}> ` : "\n";
    });
}

/** The reply itself, without reasoning, a model's own tokens, tags, code fences and JSON. */
export function unwrap(raw: string): Unwrapped {
  let text = withoutReasoning(raw);
  if (text.includes("<")) text = withoutTags(text);
  if (text.includes("```") || text.includes("~~~")) text = text.replace(/(?:`{3,}|~{3,})(?:[\w-]{1,20}$)?/gm, "");
  if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
  text = text.trim();
  return jsonAsText(text) ?? { text, json: null };
}
