import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa, type Options, type ResultPromise } from "execa";
import { parseAllDocuments } from "yaml";
import { poll } from "../../src/capture/poll.ts";
import { cliPath, describeTier, findProgram, projectRoot, scratchFolder } from "../support/harness.ts";
import { pathWith } from "./repository.ts";

const PROGRAMS = [
  "kubectl",
  "kubelet",
  "kube-apiserver",
  "etcd",
  "helm",
  "containerd",
  "busybox",
  "nsenter",
  "ip",
  "openssl",
];
export const NGC_KEY = "planted-in-the-namespace";

export type Running = ResultPromise<{ encoding: "utf8" }>;

/** The Role as the manual gives it. */
export function documentedRole() {
  const [, text = ""] =
    /```yaml\n(apiVersion: rbac[^`]*)```/.exec(readFileSync(join(projectRoot, "docs/kubernetes.md"), "utf8")) ?? [];
  return parseAllDocuments(text)[0]!.toJS();
}

export async function eventually<T>(what: string, find: () => Promise<T | null | false>, seconds = 90) {
  const pause = () => new Promise<null>((resolve) => setTimeout(resolve, 500, null));
  return (await poll(async () => (await find()) || pause(), seconds)) ?? assert.fail(`Gave up waiting for ${what}.`);
}

/** A private one-node cluster, in a network of its own that has no route to anything else. */
export class TestCluster {
  private namespaces = 0;
  private readonly programs: Running[] = [];

  constructor(readonly folder: string) {}

  /** Runs a program in the cluster's network, where its kubeconfig is the only one. */
  inside(program: string, args: string[], options: Options = {}) {
    const pid = readFileSync(join(this.folder, "pid"), "utf8").trim();
    const own = { PATH: pathWith("kubectl", "helm"), HOME: this.folder, KUBECONFIG: join(this.folder, "kubeconfig") };
    const env = { ...own, ...options.env };
    const running = execa("nsenter", ["-t", pid, "-n", program, ...args], { ...options, env }) as Running;
    this.programs.push(running);
    return running;
  }

  async endPrograms() {
    for (const program of this.programs) program.kill("SIGKILL");
    await Promise.allSettled(this.programs.splice(0));
  }

  async kubectl(args: string[], input = "") {
    return (await this.inside("kubectl", args, { input })).stdout;
  }

  create(namespace: string, ...items: object[]) {
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
    return this.kubectl(["create", "--validate=false", "-n", namespace, "-f", "-"], list);
  }

  /** With GPUs of its own, so that tests can run side by side, and a user who has only the documented Role there. */
  async namespace({ gpus = 2, hasKey = true, role = documentedRole() } = {}) {
    const name = `test-${++this.namespaces}`;
    const env = { BACKEND_PORT: String(8100 + this.namespaces), VLM_MODEL_TO_USE: "openai-compat" };
    this.inside(process.execPath, [join(projectRoot, "dist/simulator.js")], { env, reject: false, stdio: "ignore" });
    const gpuResourceName = `nvidia.com/gpu-${name}`;
    const status = JSON.stringify({
      status: { capacity: { [gpuResourceName]: gpus }, allocatable: { [gpuResourceName]: gpus } },
    });
    await this.kubectl(["patch", "node", "node1", "--subresource=status", "-p", status]);
    const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: role.metadata.name };
    const key = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "ngc-api" },
      stringData: { NGC_API_KEY: NGC_KEY },
    };
    await this.create(
      name,
      { apiVersion: "v1", kind: "Namespace", metadata: { name } },
      role,
      {
        apiVersion: role.apiVersion,
        kind: "RoleBinding",
        metadata: role.metadata,
        roleRef,
        subjects: [{ kind: "User", name: "reviewer" }],
      },
      ...(hasKey ? [key] : []),
    );
    await eventually("the service account", () => this.kubectl(["get", "sa", "-n", name, "-o", "name"]));
    return new TestNamespace(this, name, gpuResourceName, `http://127.0.0.1:${env.BACKEND_PORT}`);
  }

  get volumes() {
    return join(this.folder, "volumes");
  }

  /** A default storage class with so many volumes, which belong to root as new ones do. */
  async addStorage(volumes: number) {
    const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
    const matchExpressions = [{ key: "kubernetes.io/hostname", operator: "In", values: ["node1"] }];
    const volume = (index: number) => {
      const path = join(this.volumes, String(index));
      mkdirSync(path, { recursive: true });
      const nodeAffinity = { required: { nodeSelectorTerms: [{ matchExpressions }] } };
      const spec = {
        storageClassName: "local",
        capacity: { storage: "100Gi" },
        accessModes: ["ReadWriteOnce"],
        local: { path },
        nodeAffinity,
      };
      return { apiVersion: "v1", kind: "PersistentVolume", metadata: { name: `volume-${index}` }, spec };
    };
    await this.create(
      "default",
      {
        apiVersion: "storage.k8s.io/v1",
        kind: "StorageClass",
        metadata: { name: "local", annotations },
        provisioner: "kubernetes.io/no-provisioner",
      },
      ...Array.from({ length: volumes }, (_, index) => volume(index)),
    );
  }
}

export class TestNamespace {
  readonly store = scratchFolder();

  constructor(
    private readonly cluster: TestCluster,
    readonly name: string,
    readonly gpuResourceName: string,
    private readonly truthUrl: string,
  ) {}

  kubectl(...args: string[]) {
    return this.cluster.kubectl(["-n", this.name, ...args]);
  }

  async list(kinds: string, ...flags: string[]) {
    return JSON.parse(await this.kubectl("get", kinds, "-o", "json", ...flags)).items as ReturnType<
      typeof JSON.parse
    >[];
  }

  /** The built CLI with a store of its own. Never rejects. */
  cli(cwd: string, ...args: string[]) {
    const env = { CAPTION_REVIEW_HOME: this.store };
    return this.cluster.inside(process.execPath, [cliPath, ...args], { cwd, env, reject: false, stdin: "ignore" });
  }

  /** As the user who has only the Role. */
  get flags() {
    const truth = ["--gt-url", this.truthUrl, "--judge", "offline"];
    return ["--target", "kubernetes", "--kube-context", "reviewer", "--namespace", this.name, ...truth];
  }

  /** Every object of a kind that a review makes, by name. */
  async contents() {
    const names = await this.kubectl(
      "get",
      "jobs,pods,secrets,configmaps,persistentvolumeclaims,networkpolicies",
      "-o",
      "name",
    );
    return names.split("\n").filter((name) => name && !/^(secret\/ngc-api|configmap\/kube-root-ca\.crt)$/.test(name));
  }

  /** Each state that such objects go through from now on. */
  watch(kind: string) {
    const watching = this.cluster.inside(
      "kubectl",
      ["get", kind, "-n", this.name, "--watch", "-o", 'jsonpath={@}{"\\n"}'],
      { reject: false },
    );
    return async () => {
      watching.kill();
      return (await watching).stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    };
  }
}

/** A tier on one private cluster. Where none can start, it says so and is skipped. */
export function describeWithCluster(title: string, body: (this: Mocha.Suite, cluster: () => TestCluster) => void) {
  describeTier(title, PROGRAMS, function () {
    let cluster: TestCluster;
    let running: Running;
    before(async function () {
      this.timeout(300_000);
      const folder = join(scratchFolder(), "k");
      const script = join(import.meta.dirname, "start-cluster.sh");
      // `unshare` passes no other signal on.
      running = execa(script, [dirname(findProgram("kubelet")!), folder], {
        reject: false,
        killSignal: "SIGKILL",
      }) as Running;
      await poll(async () => running.exitCode !== null || existsSync(join(folder, "ready")), 280);
      if (!existsSync(join(folder, "ready"))) {
        running.kill();
        console.log(`    skipped: a cluster cannot start here (${(await running).stderr.split("\n").at(-1)})`);
        this.skip();
      }
      cluster = new TestCluster(folder);
    });
    afterEach(() => cluster?.endPrograms());
    after(async () => {
      running.kill();
      await running;
    });
    body.call(this, () => cluster);
  });
}
