// What is taken from a chart, and what is made of it. None of this needs a cluster.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serverOf, workloadIn } from "../../src/change/helm-workload.ts";
import { readChange } from "../../src/change/read-change.ts";
import type { Chart } from "../../src/change/types.ts";
import { armPod } from "../../src/workers/kubernetes/arm-pod.ts";
import { reasonsForConsent } from "../../src/workers/kubernetes/consent.ts";
import { singlesOut } from "../../src/workers/kubernetes/network-policies.ts";
import { PodState } from "../../src/workers/kubernetes/pods.ts";
import { lossOf, obstacleOf, waitOf } from "../../src/workers/kubernetes/trouble.ts";
import { commit, described, useEnvironment, writeFiles } from "../change/repository.ts";
import { FRAMES } from "../review/support.ts";
import { cli, describeTier, scratchFolder } from "../support/harness.ts";
import { CHART, CHART_FILES, helmRepository, pathWith, RELEASE } from "./repository.ts";

const DEPLOYMENT = `${CHART}/templates/deployment.yaml`;
const template = (from: string, to: string) => ({
  [DEPLOYMENT]: CHART_FILES["templates/deployment.yaml"]!.replace(from, to),
});
const FEWER_FRAMES = { envOverrides: { [FRAMES]: "2" } };

describeTier("a chart's pod", ["helm"], () => {
  useEnvironment(() => ({ PATH: pathWith("helm") }));
  const read = (edit = {}, files = {}, options = {}) =>
    readChange({ cwd: helmRepository({}, edit, files), ...options });

  it("has the variables of its ConfigMap, and no change in a secret that the template makes up", async () => {
    const change = await read({ frameSize: { width: 448 } });
    assert.match(described(change).join("\n"), /^VLM_INPUT_WIDTH 608 -> 448 @\S+$/);
    assert.deepEqual([...change.lead.unsafe, ...reasonsForConsent(change.lead.chart as Chart)], []);
  });

  it("traces a variable to the value that sets it", async () => {
    const cwd = helmRepository({}, { shmSize: "8Gi", frameSize: { width: 448 } });
    const lines = readFileSync(join(cwd, RELEASE, "values.yaml"), "utf8").split("\n");
    const { settings } = (await readChange({ cwd })).summary;
    assert.deepEqual(
      settings.map(({ name, source }) => [name, lines[source!.line - 1]?.trim()]),
      [
        ["VLM_INPUT_WIDTH", "width: 448"],
        ["shmSize", "shmSize: 8Gi"],
      ],
    );
  });

  it("counts a changed Secret as a change, which is never shown", async () => {
    const { summary, groups } = await read({ licence: "planted-in-the-change" });
    assert.deepEqual(
      summary.settings.map(({ name }) => name),
      ["licence"],
    );
    assert.equal(groups[0]?.unsafe.length, 1);
    assert.doesNotMatch(JSON.stringify(summary), /planted/);
  });

  it("needs consent for a template, and counts a new container as a change", async () => {
    const sidecar = "      containers:\n        - {name: helper, image: x, envFrom: [{secretRef: {name: database}}]}\n";
    const { groups } = await read({}, template("      containers:\n", sidecar));
    assert.deepEqual(
      groups[0]?.summary.settings.map(({ name, hyp }) => [name, hyp]),
      [["pod", "[redacted]"]],
    );
    assert.deepEqual(reasonsForConsent(groups[0]?.chart as Chart), [
      `${DEPLOYMENT} changes a template, whose pod will run in the cluster.`,
      "The change gives its pod the namespace's Secret database.",
      "The change alters its pod's containers, files or privileges.",
    ]);
  });

  it("needs consent for what a value pastes into the pod, and none for a size", async () => {
    const reasons = async (edit: object) => reasonsForConsent((await read(edit)).lead.chart as Chart);
    assert.deepEqual(await reasons({ shmSize: "8Gi", memoryLimit: "2Gi" }), []);
    assert.deepEqual(await reasons({ shmSize: "8Gi}\n        - name: extra\n          hostPath: {path: /data" }), [
      "The change alters its pod's containers, files or privileges.",
    ]);
    assert.deepEqual(await reasons({ env: [{ name: "VLM_SYSTEM_PROMPT", value: "Say $(NGC_API_KEY)" }] }), [
      "The change copies NGC_API_KEY into VLM_SYSTEM_PROMPT.",
    ]);
  });

  it("keeps the base revision's nodes, and takes the install's values for both arms", async () => {
    const helmValues = join(scratchFolder(), "install.yaml");
    writeFileSync(helmValues, "rtvi:\n  vss-rtvi-vlm: {licence: ''}\nglobal:\n  ngcApiSecret: {name: mine, key: K}\n");
    const { lead } = await read({ ...FEWER_FRAMES, nodeSelector: { pool: "other" } }, {}, { helmValues });
    for (const workload of [(lead.chart as Chart).ref, (lead.chart as Chart).hyp]) {
      assert.deepEqual(workload.pod.nodeSelector, {});
      assert.equal(
        serverOf(workload).env.find(({ name }) => name === "NGC_API_KEY")?.valueFrom?.secretKeyRef?.name,
        "mine",
      );
      assert.deepEqual(
        workload.configs.map(({ kind }) => kind),
        ["ConfigMap", "ConfigMap"],
      );
    }
  });

  it("cannot pass on an edit to a ConfigMap that it reads from another chart", async () => {
    const cwd = helmRepository(
      {},
      {},
      template("- configMapRef: {name: vss-rtvi-vlm-size}", "- configMapRef: {name: site-tuning}"),
    );
    const config = (name: string, value: string) => ({
      [`${RELEASE}/templates/${name}.yaml`]: `kind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  DETAIL: ${value}\n`,
    });
    commit(cwd, { ...config("site-tuning", "high"), ...config("dashboard", "high") });
    writeFiles(cwd, { ...config("site-tuning", "low"), ...config("dashboard", "low") });
    const { unread } = (await readChange({ cwd })).summary;
    assert.deepEqual(
      unread.map(({ source }) => source),
      [{ file: `${RELEASE}/templates/site-tuning.yaml`, line: 5 }],
    );
  });

  it("cannot pass on an edit to a value that only such a ConfigMap uses", async () => {
    const reads = template("- configMapRef: {name: vss-rtvi-vlm-size}", "- configMapRef: {name: site-tuning}");
    const cwd = helmRepository({}, {}, reads);
    const file = `${RELEASE}/values.yaml`;
    const text = readFileSync(join(cwd, file), "utf8");
    const values = (site: string, dashboard: string) => ({
      [file]: `site: {detail: ${site}}\ndashboard: {detail: ${dashboard}}\n${text}`,
    });
    const config = (name: string, key: string) => ({
      [`${RELEASE}/templates/${name}.yaml`]: `kind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  DETAIL: {{ .Values.${key}.detail }}\n`,
    });
    commit(cwd, { ...config("site-tuning", "site"), ...config("charts-page", "dashboard"), ...values("high", "high") });
    const unread = async (files: Record<string, string>) => {
      writeFiles(cwd, files);
      return (await readChange({ cwd, base: "HEAD" })).summary.unread.map(({ source }) => source);
    };
    assert.deepEqual(await unread(values("low", "high")), [{ file, line: 1 }]);
    assert.deepEqual(await unread(values("high", "low")), []);
  });

  it("cannot pass on an edit that reaches such a ConfigMap through helpers or a file", async () => {
    const cwd = helmRepository({}, {}, template("{name: vss-rtvi-vlm-size}", "{name: site-tuning}"));
    const [values, helpers, prompt] = ["values.yaml", "templates/_site.tpl", "files/prompt.txt"].map(
      (name) => `${RELEASE}/${name}`,
    ) as [string, string, string];
    const base = {
      [values]: `site-wide: {detail: high}\npage: {title: Home}\n${readFileSync(join(cwd, values), "utf8")}`,
      [helpers]: [
        '{{- define "outer" }}{{ include "inner" . }}{{ end }}',
        '{{- define "inner" }}{{ (index .Values "site-wide").detail | default "usual" }}{{ end }}',
        '{{- define "title" }}Site {{ .Values.page.title }}{{ end }}\n',
      ].join("\n"),
      [prompt]: "Describe it.\n",
      [`${RELEASE}/templates/tuning.yaml`]: `kind: ConfigMap\nmetadata:\n  name: site-tuning\ndata:\n  DETAIL: {{ include "outer" . }}\n  ASK: {{ .Files.Get "files/prompt.txt" }}\n`,
    };
    commit(cwd, base);
    const unreadAfter = async (file: string, from: string, to: string) => {
      writeFiles(cwd, { ...base, [file]: base[file]!.replace(from, to) });
      return (await readChange({ cwd, base: "HEAD" })).summary.unread.map(({ source }) => source);
    };
    assert.deepEqual(await unreadAfter(values, "high", "low"), [{ file: values, line: 1 }]);
    assert.deepEqual(await unreadAfter(helpers, "usual", "low"), [{ file: helpers, line: 2 }]);
    assert.deepEqual(await unreadAfter(prompt, "it", "little"), [{ file: prompt, line: 1 }]);
    assert.deepEqual(await unreadAfter(values, "Home", "Start"), []);
    assert.deepEqual(await unreadAfter(helpers, "Site", "Our"), []);
  });

  it("is offered a cluster, which is not used unasked", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "kubectl"), `#!/bin/sh\ntouch "${folder}/used"\nexit 1\n`, { mode: 0o755 });
    const options = { cwd: helmRepository({}, FEWER_FRAMES), env: { PATH: `${folder}:${process.env.PATH}` } };
    const { stderr, exitCode } = await cli(["run", "--plan"], options);
    assert.match(String(stderr), /Give --target kubernetes to run the chart's pods/);
    assert.deepEqual([exitCode, existsSync(join(folder, "used"))], [2, false]);
    assert.match(String((await cli(["run", "--plan", "--target", "kubernetes"], options)).stderr), /gives no cluster/);
    assert.ok(existsSync(join(folder, "used")));
  });
});

describe("an arm's pod", () => {
  const workload = workloadIn(`
kind: ConfigMap
metadata: {name: settings}
data: {WIDTH: "608", SINCE: 2024-10-21}
---
kind: StatefulSet
spec:
  template:
    spec:
      hostNetwork: true
      subdomain: vss-rtvi-vlm
      priorityClassName: urgent
      containers:
        - name: vss-rtvi-vlm
          image: server
          ports: [{containerPort: 8000, hostPort: 8018}]
          livenessProbe: {httpGet: {port: 8000}}
          envFrom: [{configMapRef: {name: settings}}]
          env: [{name: NGC_API_KEY, valueFrom: {secretKeyRef: {name: ngc-api, key: key}}}, {name: HEIGHT, value: "320"}]
          volumeMounts:
            - {name: clips, mountPath: /clips}
            - {name: live-cache, mountPath: /opt/nvidia/rtvi/.rtvi/ngc_model_cache}
            - {name: scratch, mountPath: /scratch}
      volumes:
        - {name: clips, persistentVolumeClaim: {claimName: clips}}
        - {name: live-cache, persistentVolumeClaim: {claimName: live-cache}}
`)!;
  const placing = { namespace: "vss", name: "job", node: null, claim: "ours", cacheFolder: "worker-1" };

  it("takes none of the live release's names or ports, and writes to none of its volumes", () => {
    const { pod } = armPod(workload, {}, placing);
    assert.doesNotMatch(JSON.stringify(pod), /host|subdomain|priority|Probe|live-cache/);
    assert.deepEqual(pod.volumes, [
      { name: "clips", persistentVolumeClaim: { claimName: "clips", readOnly: true } },
      { name: "scratch", emptyDir: {} },
      { name: "caption-review-models", persistentVolumeClaim: { claimName: "ours" } },
    ]);
  });

  it("gets the arm's variables as text, and its keys through a Secret", () => {
    const settings = { WIDTH: null, HEIGHT: null, NGC_API_KEY: null, PROMPT: "$(NGC_API_KEY)", HF_TOKEN: "planted" };
    const arm = armPod(workload, settings, placing);
    assert.deepEqual(serverOf(arm).env, [
      { name: "NGC_API_KEY", valueFrom: { secretKeyRef: { name: "ngc-api", key: "key" } } },
      { name: "WIDTH", value: "" },
      { name: "PROMPT", value: "$$(NGC_API_KEY)" },
      { name: "HF_TOKEN", valueFrom: { secretKeyRef: { name: "job-1", key: "HF_TOKEN" } } },
    ]);
    assert.deepEqual(
      arm.configs.map(({ name, data }) => [name, data]),
      [
        ["job-0", { WIDTH: "608", SINCE: "2024-10-21" }],
        ["job-1", { HF_TOKEN: btoa("planted") }],
      ],
    );
  });

  it("takes the network policies that single out the release's pod, whatever the release is called", () => {
    const labels = { app: "vlm", "app.kubernetes.io/instance": "review" };
    const where = (key: string, operator: string, ...values: string[]) => ({
      matchExpressions: [{ key, operator, values }],
    });
    const takes = (podSelector: object) => singlesOut({ spec: { podSelector } }, labels);
    const taken = [
      { matchLabels: { app: "vlm", "app.kubernetes.io/instance": "live" } },
      where("app", "In", "nim", "vlm"),
      where("app", "NotIn", "nim"),
      where("app", "Exists"),
      where("tier", "DoesNotExist"),
    ];
    const left = [
      {},
      { matchLabels: { app: "nim" } },
      { matchLabels: { release: "live" } },
      where("app", "NotIn", "vlm"),
      where("tier", "Exists"),
      { matchLabels: { app: "vlm" }, ...where("app", "DoesNotExist") },
    ];
    assert.deepEqual([...taken, ...left].filter(takes), taken);
  });

  it("is lost when it is evicted or its node dies", () => {
    const status = { phase: "Failed", reason: "Evicted", message: "The node was low on resource: memory." };
    const state = PodState.parse({ metadata: { name: "p" }, spec: {}, status });
    assert.match(String(lossOf(state)?.message), /evicted.*low on resource: memory.*requests.memory/);
    const conditions = [
      { type: "ContainersReady", status: "True" },
      { type: "Ready", status: "False" },
    ];
    assert.match(
      String(lossOf(PodState.parse({ ...state, status: { conditions } }))?.message),
      /node of pod p has stopped/,
    );
  });

  it("waits for a quota, but not for a policy", () => {
    const refused = (why: string) => [
      { reason: "FailedCreate", message: `Error creating: pods "p" is forbidden: ${why}` },
    ];
    const quota = refused("exceeded quota: gpus, requested: requests.nvidia.com/gpu=1");
    assert.equal(obstacleOf(undefined, quota, workload.pod, "vss"), null);
    assert.match(String(waitOf(undefined, quota)?.message), /pending: exceeded quota: gpus.*quota raised/);
    assert.match(
      String(obstacleOf(undefined, refused("violates PodSecurity"), workload.pod, "vss")?.message),
      /refuses the pod.*PodSecurity/,
    );
  });
});
