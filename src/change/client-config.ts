import { posix } from "node:path";
import { parse } from "yaml";
import { literal } from "./interpolate.ts";
import { itemKey, type Place } from "./places.ts";
import type { Revision } from "./revision.ts";
import type { Entry, Variables } from "./variables.ts";
import { fieldsOf, parseYaml, type YamlFile, type YamlPath } from "./yaml-file.ts";

export type Document = Pick<YamlFile, "value" | "source">;

export const ENV_PATH = /\.env$|(^|\/)\.env\.[^/]+$/;
export const YAML_PATH = /\.(ya?ml|json)$/;
const HELM_ACTION = /\{\{-?\s[^\n]*?\s-?\}\}/g;
const TEMPLATED = "HELM_ACTION";
/** The key under which a document lists the Helm actions that were taken out of it. */
export const ACTIONS_KEY = "(Helm actions)";

/** What `20`, `true` or `{"a": 1}` mean when typed as text. A prompt is always text. */
export function typedValue(name: string, text: string): unknown {
  if (name.endsWith("prompt") || !/^([-\d.[{]|(true|false)$)/i.test(text)) return text;
  try {
    return parse(text, { logLevel: "error" });
  } catch {
    return text;
  }
}

/** A chart's copy of a config is not YAML until its actions are taken out. Every line keeps its number. */
function withoutHelmActions(text: string, file: string): Document {
  const plain = text
    .replace(HELM_ACTION, TEMPLATED)
    .replace(new RegExp(`^(\\s*${TEMPLATED})+[ \\t]*$`, "gm"), (lines) => lines.replace(/[^\n]/g, ""));
  const { value, source } = parseYaml(plain, file);
  return { value: { ...fieldsOf(value), [ACTIONS_KEY]: text.match(HELM_ACTION)?.join() }, source };
}

/** A YAML, JSON or env file as keys and values. Any other file has the one key `text`. */
export function readDocument(revision: Revision, file: string): Document {
  const text = revision.read(file);
  const firstLine = (): ReturnType<Document["source"]> => ({ file, line: 1 });
  if (text === null) return { value: {}, source: firstLine };
  if (ENV_PATH.test(file)) {
    const lines = new Map(revision.assignments(file).map((line) => [line.name, line]));
    return {
      value: Object.fromEntries([...lines].map(([name, { template }]) => [name, template])),
      source: ([name]) => lines.get(String(name))?.source ?? firstLine(),
    };
  }
  if (!YAML_PATH.test(posix.basename(file))) return { value: { text: text.trim() }, source: firstLine };
  return (text.search(HELM_ACTION) < 0 && revision.yaml(file)) || withoutHelmActions(text, file);
}

/** A request field. Its `value` is JSON. */
export function fieldEntry(value: unknown, source: Entry["source"] = null): Entry {
  return { value: JSON.stringify(value), template: literal(JSON.stringify(value)), source, uses: [] };
}

/** A part of a client's config. Each key that becomes a request field is added to `read`. */
export class Section {
  constructor(
    private readonly file: { document: Document; variables: Variables; read: Place[] },
    readonly place: Place,
    private readonly path: YamlPath = [],
    readonly value: unknown = file.document.value,
  ) {}

  at(...keys: string[]): Section {
    const [key, ...rest] = keys;
    if (key === undefined) return this;
    const found = this.children().find(({ place }) => place.at(-1) === key);
    return (found ?? new Section(this.file, [...this.place, key], [...this.path, key], null)).at(...rest);
  }

  children(): Section[] {
    const { file, place, path, value } = this;
    if (Array.isArray(value))
      return value.map((item, index) => new Section(file, [...place, itemKey(item, index)], [...path, index], item));
    return Object.entries(fieldsOf(value)).map(
      ([key, child]) => new Section(file, [...place, key], [...path, key], child),
    );
  }

  get key(): string {
    return this.place.at(-1) ?? "";
  }

  /** This value with its variables filled in. It does not count as read. */
  get text(): string {
    return typeof this.value === "string" ? this.file.variables.entry(this.value, null).value : "";
  }

  /** This value as the request field `name`, with `${NAME}` filled in as Compose does. Undefined where it is not set. */
  entry(name: string): Entry | undefined {
    const { document, variables, read } = this.file;
    const text = typeof this.value === "string" ? this.value : JSON.stringify(this.value);
    if (this.value === null || text.includes(TEMPLATED)) return undefined;
    read.push(this.place);
    const source = document.source(this.path);
    if (!/\$\{[A-Z_][A-Z\d_]*[:}-]/.test(text)) {
      return fieldEntry(typeof this.value === "string" ? typedValue(name, text) : this.value, source);
    }
    const entry = variables.entry(text, source);
    return entry.value ? { ...entry, value: JSON.stringify(typedValue(name, entry.value)) } : undefined;
  }
}
