import type { ArmName } from "../captions/types.ts";
import { type Deployments, entriesOf } from "./deployment.ts";
import type { Assignment } from "./env-file.ts";
import { referencesOf } from "./interpolate.ts";
import { IMAGE_FIELD } from "./names.ts";
import type { ChangedSetting } from "./types.ts";
import { describeSource, type Entry } from "./variables.ts";

/** A changed setting before redaction. */
export interface Difference extends Omit<ChangedSetting, "status" | "evidence"> {
  /** Why it cannot reach the server; null when it can. */
  obstacle: string | null;
  /** What changes at the server, whatever the host calls it. Two profiles get the same change when this is equal. */
  effect: [target: string, ref: string | null, hyp: string | null];
  /** The host-side variables that go into HYP's value, and into REF's. */
  uses: string[];
  usedBefore: string[];
  /** The Compose field or Helm value that a `service` setting ends up in. */
  field?: string;
}

export interface Differences {
  server: Difference[];
  /** By client, for those that both revisions have. */
  requests: Map<string, Difference[]>;
  /** Edits to variables that make no difference to either. */
  stopped: (Difference & { overridden?: boolean })[];
}

function placeOf({ name, source }: Assignment): string {
  return `${source?.file}\n${name}`;
}

/** The last assignment of each name in each file, where the arms' differ. A removed one is REF's. */
export function editedAssignments({ ref, hyp }: Deployments): { added: Assignment[]; removed: Assignment[] } {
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
function arriving(
  deployments: Deployments,
  edits: Map<string, Assignment>,
  kind: Difference["kind"],
  entries: Record<ArmName, Map<string, Entry>>,
): Difference[] {
  const { ref, hyp } = deployments;
  const isWithheld = (name: string): boolean =>
    hyp.variables.referred.has(name) &&
    !ref.variables.referred.has(name) &&
    !hyp.variables.get(name) &&
    name in process.env;
  return [...new Set([...entries.hyp.keys(), ...entries.ref.keys()])].flatMap((key): Difference[] => {
    const [before, after] = [entries.ref.get(key), entries.hyp.get(key)];
    const [uses, usedBefore] = [after?.uses ?? [], before?.uses ?? []];
    const source = after?.source ?? before?.source ?? null;
    const values = { ref: shown(kind, before), hyp: shown(kind, after) };
    const own: Difference = {
      name: key,
      kind,
      ...(kind === "service" ? { serverName: null, field: key } : { serverName: key }),
      ...values,
      effect:
        kind === "service" && IMAGE_FIELD.test(key) ? ["image", ref.image, hyp.image] : [key, values.ref, values.hyp],
      source,
      obstacle: null,
      uses,
      usedBefore,
    };
    const withheld = uses.find(isWithheld);
    if (withheld) {
      const obstacle = `it refers to ${withheld}, and a change gets only those variables of your shell that the base revision uses`;
      return [
        { ...own, source: source ?? edits.get(key)?.source ?? null, hyp: own.hyp ?? `\${${withheld}}`, obstacle },
      ];
    }
    if ((before?.value ?? "") === (after?.value ?? "")) return [];
    const caused = [...new Set([...uses, ...usedBefore])]
      .flatMap((name) => edits.get(name) ?? [])
      .map(({ name, source }) => ({ ...own, name, source, ...(kind === "service" && hostValues(deployments, name)) }));
    const isRewritten = source !== null && before?.template !== after?.template;
    return caused.length === 0 || isRewritten ? [own, ...caused] : caused;
  });
}

function stopped(deployments: Deployments, unexplained: Assignment[], added: Assignment[]): Differences["stopped"] {
  const { ref, hyp } = deployments;
  const used = new Set([...entriesOf(ref), ...entriesOf(hyp)].flatMap(({ uses }) => uses));
  const difference = (
    { name, source }: Assignment,
    obstacle: string,
    values: Pick<Difference, ArmName>,
  ): Difference => ({
    name,
    kind: "env",
    serverName: null,
    ...values,
    effect: [name, values.ref, values.hyp],
    source,
    obstacle,
    uses: hyp.variables.usesOf([name]),
    usedBefore: [],
  });
  // Spelling out a default, or going back to it, changes nothing and needs no review.
  const restatesDefault = ({ name, ref: before, hyp: after }: Difference): boolean =>
    (before === null || after === null) && used.has(name);
  const unforwarded = unexplained
    .map((edit) => {
      const obstacle = used.has(edit.name) ? "the server gets the same value either way" : hyp.whyUnused;
      return difference(edit, obstacle, hostValues(deployments, edit.name));
    })
    .filter((found) => found.ref !== found.hyp && !restatesDefault(found));

  const earlier = new Map(ref.variables.assignments.map((item) => [placeOf(item), item.template]));
  const overridden = added.flatMap((edit) => {
    const winner = hyp.variables.winners.get(edit.name);
    if (!winner || winner.template === edit.template || referencesOf(winner.template).includes(edit.name)) return [];
    const values = { ref: earlier.get(placeOf(edit)) || null, hyp: edit.template || null };
    return {
      ...difference(edit, `${describeSource(winner.source)} overrides it`, values),
      overridden: used.has(edit.name),
    };
  });
  return [...unforwarded, ...overridden];
}

export function findDifferences(deployments: Deployments): Differences {
  const { ref, hyp } = deployments;
  const { added, removed } = editedAssignments(deployments);
  const effective = [...removed, ...added].filter(({ name }) => ref.variables.get(name) !== hyp.variables.get(name));
  const edits = new Map(effective.map((item) => [item.name, item]));
  const server = (["env", "service"] as const).flatMap((kind) =>
    arriving(deployments, edits, kind, { ref: ref[kind], hyp: hyp[kind] }),
  );
  const requests = new Map(
    [...hyp.clients].flatMap(([key, { request }]) => {
      const before = ref.clients.get(key)?.request;
      return before ? [[key, arriving(deployments, edits, "request", { ref: before, hyp: request })] as const] : [];
    }),
  );
  const explained = new Set([...server, ...[...requests.values()].flat()].map(({ name }) => name));
  const unexplained = [...edits.values()].filter(({ name }) => !explained.has(name));
  return { server, requests, stopped: stopped(deployments, unexplained, added) };
}
