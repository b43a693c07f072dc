// The named templates that a Helm template calls. They are shared by all charts of a release.
import type { Revision } from "./revision.ts";

interface Helper {
  file: string;
  /** From its `define` to the next, which may be more than its body. */
  text: string;
}

const CALL = /\b(?:include|template) +"([^"]+)"/g;

/** Gives, for a template's text, every helper that it reaches. */
export function helpersIn(revision: Revision, paths: Iterable<string>): (text: string) => Helper[] {
  const defined = new Map<string, Helper[]>();
  for (const file of [...paths].filter((path) => /\/templates\/(?:.*\/)?_[^/]*$/.test(path))) {
    for (const text of (revision.read(file) ?? "").split(/(?=\{\{-? *define )/)) {
      const name = /^\{\{-? *define +"([^"]+)"/.exec(text)?.[1];
      if (name) defined.set(name, [...(defined.get(name) ?? []), { file, text }]);
    }
  }
  const calledBy = (text: string): Helper[] =>
    [...text.matchAll(CALL)].flatMap(([, name = ""]) => defined.get(name) ?? []);
  return (text) => {
    const reached = new Set(calledBy(text));
    for (const helper of reached) for (const next of calledBy(helper.text)) reached.add(next);
    return [...reached];
  };
}
