import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Check } from "../../src/platform/findings.ts";
import type { ChunkDetail } from "../../src/report/detail-types.ts";
import type { Report } from "../../src/report/types.ts";
import { writeFiles } from "../change/repository.ts";
import { FRAMES, readTree } from "../review/support.ts";
import { scratchFolder } from "../support/harness.ts";
import { describeWithCluster, documentedRole, eventually, type Running, type TestNamespace } from "./cluster.ts";
import { CHART, helmRepository, hostMounts } from "./repository.ts";

const FEWER_FRAMES = { envOverrides: { [FRAMES]: "2" } };
const SCENES = { dock: 6, gate: 6, yard: 6, ramp: 6 };

function reportOf({ stdout, stderr }: Awaited<Running>): Report {
  return JSON.parse(stdout || assert.fail(stderr));
}

function scoresOf({ verdict, total, scenes }: Report) {
  return { verdict, delta: total.delta, chunks: scenes.map(({ perChunk }) => perChunk) };
}

/** These tests mostly wait for the cluster, so the first one starts them all. */
function describeSideBySide(title: string, declare: (it: (title: string, test: () => Promise<void>) => void) => void) {
  describe(title, () => {
    const tests: (() => Promise<void>)[] = [];
    let outcomes: Promise<PromiseSettledResult<void>[]> | undefined;
    declare((name, test) => {
      const index = tests.push(test) - 1;
      it(name, async () => {
        outcomes ??= Promise.allSettled(tests.map((start) => start()));
        const outcome = (await outcomes)[index];
        if (outcome?.status === "rejected") throw outcome.reason;
      });
    });
  });
}

/** Garbage collection takes a moment. */
async function assertEmptied(space: TestNamespace, but: string[] = [], seconds = 10) {
  await eventually("an empty namespace", async () => (await space.contents()).length === but.length, seconds).catch(
    () => {},
  );
  assert.deepEqual(await space.contents(), but);
}

/** Resolves once the review has a first chunk from this arm, with the name of its pod. */
async function captioning(space: TestNamespace, review: Running, arm: string): Promise<string> {
  await new Promise((resolve, reject) => {
    review.stderr.on("data", (text) => String(text).includes(`Captioning ${arm}`) && resolve(null));
    void review.then(({ stderr }) => reject(new Error(stderr)));
  });
  return (await space.list("pods"))[0].metadata.name;
}

describeWithCluster("a Helm PR in a cluster, under the documented Role", function (cluster) {
  this.timeout(300_000);

  describeSideBySide("that cannot start", (it) => {
    async function failing(base: object, options = {}, ...flags: string[]) {
      const space = await cluster().namespace(options);
      const cwd = helmRepository({ gpuResourceName: space.gpuResourceName, ...base }, FEWER_FRAMES);
      const { stderr, exitCode } = await space.cli(cwd, "run", "dock", ...space.flags, ...flags);
      assert.equal(exitCode, 2, stderr);
      await assertEmptied(space);
      const doctor = async (context: string, ...more: string[]) => {
        const { stdout } = await space.cli(cwd, "doctor", ...space.flags, "--kube-context", context, "--json", ...more);
        const checks: Check[] = JSON.parse(stdout).checks;
        return checks.map(({ name, status, detail, fix }) => `${name} ${status}: ${detail} ${fix ?? ""}`).join("\n");
      };
      return { said: stderr, doctor };
    }

    it("says that the pod is pending, and why", async () => {
      const { said, doctor } = await failing({}, { gpus: 0 }, "--start-timeout", "2");
      assert.match(said, /still waiting.*pending: .*Insufficient nvidia.com\/gpu.*Free a node/);
      assert.match(await doctor("test"), /GPU warn: No node offers 1 nvidia.com\/gpu.*pending/);
    });

    it("names the image that cannot be pulled", async () => {
      const { said, doctor } = await failing({ image: { repository: "127.0.0.1:9/missing" } });
      assert.match(said, /cannot pull image 127.0.0.1:9\/missing:1: .*name and tag.*imagePullSecrets/);
      assert.match(await doctor("reviewer", "--deep"), /caption fail: The pod cannot pull image .*name and tag/);
    });

    it("names the secret that is missing", async () => {
      const { said, doctor } = await failing({}, { hasKey: false });
      assert.match(said, /needs secret ngc-api, which namespace test-\d+ lacks. Create it/);
      const [asAdmin, asReviewer] = await Promise.all([doctor("test"), doctor("reviewer")]);
      assert.match(asAdmin, /secrets fail: The pod needs secret ngc-api/);
      assert.match(
        asReviewer,
        /cluster pass.*\nworkers pass.*downloads its model.*\npod pass.*\nsecrets skip.*\nGPU skip/,
      );
    });

    it("says that the pod was killed for memory", async () => {
      const { said } = await failing({
        memoryLimit: "64Mi",
        envOverrides: { NODE_OPTIONS: "--import=data:text/javascript,Buffer.alloc(1e9,1)" },
      });
      assert.match(
        said,
        /killed for lack of memory \(OOMKilled, at its limit of 64Mi\).*Raise resources.limits.memory/,
      );
      assert.match(said, /Its log says: "Licence: \[redacted\]"/);
    });

    it("names each missing permission", async () => {
      const role = documentedRole();
      role.rules = role.rules.filter(
        ({ resources }: { resources: string[] }) => !/portforward|secrets/.test(resources.join()),
      );
      const { said, doctor } = await failing({}, { role });
      const cause = /you may not create pods\/portforward, create secrets, create configmaps. Ask .* for the Role/;
      assert.match(said, cause);
      assert.match(await doctor("reviewer"), new RegExp(`workers fail: .*${cause.source}`));
    });
  });

  describeSideBySide("that runs", (it) => {
    const pullRequest = ({ gpuResourceName }: TestNamespace, pace = 0) =>
      helmRepository(
        { gpuResourceName, envOverrides: { SIM_CHUNK_MS: String(pace) } },
        { ...FEWER_FRAMES, frameSize: { width: 448 }, licence: "planted-in-the-change-itself" },
        {},
        SCENES,
      );
    const review = (space: TestNamespace, cwd: string, ...flags: string[]) =>
      space.cli(cwd, "run", "--desc", "pr", "--all-footage", "--allow-unsafe", "--json", ...space.flags, ...flags);
    before(() => cluster().addStorage(12));

    async function reviewBesideLiveRelease() {
      const space = await cluster().namespace();
      const cwd = pullRequest(space);
      const values = scratchFolder();
      const live = {
        enabled: true,
        hostMounts,
        gpuResourceName: "",
        waitForKafka: { enabled: false },
        global: { ngcApiSecret: { name: "ngc-api", key: "NGC_API_KEY" } },
      };
      writeFiles(values, { "live.json": JSON.stringify(live) });
      await cluster().inside("helm", [
        "install",
        "live",
        join(cwd, CHART),
        "-n",
        space.name,
        "-f",
        join(values, "live.json"),
      ]);
      await space.kubectl("rollout", "status", "deployment/vss-rtvi-vlm");
      const egress = [{ ports: [{ port: 443, protocol: "TCP" }] }];
      const policy = (name: string) => ({
        ...{ apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", metadata: { name } },
        spec: { podSelector: { matchLabels: { "app.kubernetes.io/name": name } }, policyTypes: ["Egress"], egress },
      });
      await cluster().create(space.name, policy("vss-rtvi-vlm"), policy("other"));
      const seenPolicies = space.watch("networkpolicies");
      const versions = async () =>
        (await space.list("deployments,services,secrets,configmaps")).map(({ metadata }) => metadata.resourceVersion);
      const before = { contents: await space.contents(), versions: await versions() };
      const [seenPods, seenEndpoints] = [space.watch("pods"), space.watch("endpointslices")];

      const result = await review(space, cwd, "--helm-release", "live");
      const clean = reportOf(result);
      assert.equal(clean.verdict, "worse");
      assert.deepEqual([clean.total.ref.frames?.mean, clean.total.hyp.frames?.mean], [20, 2]);
      assert.deepEqual(clean.change?.settings.map(({ name, status }) => [name, status]).sort(), [
        [FRAMES, "applied"],
        ["VLM_INPUT_WIDTH", "applied"],
        ["licence", "applied"],
      ]);
      await assertEmptied(space, before.contents);
      assert.deepEqual(await versions(), before.versions);
      const served = (await seenEndpoints())
        .flatMap(({ endpoints }) => endpoints ?? [])
        .map(({ targetRef }) => `pod/${targetRef.name}`);
      assert.deepEqual(
        [...new Set(served)],
        before.contents.filter((name) => name.startsWith("pod/")),
      );
      assert.doesNotMatch(await space.kubectl("logs", "deployment/vss-rtvi-vlm"), /generate_captions/);

      const pods = (await seenPods()).filter(({ metadata }) => metadata.name.startsWith("caption-review"));
      assert.match(JSON.stringify(pods.at(-1).spec.affinity), /"metadata.name","operator":"In","values":\["node1"\]/);
      const rules = (await seenPolicies()).filter(({ metadata }) => metadata.name.startsWith("caption-review"));
      assert.deepEqual(
        new Map(rules.map(({ metadata, spec }) => [metadata.name, [spec.podSelector.matchLabels, spec.egress]])),
        new Map(
          pods
            .map(({ metadata }) => metadata.labels["caption-review/job"])
            .map((job) => [`${job}-0`, [{ "caption-review/job": job }, egress]]),
        ),
      );
      const stored = JSON.stringify(readTree(space.store));
      // Each start adds its message bus and the length of its licence to one file in the model cache.
      const bus = `live-kafka.${space.name}:9092 false`;
      const caches = Object.values(readTree(cluster().volumes));
      assert.ok(caches.includes(`${bus} 28\n${bus} 20\n`), caches.join());
      assert.doesNotMatch(stored + result.stdout + result.stderr + JSON.stringify(pods), /planted|cGxhbnRlZ/);
      return clean;
    }
    let cleanRun: Promise<Report>;

    it("gets its verdict from each revision's pod, beside a live release that it never joins", async () => {
      cleanRun = reviewBesideLiveRelease();
      await cleanRun;
    });

    it("finishes with 3 workers and 2 GPUs, and has the frame times from the pods' logs", async () => {
      const space = await cluster().namespace({ gpus: 2 });
      const { gpuResourceName } = space;
      const scenes = Object.fromEntries(Array.from({ length: 8 }, (_, index) => [`scene${index}`, 36]));
      const cwd = helmRepository(
        { gpuResourceName, envOverrides: { SIM_CHUNK_MS: "20" } },
        { envOverrides: { CHOOSE_FSELECT: "true" } },
        {},
        scenes,
      );
      const seenPods = space.watch("pods");
      const result = await review(space, cwd, "--workers", "3");
      const report = reportOf(result);
      assert.equal(report.total.chunks, 8 * 36);
      const pods = await seenPods();
      const workers = (found: typeof pods) =>
        new Set(found.map(({ metadata }) => metadata.labels["caption-review/worker"])).size;
      assert.equal(workers(pods), 3);
      assert.ok(workers(pods.filter(({ status }) => status.phase === "Running")) >= 2);
      assert.match(result.stderr, /Worker \d.*pending: .*Insufficient nvidia.com\/gpu/);
      for (const scene of ["scene0", "scene7"]) {
        const { hyp }: ChunkDetail = JSON.parse(
          (await space.cli(cwd, "show", scene, "--chunk", "35", "--json")).stdout,
        );
        assert.deepEqual([hyp.frames.timesFrom, hyp.frames.times?.length], ["log", hyp.frames.count]);
        assert.ok(hyp.frames.times?.every((time) => time >= 350 && time <= 360));
      }
      await assertEmptied(space);
    });

    it("gives the same scores when a pod is deleted in the middle of a round", async () => {
      const space = await cluster().namespace();
      const running = review(space, pullRequest(space, 400));
      await space.kubectl("delete", "pod", await captioning(space, running, "REF"), "--wait=false");
      const result = await running;
      assert.match(result.stderr, /Pod caption-review-1-ref-\S+ was deleted/);
      assert.deepEqual(scoresOf(reportOf(result)), scoresOf(await cleanRun));
      await assertEmptied(space);
    });

    it("gives the same scores when it is killed and resumed, and clears what it left", async () => {
      const space = await cluster().namespace({ gpus: 1 });
      const cwd = pullRequest(space, 400);
      const running = review(space, cwd);
      const pod = await captioning(space, running, "REF");
      running.kill("SIGKILL");
      assert.equal((await running).signal, "SIGKILL");
      assert.ok((await space.contents()).includes(`pod/${pod}`));
      const resumed = await space.cli(cwd, "run", "--resume", "pr", "--allow-unsafe", "--json");
      assert.deepEqual(scoresOf(reportOf(resumed)), scoresOf(await cleanRun));
      await assertEmptied(space);
    });

    it("keeps its pod past the deadline while it lives, and frees everything once it is killed", async () => {
      const space = await cluster().namespace();
      const running = review(space, pullRequest(space, 150_000), "--pod-deadline", "15");
      const pod = await eventually("a pod", async () => (await space.list("pods"))[0]?.metadata.name);
      await sleep(18_000);
      assert.deepEqual(
        (await space.list("pods")).map(({ metadata }) => [metadata.name, metadata.deletionTimestamp]),
        [[pod, undefined]],
      );
      running.kill("SIGKILL");
      await assertEmptied(space, [], 60);
    });
  });
});
