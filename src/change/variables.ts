import type { Assignment } from "./env-file.ts";
import { interpolate, type Lookup, referencesOf } from "./interpolate.ts";
import type { Source } from "./types.ts";

/** A value that the server gets, and where it comes from. */
export interface Entry {
  value: string;
  /** As written, before variables are filled in. */
  template: string;
  source: Source | null;
  /** The host-side variables that go into it, directly or through others. */
  uses: string[];
}

/** The host-side variables of one arm: layers of assignments over the reviewer's shell. */
export interface Variables {
  /** In layer order. */
  assignments: Assignment[];
  winners: Map<string, Assignment>;
  get: Lookup;
  /** `get` for a name that a file refers to, which may then come from the shell. */
  refer: Lookup;
  /** These names, and all that their values are built from. */
  usesOf(names: string[]): string[];
  /** Fills in a template. */
  entry(template: string, source: Source | null): Entry;
  /** Every name that was left empty or referred to, and so may come from the shell. */
  referred: Set<string>;
}

export function describeSource(source: Source | null): string {
  return source ? `${source.file}:${source.line}` : "the reviewer's setting";
}

/** Unlike in Compose, the shell fills only what the files leave empty, so that a stray export cannot mask the change. */
export function layerVariables(assignments: Assignment[], shell: Lookup): Variables {
  const values = new Map<string, string>();
  const references = new Map<string, string[]>();
  const referred = new Set<string>();
  const get: Lookup = (name) =>
    values.get(name) || ((referred.has(name) ? shell(name) : undefined) ?? values.get(name));
  const winners = new Map<string, Assignment>();
  const fill = (template: string, source: Source | null): string => {
    for (const name of referencesOf(template)) referred.add(name);
    return interpolate(template, get, describeSource(source));
  };
  for (const assignment of assignments) {
    const { name, template, source, isDefault } = assignment;
    const earlier = winners.get(name);
    if (isDefault && earlier && earlier.source?.file !== source?.file) continue;
    winners.set(name, assignment);
    values.set(name, fill(template, source));
    if (!values.get(name)) referred.add(name);
    references.set(name, [...new Set([...(references.get(name) ?? []), ...referencesOf(template)])]);
  }
  const usesOf = (names: string[]): string[] => {
    const uses = new Set(names);
    for (const name of uses) for (const other of references.get(name) ?? []) uses.add(other);
    return [...uses];
  };
  return {
    assignments,
    winners,
    get,
    refer(name) {
      referred.add(name);
      return get(name);
    },
    referred,
    usesOf,
    entry: (template, source) => ({
      value: fill(template, source),
      template,
      source,
      uses: usesOf(referencesOf(template)),
    }),
  };
}
