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
  /** In layer order, so the last of a name wins. */
  assignments: Assignment[];
  winners: Map<string, Assignment>;
  get: Lookup;
  /** These names, and all that their values are built from. */
  usesOf(names: string[]): string[];
  /** Fills in a template. */
  entry(template: string, source: Source | null): Entry;
  /** Every name that was left empty or referred to, and so may come from the shell. */
  referred: Set<string>;
}

export function describeSource(source: Source | null): string {
  return source ? `${source.file}:${source.line}` : "--set";
}

/** Unlike in Compose, the shell fills only what the files leave empty, so that a stray export cannot mask the change. */
export function layerVariables(assignments: Assignment[], shell: Lookup): Variables {
  const values = new Map<string, string>();
  const references = new Map<string, string[]>();
  const referred = new Set<string>();
  const get: Lookup = (name) => values.get(name) || (shell(name) ?? values.get(name));
  const fill = (template: string, source: Source | null): string => {
    for (const name of referencesOf(template)) referred.add(name);
    return interpolate(template, get, describeSource(source));
  };
  for (const { name, template, source } of assignments) {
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
    winners: new Map(assignments.map((assignment) => [assignment.name, assignment])),
    get,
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
