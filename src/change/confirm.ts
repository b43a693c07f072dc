// Has Compose or Helm confirm a profile's reading, where the program is installed.
import { ARMS, type ArmName } from "../captions/types.ts";
import { UserError } from "../platform/errors.ts";
import { isSecretName } from "../platform/harmless.ts";
import { rememberSecrets } from "../platform/secrets.ts";
import { findCompose } from "./compose-program.ts";
import { adoptResolved, NO_COMPOSE_FILE, resolveCompose } from "./compose-resolve.ts";
import { type Deployments, entriesOf } from "./deployment.ts";
import { type Install, renderHelm } from "./helm-render.ts";
import { literal } from "./interpolate.ts";
import { RT_VLM_VARIABLE } from "./names.ts";
import type { Override } from "./overrides.ts";
import { type ProfileReading, readingOf } from "./profile-readings.ts";
import type { Comparison } from "./revision.ts";
import { loadOnThisMachine } from "./surroundings.ts";
import type { ComposeService, Group } from "./types.ts";
import { fieldsOf } from "./yaml-file.ts";

export interface ConfirmedReading extends ProfileReading {
  compose: Group["compose"];
  chart?: Group["chart"];
  /** Why the program could not confirm it. */
  note: string | null;
  /** Those of `--set` that name one of its host-side variables, and so are in the reading already. */
  hostSets: Override[];
}

export function usesVariable({ profile, deployments }: ProfileReading, { name, kind }: Override): boolean {
  return kind === "env" && !profile.helm && entriesOf(deployments.hyp).some(({ uses }) => uses.includes(name));
}

/** Only what the server or a client gets: any other value is never shown, and never reaches a log. */
function rememberDeploymentSecrets(deployments: Deployments): void {
  for (const deployment of Object.values(deployments)) {
    const names = entriesOf(deployment).flatMap(({ uses }) => uses);
    rememberSecrets(Object.fromEntries(names.map((name) => [name, deployment.variables.get(name)])));
    rememberSecrets(Object.fromEntries([...deployment.env].map(([name, { value }]) => [name, value])));
  }
}

async function resolveBoth(
  comparison: Comparison,
  deployments: Deployments,
  command: Awaited<ReturnType<typeof findCompose>>,
): Promise<Group["compose"]> {
  if (!command) return { problem: "Docker Compose is not installed." };
  const [ref, hyp] = await Promise.all([
    resolveCompose(command, comparison.ref, deployments.ref),
    resolveCompose(command, comparison.hyp, deployments.hyp),
  ]);
  if ("problem" in ref) return ref;
  if ("problem" in hyp) throw new UserError(hyp.problem, "It resolves at the base revision, so correct the change.");
  adoptResolved(deployments.ref, ref);
  adoptResolved(deployments.hyp, hyp);
  return { ref, hyp };
}

/** Gives a function that confirms each profile once, with `sets` applied. */
export function confirmer(
  comparison: Comparison,
  sets: Override[],
  install: Install,
): (reading: ProfileReading) => Promise<ConfirmedReading> {
  const confirmed = new Map<string, Promise<ConfirmedReading>>();
  let command: ReturnType<typeof findCompose> | undefined;
  async function confirm(reading: ProfileReading): Promise<ConfirmedReading> {
    const { name, profile } = reading;
    const hostSets = sets.filter((set) => usesVariable(reading, set));
    const flags = hostSets.map((set) => ({ name: set.name, template: literal(String(set.hyp ?? "")), source: null }));
    const deployments = flags.length > 0 ? loadOnThisMachine(comparison, profile, flags) : reading.deployments;
    rememberDeploymentSecrets(deployments);
    let [compose, note]: [Group["compose"], string | null] = [NO_COMPOSE_FILE, null];
    const chart = profile.helm ? await renderHelm(comparison, profile.helm, deployments, install) : undefined;
    if (chart) {
      note = "problem" in chart ? `${chart.problem}, so the chart's values were read without its templates.` : null;
    } else if (deployments.ref.compose && deployments.hyp.compose) {
      command ??= findCompose();
      compose = await resolveBoth(comparison, deployments, await command);
      note =
        "problem" in compose
          ? `${compose.problem} Variable names were mapped by reading the Compose file directly.`
          : null;
    }
    rememberDeploymentSecrets(deployments);
    return { ...readingOf({ name, profile, deployments }), compose, chart, note, hostSets };
  }
  return (reading) => {
    if (!confirmed.has(reading.name)) confirmed.set(reading.name, confirm(reading));
    return confirmed.get(reading.name) as Promise<ConfirmedReading>;
  };
}

/** A chart's arms as copies of a Compose service, which gives them a GPU, a model cache and the keys. */
export function chartOnCompose(
  { deployments }: ProfileReading,
  { service, project }: ComposeService,
): Group["compose"] {
  const fields = project.services[service] ?? {};
  const kept = Object.entries(fieldsOf(fields.environment)).filter(
    ([name]) => isSecretName(name) || !RT_VLM_VARIABLE.test(name),
  );
  const [ref, hyp] = ARMS.map((arm: ArmName): ComposeService => {
    const { env, image } = deployments[arm];
    const own = [...env].flatMap(([name, { value }]) => (isSecretName(name) ? [] : [[name, literal(value)]]));
    const environment = Object.fromEntries([...kept, ...own]);
    return {
      service,
      project: {
        ...project,
        services: { [service]: { ...fields, image: literal(image) || fields.image, environment } },
      },
    };
  });
  return ref && hyp ? { ref, hyp } : NO_COMPOSE_FILE;
}
