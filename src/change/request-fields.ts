import { parse } from "yaml";
import { literal } from "./interpolate.ts";
import type { Source } from "./types.ts";
import type { Entry, Variables } from "./variables.ts";
import { fieldsAt, type YamlFile } from "./yaml-file.ts";

// A request field's `Entry.value` is JSON.

const AGENT_MODEL = ["llms", "rtvi_vlm"];
const MODEL_KWARGS = [...AGENT_MODEL, "model_kwargs"];
const EXTRA_BODY = [...MODEL_KWARGS, "extra_body"];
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

export interface AgentRequest {
  request: Map<string, Entry>;
  /** Its other settings for RT-VLM, such as `max_frames`, which no request field stands for. As written. */
  agentOnly: Map<string, Entry>;
}

/** What a profile's agent sends with each request. It fills in `${NAME}` as Compose does. */
export function readAgentRequest(yaml: YamlFile | null, variables: Variables): AgentRequest {
  const found: AgentRequest = { request: new Map(), agentOnly: new Map() };
  if (!yaml) return found;
  for (const place of [AGENT_MODEL, MODEL_KWARGS, EXTRA_BODY]) {
    for (const [name, value] of Object.entries(fieldsAt(yaml, place))) {
      if (value === null || name === EXTRA_BODY[place.length]) continue;
      const source = yaml.source([...place, name]);
      const text = typeof value === "string" ? value : JSON.stringify(value);
      if (place !== EXTRA_BODY && !SAMPLING_FIELDS.includes(name))
        found.agentOnly.set(name, { ...plainEntry(value, source), value: text });
      else if (!text.includes("${")) found.request.set(name, plainEntry(value, source));
      else {
        const entry = variables.entry(text, source);
        if (entry.value) found.request.set(name, { ...entry, value: JSON.stringify(typedValue(name, entry.value)) });
      }
    }
  }
  return found;
}
