import assert from "node:assert/strict";
import { type ChangeOptions, readChange } from "../../src/change/read-change.ts";
import type { Change } from "../../src/change/types.ts";
import { describeTier } from "../support/harness.ts";
import { described, type Files, repositoryWith, useEnvironment } from "./repository.ts";
import {
  AGENT,
  CHART,
  edited,
  PROFILES,
  READERS,
  SERVICE,
  SHARED_ENV,
  SMALL_BLUEPRINT,
  useReaders,
  VERIFIER,
} from "./small-blueprint.ts";

function read(edits: Files, base: Files = {}, options: ChangeOptions = {}) {
  return readChange({ cwd: repositoryWith({ ...SMALL_BLUEPRINT, ...base }, edits), ...options });
}
const unread = ({ summary }: Change) => summary.unread.map(({ source }) => `${source.file}:${source.line}`);
const untouched = (change: Change) => [change.groups, described(change), unread(change)];

describeTier("the whole of a change", READERS, () => {
  useReaders();

  describe("with an empty diff", () => {
    const names = Object.values(SMALL_BLUEPRINT)
      .join()
      .match(/\b[A-Z][A-Z_]{7,}\b/g)!;
    useEnvironment(() =>
      Object.fromEntries(names.filter((name) => !name.startsWith("COMPOSE_")).map((name) => [name, "7"])),
    );

    it("is none, whatever the shell exports", async () => {
      assert.deepEqual(untouched(await read({})), [[], [], []]);
    });
  });

  it("asks an alert rule's own question of a server change where there are labels, and says so where there are none", async () => {
    const edit = edited(SHARED_ENV, "0.1", "0.9");
    assert.match((await read(edit)).summary.notes.join(), /own question is asked only with --labels/);
    const { groups, summary } = await read(edit, {}, { labels: "labels.csv" });
    assert.deepEqual(
      [groups.map(({ answers }) => answers), /own question/.test(summary.notes.join())],
      [[false, true], false],
    );
  });

  it("follows an include's env file to every profile, and reviews the change once", async () => {
    const { groups } = await read(edited(SHARED_ENV, "0.1", "0.9"));
    assert.deepEqual(
      groups.map(({ summary }) => summary.reaches.toSorted()),
      [["dev-profile-alerts", "dev-profile-lvs"]],
    );
    assert.deepEqual(
      Object.values(groups[0]!.arms).map(({ env }) => env.VLM_VIDEO_PRUNING_RATE),
      ["0.1", "0.9"],
    );
  });

  it("gives both arms what the machine's files add, and lets no old copy in them mask the change", async () => {
    const overrides = `${PROFILES.lvs}/overrides.env`;
    const { groups } = await read({
      ...edited(overrides, "20000", "9000"),
      [`${PROFILES.lvs}/generated.env`]: `${SMALL_BLUEPRINT[overrides]}RTVI_VLLM_GPU_MEMORY_UTILIZATION=0.4\n`,
      [`${PROFILES.lvs}/user-overrides.env`]: "RTVI_VLM_BATCH_SIZE=2\n",
    });
    const values = ({ env }) => [env.VLM_MAX_MODEL_LEN, env.VLLM_GPU_MEMORY_UTILIZATION, env.VLM_BATCH_SIZE];
    assert.deepEqual(
      groups.flatMap(({ arms }) => Object.values(arms).map(values)),
      [
        ["20000", "0.4", "2"],
        ["9000", "0.4", "2"],
      ],
    );
  });

  it("starts --set from the repository's own settings, and refuses a key given twice", async () => {
    const change = await read({}, {}, { set: ["VLM_MAX_MODEL_LEN=9000"], profile: ["lvs"] });
    assert.deepEqual(described(change), ["VLM_MAX_MODEL_LEN 20000 -> 9000"]);
    await assert.rejects(read({}, {}, { set: ["top_k=1", "top_k=2"] }), /top_k.*(twice|more than once)/);
  });

  it("blocks a pass where a variable that only the machine sets, or the service's switch, is dropped", async () => {
    assert.deepEqual(unread(await read(edited(SERVICE, / +VLLM_GPU_MEMORY.*\n/, ""))), [`${SERVICE}:13`]);
    assert.equal(unread(await read(edited(`${PROFILES.lvs}/overrides.env`, /COMPOSE_PROFILES.*\n/, ""))).length, 1);
  });

  it("shows a comment that Compose takes for a value", async () => {
    const change = await read(edited(SHARED_ENV, "0.1", "  # use the default"));
    assert.match(described(change).join(), /0\.1 -> # use the default/);
  });

  it("reads a client that caption-review.yaml maps", async () => {
    const config =
      "clients:\n  indexer:\n    file: indexer.json\n    fields: {max_tokens: limits.reply}\n    request: {prompt: List the vehicles.}\n";
    const base = { "caption-review.yaml": config, "indexer.json": '{"limits": {"reply": 900}}' };
    const { groups } = await read({ "indexer.json": '{"limits": {"reply": 90}}' }, base);
    assert.deepEqual(
      groups.map(({ summary, arms }) => [summary.client, arms.hyp.request]),
      [["indexer", { max_tokens: 90, prompt: "List the vehicles." }]],
    );
  });

  it("renders a chart's template", async () => {
    const template = `${CHART}/templates/deployment.yaml`;
    const change = await read(edited(template, '"320"', '"160"'));
    assert.deepEqual([described(change), unread(change)], [[`VLM_INPUT_HEIGHT 320 -> 160 @${template}:16`], []]);
  });

  describe("of the blueprint's merged PRs, rebuilt from their descriptions", () => {
    it("279: reading VLM_NAME directly changes nothing that RT-VLM gets", async () => {
      const direct = edited(SERVICE, "RTVI_VLM_OPENAI_MODEL_DEPLOYMENT_NAME", "VLM_NAME");
      const dropped = Object.values(PROFILES).map((folder) =>
        edited(`${folder}/overrides.env`, /RTVI_VLM_OPENAI.*\n/, ""),
      );
      assert.deepEqual(untouched(await read(Object.assign(direct, ...dropped))), [[], [], []]);
    });

    it("482: a frame count that a client's source starts to send blocks a pass", async () => {
      const tool = "services/agent/src/tools/lvs_config_media.py";
      const source = (extra: string) => ({
        [tool]: `payload = {\n    "chunk_duration": config.chunk_duration,\n${extra}}\n`,
      });
      const change = await read(
        {
          ...source('    "num_frames_per_second_or_fixed_frames_chunk": config.num_frames_per_chunk,\n'),
          ...edited(AGENT, "_type: lvs_config_media\n", "_type: lvs_config_media\n    num_frames_per_chunk: 10\n"),
        },
        source(""),
      );
      assert.deepEqual(unread(change), [`${AGENT}:12`, `${tool}:3`]);
    });

    it("1393: how the verifier schedules and merges its alerts has no bearing", async () => {
      const text = SMALL_BLUEPRINT[VERIFIER]!.replace("workers: 2", "pipeline_mode: event_loop");
      assert.deepEqual(
        untouched(await read({ [VERIFIER]: `${text}  consolidation:\n    max_event_duration_seconds: 300\n` })),
        [[], [], []],
      );
    });

    it("1501: a template that forces the remote client is reviewed where a values file turns that on", async () => {
      const template = `${CHART}/templates/deployment.yaml`;
      const forced =
        '{{ ternary "openai-compat" .value (and $.Values.useSharedNim (eq .name "VLM_MODEL_TO_USE")) | quote }}';
      const change = await read(edited(template, "{{ .value | quote }}", forced), {
        [`${CHART}/values-remote.yaml`]: "useSharedNim: true\n",
      });
      assert.match(described(change).join("\n"), /^VLM_MODEL_TO_USE \S+ -> \S+ @.*deployment.yaml:\d+$/);
      // Not as shown: a value that another test has put under an unknown name stays hidden for the whole process.
      const { ref, hyp } = change.lead.arms;
      assert.deepEqual([ref.env.VLM_MODEL_TO_USE, hyp.env.VLM_MODEL_TO_USE], ["cosmos-reason3", "openai-compat"]);
      assert.match(change.groups.map(({ summary }) => summary.profile).join(), /^[^,]*values-remote.yaml$/);
    });

    it("1994: frame selection that is off by default still has its server code reviewed", async () => {
      const server = (text: string) => ({
        "services/rt-vlm/start_rtvi_vlm.sh": "#!/bin/bash\n",
        "services/rt-vlm/src/decode.py": text,
      });
      const forwarded = edited(
        SERVICE,
        "      KAFKA_ENABLED",
        `      CHOOSE_FSELECT: "\${CHOOSE_FSELECT:-false}"\n      KAFKA_ENABLED`,
      );
      const change = await read({ ...forwarded, ...server("select = True\n") }, server("select = False\n"));
      assert.match(described(change).join(), /^CHOOSE_FSELECT null -> false/);
      assert.ok(change.groups.every(({ serverFiles, unsafe }) => serverFiles.length === 1 && unsafe.length > 0));
    });
  });
});
