import type { ArmName } from "../captions/types.ts";
import { isSecretName } from "../platform/secrets.ts";
import type { Deployments } from "./deployment.ts";
import type { Assignment } from "./env-file.ts";
import { referencesOf } from "./interpolate.ts";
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

function keysOf(...maps: Map<string, Entry>[]): string[] {
  return [...new Set(maps.flatMap((map) => [...map.keys()]))];
}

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

function hostValues({ ref, hyp }: Deployments, name: string): Pick<Difference, ArmName> {
  return { ref: ref.variables.get(name) || null, hyp: hyp.variables.get(name) || null };
}

/** What differs at the server, named after the variable that causes it, or else after its own line. */
function arriving(deployments: Deployments, edits: Map<string, Assignment>, kind: Difference["kind"]): Difference[] {
  const { ref, hyp } = deployments;
  const isWithheld = (name: string): boolean =>
    !ref.variables.referred.has(name) && !hyp.variables.get(name) && (isSecretName(name) || name in process.env);
  return keysOf(hyp[kind], ref[kind]).flatMap((key): Difference[] => {
    const [before, after] = [ref[kind].get(key), hyp[kind].get(key)];
    const uses = after?.uses ?? [];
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
    const withheld = uses.find(isWithheld);
    if (withheld) {
      const obstacle = `it refers to ${withheld}, and a change gets only those variables of your shell that the base revision uses`;
      return [
        { ...own, source: source ?? edits.get(key)?.source ?? null, hyp: own.hyp ?? `\${${withheld}}`, obstacle },
      ];
    }
    if ((before?.value ?? "") === (after?.value ?? "")) return [];
    const caused = [...new Set([...uses, ...(before?.uses ?? [])])]
      .flatMap((name) => edits.get(name) ?? [])
      .map(({ name, source }) => ({ ...own, name, source, ...(kind === "service" && hostValues(deployments, name)) }));
    const isRewritten = source !== null && before?.template !== after?.template;
    return caused.length === 0 || isRewritten ? [own, ...caused] : caused;
  });
}

/** Edits to variables that make no difference at the server. */
function stopped(deployments: Deployments, unexplained: Assignment[], added: Assignment[]): Difference[] {
  const { ref, hyp } = deployments;
  const entries = KINDS.flatMap((kind) => [...new Map([...ref[kind], ...hyp[kind]]).values()]);
  const used = new Set(entries.flatMap(({ uses }) => uses));
  const difference = ({ name, source }: Assignment, obstacle: string): Difference => ({
    name,
    kind: "env",
    serverName: null,
    ...hostValues(deployments, name),
    source,
    obstacle,
    uses: hyp.variables.usesOf([name]),
    unused: !used.has(name),
  });
  // Spelling out a default, or going back to it, changes nothing and needs no review.
  const restatesDefault = ({ name, ref: before, hyp: after }: Difference): boolean =>
    (before === null || after === null) &&
    [...hyp.env.values()].some(({ uses, value }) => uses.includes(name) && value === (after ?? before));
  const unforwarded = unexplained
    .map((edit) => difference(edit, used.has(edit.name) ? "the server gets the same value either way" : hyp.whyUnused))
    .filter((found) => found.ref !== found.hyp && !restatesDefault(found));

  const earlier = new Map(ref.variables.assignments.map((item) => [placeOf(item), item.template]));
  const overridden = added.flatMap((edit) => {
    const winner = hyp.variables.winners.get(edit.name);
    if (!winner || winner.template === edit.template || referencesOf(winner.template).includes(edit.name)) return [];
    const values = { ref: earlier.get(placeOf(edit)) || null, hyp: edit.template || null };
    return { ...difference(edit, `${describeSource(winner.source)} overrides it`), ...values };
  });
  return [...unforwarded, ...overridden];
}

function agentOnly({ ref, hyp }: Deployments): Difference[] {
  const obstacle = "the agent acts on it, and a review sends RT-VLM only `extra_body` and the sampling fields";
  return keysOf(hyp.agentOnly, ref.agentOnly).flatMap((name) => {
    const [before, after] = [ref.agentOnly.get(name), hyp.agentOnly.get(name)];
    const values = { ref: before?.value ?? null, hyp: after?.value ?? null, source: (after ?? before)?.source ?? null };
    return values.ref === values.hyp ? [] : { name, kind: "request", serverName: null, ...values, obstacle, uses: [] };
  });
}

/** Each difference that the server would get, then each edit that it would not get. */
export function findDifferences(deployments: Deployments): Difference[] {
  const { ref, hyp } = deployments;
  const { added, removed } = editedAssignments(deployments);
  const effective = [...removed, ...added].filter(({ name }) => ref.variables.get(name) !== hyp.variables.get(name));
  const edits = new Map(effective.map((item) => [item.name, item]));
  const arrived = KINDS.flatMap((kind) => arriving(deployments, edits, kind));
  const explained = new Set(arrived.map(({ name }) => name));
  const unexplained = [...edits.values()].filter(({ name }) => !explained.has(name));
  return [...arrived, ...stopped(deployments, unexplained, added), ...agentOnly(deployments)];
}
