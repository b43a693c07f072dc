import { parse } from "yaml";
import { literal } from "./interpolate.ts";
import type { Revision } from "./revision.ts";
import type { Source } from "./types.ts";
import type { Entry, Variables } from "./variables.ts";
import { fieldsOf } from "./yaml-file.ts";

// A request field's `Entry.value` is JSON.

const AGENT_MODEL = ["llms", "rtvi_vlm"];
const EXTRA_BODY = ["model_kwargs", "extra_body"];
/** Set beside `extra_body`, and sent in the same request. */
export const SAMPLING_FIELDS = ["temperature", "top_p", "max_tokens", "seed"];

/** What `20`, `true` or `{"a": 1}` mean when typed as text. A prompt is always text. */
export function typedValue(name: string, text: string): unknown {
  if (name.endsWith("prompt") || !/^([-\d.[{]|(true|false)$)/i.test(text)) return text;
  try {
    return parse(text, { logLevel: "error" });
  } catch {
    return text;
  }
}

function plainEntry(value: unknown, source: Source | null): Entry {
  return { value: JSON.stringify(value), template: literal(JSON.stringify(value)), source, uses: [] };
}

/** What a profile's agent sends with each request. It fills in `${NAME}` as Compose does. */
export function readAgentRequest(revision: Revision, path: string, variables: Variables): Map<string, Entry> {
  const yaml = revision.yaml(path);
  if (!yaml) return new Map();
  const at = (place: string[]): Record<string, unknown> =>
    fieldsOf(place.reduce((value, key) => fieldsOf(value)[key], yaml.value));
  const entries = (place: string[], names = Object.keys(at(place))): [string, Entry][] =>
    names.flatMap((name): [string, Entry][] => {
      const [value, source] = [at(place)[name], yaml.source([...place, name])];
      if (value === undefined || value === null) return [];
      const text = typeof value === "string" ? value : JSON.stringify(value);
      if (!text.includes("${")) return [[name, plainEntry(value, source)]];
      const entry = variables.entry(text, source);
      return entry.value ? [[name, { ...entry, value: JSON.stringify(typedValue(name, entry.value)) }]] : [];
    });
  return new Map([...entries(AGENT_MODEL, SAMPLING_FIELDS), ...entries([...AGENT_MODEL, ...EXTRA_BODY])]);
}
