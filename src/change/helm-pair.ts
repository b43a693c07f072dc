// Sets two revisions' workloads side by side, so that they differ only where the change does.
import { isDeepStrictEqual } from "node:util";
import type { ArmName } from "../captions/types.ts";
import { contentKey } from "../platform/hash.ts";
import { isPlaceholder, rememberSecret } from "../platform/secrets.ts";
import { type Config, configNamed, referencesIn, serverEnvironment, serverOf, type Workload } from "./helm-workload.ts";

/** Both arms run on one node, and a change does not choose it. */
const NODE_FIELDS = ["nodeName", "nodeSelector", "affinity", "tolerations"];
/** What places a pod in its cluster or watches it, and has no bearing on captions. */
const PLACEMENT =
  /Probe$|^(name|ports|imagePull\w+|nodeName|nodeSelector|affinity|tolerations|serviceAccount\w*|restartPolicy)$/;

const decoded = ({ data }: Config): string[] =>
  Object.values(data).map((text) => Buffer.from(text, "base64").toString());
const secretsOf = ({ configs }: Workload): Config[] => configs.filter(({ kind }) => kind === "Secret");

/** A template may make up a password each time that it is rendered. HYP gets REF's. */
function withSameRandomValues(hyp: Workload, ref: Workload, again: Workload): Config[] {
  return hyp.configs.map((config) => {
    const [first, second] = [ref, again].map(({ configs }) => configNamed(configs, config.kind, config.name)?.data);
    const random = Object.entries(first ?? {}).filter(([key, value]) => key in config.data && second?.[key] !== value);
    return { ...config, data: { ...config.data, ...Object.fromEntries(random) } };
  });
}

export async function pairWorkloads(
  ref: Workload,
  hyp: Workload,
  renderRefAgain: () => Promise<Workload | string>,
): Promise<Record<ArmName, Workload>> {
  for (const secret of [ref, hyp].flatMap(secretsOf)) {
    for (const value of decoded(secret).filter((text) => !isPlaceholder(text))) {
      rememberSecret(value);
      rememberSecret(Buffer.from(value).toString("base64"));
    }
  }
  const again = isDeepStrictEqual(secretsOf(ref), secretsOf(hyp)) ? ref : await renderRefAgain();
  const configs = typeof again === "string" ? hyp.configs : withSameRandomValues(hyp, ref, again);
  // An install fills such a Secret in, so the namespace has the real one.
  const isLeftToInstall = (config: Config): boolean =>
    config.kind === "Secret" &&
    decoded(config).some((value) => value === "" || isPlaceholder(value)) &&
    [ref.configs, configs].every((all) => isDeepStrictEqual(config, configNamed(all, "Secret", config.name)));
  const own = (all: Config[]): Config[] => all.filter((config) => !isLeftToInstall(config));
  const pod = { ...hyp.pod, ...Object.fromEntries(NODE_FIELDS.map((field) => [field, ref.pod[field]])) };
  return {
    ref: { ...ref, configs: own(ref.configs) },
    hyp: { ...hyp, pod, labels: ref.labels, configs: own(configs) },
  };
}

/** The server's image, and a hash of all else that it runs with, apart from the variables that can be read. */
export function podParts(workload: Workload): Record<"image" | "rest", string> {
  const server = serverOf(workload);
  const { image, env, ...fields } = server;
  const sidecars = workload.pod.containers.filter((container) => container !== server);
  const others = [{ ...workload.pod, containers: sidecars }, fields].flatMap((part) => Object.entries(part));
  const readable = serverEnvironment(workload);
  const beyondVariables = referencesIn({
    ...workload.pod,
    containers: [...sidecars, { ...server, env: [], envFrom: [] }],
  });
  const configs = workload.configs.filter(
    (config) => config.kind === "Secret" || beyondVariables.some(({ name }) => name === config.name),
  );
  const rest = [others.filter(([key]) => !PLACEMENT.test(key)), env.filter(({ name }) => !readable.has(name)), configs];
  return { image, rest: contentKey(rest) };
}
