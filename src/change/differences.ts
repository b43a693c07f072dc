import { ARMS } from "../captions/types.ts";
import { isSecretName } from "../platform/secrets.ts";
import type { Deployments } from "./deployment.ts";
import type { Assignment } from "./env-file.ts";
import type { ChangedSetting } from "./types.ts";
import { describeSource, type Entry } from "./variables.ts";

/** A changed setting before redaction. */
export interface Difference extends Omit<ChangedSetting, "status" | "evidence"> {
  /** Why it cannot reach the server; null when it can. */
  obstacle: string | null;
  /** The host-side variables that go into HYP's value. */
  uses: string[];
  /** Nothing of RT-VLM's refers to it, so it may be meant for another service. */
  unused?: boolean;
  /** The Compose field or Helm value that a `service` setting ends up in. */
  field?: string;
}

const KINDS = ["env", "request", "service"] as const;

function placeOf({ name, source }: Assignment): string {
  return `${source?.file}\n${name}`;
}

/** The last assignment of each name in each file, where the arms' differ. A removed one is REF's. */
function editedAssignments({ ref, hyp }: Deployments): { added: Assignment[]; removed: Assignment[] } {
  const [before, after] = [ref, hyp].map(
    ({ variables }) => new Map(variables.assignments.map((item) => [placeOf(item), item])),
  );
  return {
    added: [...(after ?? [])]
      .filter(([place, item]) => before?.get(place)?.template !== item.template)
      .map(([, item]) => item),
    removed: [...(before ?? [])].filter(([place]) => !after?.has(place)).map(([, item]) => item),
  };
}

function shown(kind: Difference["kind"], entry: Entry | undefined): string | null {
  // The server takes an empty variable for an unset one.
  if (!entry?.value) return null;
  return kind === "request" && entry.value.startsWith('"') ? JSON.parse(entry.value) : entry.value;
}

/** Each difference that the server would get, named after the line that causes it; then each edit that it would not get. */
export function findDifferences(deployments: Deployments): Difference[] {
  const { ref, hyp } = deployments;
  const { added, removed } = editedAssignments(deployments);
  const hostValues = (name: string): Pick<Difference, "ref" | "hyp"> => ({
    ref: ref.variables.get(name) || null,
    hyp: hyp.variables.get(name) || null,
  });
  const edits = new Map(
    [...removed, ...added]
      .filter(({ name }) => ref.variables.get(name) !== hyp.variables.get(name))
      .map((item) => [item.name, item]),
  );
  const differences: Difference[] = [];
  const used = new Set<string>();

  for (const kind of KINDS) {
    for (const key of new Set([...hyp[kind].keys(), ...ref[kind].keys()])) {
      const [before, after] = [ref[kind].get(key), hyp[kind].get(key)];
      const uses = after?.uses ?? [];
      for (const name of after ? uses : (before?.uses ?? [])) used.add(name);
      const source = (after ?? before)?.source ?? null;
      const target = kind === "service" ? { serverName: null, field: key } : { serverName: key };
      const own: Difference = {
        name: key,
        kind,
        ...target,
        ref: shown(kind, before),
        hyp: shown(kind, after),
        source,
        obstacle: null,
        uses,
      };
      const withheld = uses.find(
        (name) =>
          !ref.variables.referred.has(name) && !hyp.variables.get(name) && (isSecretName(name) || name in process.env),
      );
      if (withheld) {
        const obstacle = `it refers to ${withheld}, and a review gives a change only those of your shell's variables that the base revision uses`;
        differences.push({
          ...own,
          source: source ?? edits.get(key)?.source ?? null,
          hyp: own.hyp ?? `\${${withheld}}`,
          obstacle,
        });
      } else if ((before?.value ?? "") !== (after?.value ?? "")) {
        const causes = [...new Set([...uses, ...(before?.uses ?? [])])].flatMap((name) => edits.get(name) ?? []);
        if (causes.length === 0 || (source && before?.template !== after?.template)) differences.push(own);
        for (const cause of causes) {
          differences.push({
            ...own,
            name: cause.name,
            source: cause.source,
            ...(kind === "service" ? hostValues(cause.name) : {}),
          });
        }
      }
    }
  }

  const stopped = ({ name, source }: Assignment, obstacle: string): Difference => ({
    name,
    kind: "env",
    serverName: null,
    ...hostValues(name),
    source,
    obstacle,
    uses: hyp.variables.usesOf([name]),
    unused: !used.has(name),
  });
  const explained = new Set(differences.map(({ name }) => name));
  for (const edit of edits.values()) {
    const values = hostValues(edit.name);
    if (explained.has(edit.name) || values.ref === values.hyp) continue;
    // Spelling out a default, or going back to it, changes nothing and needs no review.
    const restatesDefault =
      ARMS.some((arm) => values[arm] === null) &&
      [...hyp.env.values()].some(({ uses, value }) => uses.includes(edit.name) && value === (values.hyp ?? values.ref));
    if (!restatesDefault)
      differences.push(
        stopped(edit, used.has(edit.name) ? "the server gets the same value either way" : hyp.whyUnused),
      );
  }
  const earlier = new Map(ref.variables.assignments.map((item) => [placeOf(item), item.template]));
  for (const edit of added) {
    const winner = hyp.variables.winners.get(edit.name);
    if (!winner || winner.template === edit.template || winner.template.includes(edit.name)) continue;
    differences.push({
      ...stopped(edit, `${describeSource(winner.source)} overrides it`),
      ref: earlier.get(placeOf(edit)) || null,
      hyp: edit.template || null,
    });
  }
  return differences;
}
