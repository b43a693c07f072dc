// One namespace of one cluster, reached through the user's own kubectl.
import { tmpdir } from "node:os";
import { delimiter, resolve } from "node:path";
import { execa, type ResultPromise } from "execa";
import * as z from "zod";
import { WorkerLost } from "../../capture/target.ts";
import { UserError } from "../../platform/errors.ts";
import { validate } from "../../platform/files.ts";
import { contentKey } from "../../platform/hash.ts";
import { redact } from "../../platform/secrets.ts";
import { nameOption } from "../../spec/naming.ts";
import type { Spec } from "../../spec/options.ts";

const CALL_SECONDS = 60;
export const GRANT_ROLE = "Ask the cluster's administrator for the Role in docs/kubernetes.md.";

/** Fixed when a review is planned, so that `kubectl config use-context` meanwhile cannot move it. Holds no secrets. */
export const Place = z.object({
  kubeconfig: z.string(),
  context: z.string(),
  namespace: z.string(),
  serverKey: z.string(),
});
export type Place = z.infer<typeof Place>;

const Kubeconfig = z.object({
  "current-context": z.string(),
  clusters: z.tuple([z.object({ cluster: z.object({ server: z.string() }) })]),
  contexts: z.tuple([z.object({ context: z.object({ namespace: z.string().optional() }) })]),
});

/** The API server answered, and said no. */
export class ClusterRefusal extends UserError {
  constructor(
    readonly status: string,
    cause: string,
    nextStep: string,
  ) {
    super(cause, nextStep);
  }
}

export const isRefusal = (error: unknown, status: string): boolean =>
  error instanceof ClusterRefusal && error.status === status;

/** For text of the cluster's that goes into a sentence of ours. */
export function quoted(message: string): string {
  return redact(message).replace(/\s+/g, " ").trim().slice(0, 500).replace(/\.$/, "");
}

/** kubectl repeats an error for each object that it was given. */
function saidIn(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => !/^([EWI]\d{4} |Warning: )/.test(line));
  return quoted(
    [...new Set(lines)].join(" ").replace(/^error: |(error when creating|unable to recognize) "STDIN": /g, ""),
  );
}

function kubectlFailure(stderr: string, { context, namespace }: Place): UserError {
  const said = saidIn(stderr);
  const status = /^Error from server \((\w+)\)/.exec(said)?.[1] ?? (/ is invalid/.test(said) ? "Invalid" : null);
  const [, verb, resource] = /cannot (\w+) resource "([\w/]+)"/.exec(said) ?? [];
  if (verb)
    return new ClusterRefusal("Forbidden", `You may not ${verb} ${resource} in namespace ${namespace}.`, GRANT_ROLE);
  if (/namespaces "[^"]*" not found/.test(said)) {
    const nextStep = `Create it, or give another ${nameOption("namespace")}.`;
    return new ClusterRefusal("NotFound", `Context ${context} has no namespace ${namespace}.`, nextStep);
  }
  if (status || /^Error from server/.test(said)) {
    const cause = `The cluster refused: ${said.replace(/^Error from server[^:]*: /, "")}.`;
    return new ClusterRefusal(status ?? "", cause, "Correct that in the chart or the namespace, then try again.");
  }
  return new WorkerLost(
    `kubectl cannot use context ${context}: ${said || "it gave no answer"}.`,
    `Check your login and the network, or give another ${nameOption("kubeContext")}.`,
  );
}

/** kubectl does not run in the checkout, where a change could leave files for it to find. */
function surroundings(kubeconfig: string) {
  return { cwd: tmpdir(), env: { KUBECONFIG: kubeconfig }, reject: false } as const;
}

/** Reads the kubeconfig and asks no cluster. */
export async function findPlace({ kubeconfig: file, kubeContext, namespace, cwd = "." }: Spec): Promise<Place> {
  const files = file ? [file] : (process.env.KUBECONFIG ?? "").split(delimiter).filter(Boolean);
  const kubeconfig = files.map((path) => resolve(cwd, path)).join(delimiter);
  const args = ["config", "view", "--minify", "--output=json", ...(kubeContext ? [`--context=${kubeContext}`] : [])];
  const { code, failed, stdout, stderr } = await execa("kubectl", args, {
    ...surroundings(kubeconfig),
    stdin: "ignore",
  });
  if (code === "ENOENT") throw new UserError("kubectl is not installed.", "Install it and put it on the PATH.");
  if (failed) {
    throw new UserError(
      `${kubeconfig || "~/.kube/config"} gives no cluster: ${saidIn(stderr)}.`,
      `Check ${nameOption("kubeconfig")} and ${nameOption("kubeContext")}.`,
    );
  }
  const view = validate(Kubeconfig, JSON.parse(stdout), "The kubeconfig");
  return {
    kubeconfig,
    context: view["current-context"],
    namespace: namespace || view.contexts[0].context.namespace || "default",
    // Several contexts may lead to one cluster.
    serverKey: contentKey(view.clusters[0].cluster.server),
  };
}

/** Ends its own process group once stdin closes, as it does when this process is killed. Windows needs no such help. */
const WHILE_WE_LIVE = 'exec 3<&0; (read -r _ <&3; kill 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

export type Stream = ResultPromise<{ reject: false; buffer: { stdout: false } }>;

export class Cluster {
  private readonly flags: string[];

  constructor(readonly place: Place) {
    this.flags = [`--context=${place.context}`, `--namespace=${place.namespace}`];
  }

  async run(args: string[], input = ""): Promise<{ stdout: string; stderr: string }> {
    const options = { ...surroundings(this.place.kubeconfig), input, timeout: CALL_SECONDS * 1000 };
    const result = await execa("kubectl", [...this.flags, ...args], options);
    if (result.failed) throw kubectlFailure(result.stderr, this.place);
    return result;
  }

  async list<Item>(resource: string, item: z.ZodType<Item>, ...flags: string[]): Promise<Item[]> {
    const { stdout } = await this.run(["get", resource, "--output=json", ...flags]);
    return validate(z.object({ items: z.array(item) }), JSON.parse(stdout), `The cluster's ${resource}`).items;
  }

  /** Objects go through stdin, since they may hold secrets. Gives them as the cluster has completed them. */
  async create<Item>(objects: object[], item: z.ZodType<Item>, ...flags: string[]): Promise<Item[]> {
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: objects });
    const { stdout } = await this.run(["create", "--filename=-", "--validate=false", "--output=json", ...flags], input);
    // kubectl prints one object after another, and only their outermost braces start a line.
    return stdout.split(/(?<=^\})\r?\n/m).map((text) => validate(item, JSON.parse(text), "The cluster's reply"));
  }

  /** For a command that goes on until it is stopped. */
  stream(args: string[], cancelSignal: AbortSignal): Stream {
    const command = ["kubectl", ...this.flags, ...args];
    const detached = process.platform !== "win32";
    const [program = "", ...rest] = detached ? ["sh", "-c", WHILE_WE_LIVE, "sh", ...command] : command;
    const options = {
      ...surroundings(this.place.kubeconfig),
      buffer: { stdout: false },
      detached,
      cancelSignal,
    } as const;
    return execa(program, rest, options);
  }
}
