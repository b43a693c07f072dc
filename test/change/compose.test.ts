import assert from "node:assert/strict";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";
import { type ChangeOptions, readChange } from "../../src/change/read-change.ts";
import { describeTier, findProgram, scratchFolder } from "../support/harness.ts";
import { described, type Files, repositoryWith, useEnvironment } from "./repository.ts";

const COMPOSE = "deploy/services/rtvi-vlm/rtvi-vlm-docker-compose.yml";
const [BASE, ALERTS] = ["deploy/profiles/dev-profile-base", "deploy/profiles/dev-profile-alerts"];
const SERVICE = `services:
  rtvi-vlm:
    image: example/vss-rt-vlm:\${TAG:-1}
    profiles: [rtvi-vlm]
    depends_on: {broker: {condition: service_started, required: false}}
    volumes: ["./clips:/clips", "cache:/cache"]
    environment:
      VLM_INPUT_WIDTH: "\${RTVI_VLM_INPUT_WIDTH:-}"
      VLM_MAX_MODEL_LEN: "\${RTVI_VLM_MAX_MODEL_LEN:-32768}"
      VLM_SYSTEM_PROMPT: "\${RTVI_VLM_SYSTEM_PROMPT:-}"
      MODEL_PATH: "\${RTVI_VLM_MODEL_PATH:-ngc:usual}"
      NGC_API_KEY: "\${RTVI_VLM_API_KEY:-\${NGC_CLI_API_KEY:-}}"
      KAFKA_ENABLED: "false"
      KAFKA_ENABLED: "true"
volumes:
  cache:
`;
const BLUEPRINT = {
  [COMPOSE]: SERVICE,
  "deploy/services/agent/compose.yml": `services: {agent: {image: agent, environment: ["LLM=\${LLM_NAME}"]}}`,
  [`${BASE}/.env`]: "RTVI_VLM_INPUT_WIDTH=608\nLLM_NAME=a\n",
  [`${BASE}/overrides.env`]: "RTVI_VLM_SYSTEM_PROMPT='Costs $5'\n",
  [`${ALERTS}/.env`]: "RTVI_VLM_INPUT_WIDTH=800\n",
};

function review(edits: Files, options: ChangeOptions = {}, base: Files = BLUEPRINT) {
  return readChange({ cwd: repositoryWith(base, edits), ...options });
}
const addToBase = (lines: string) => ({ [`${BASE}/.env`]: `${BLUEPRINT[`${BASE}/.env`]}${lines}\n` });
const addToService = (line: string) => ({ [COMPOSE]: SERVICE.replace("    environment:\n", `    ${line}\n$&`) });

function pathWith(...programs: string[]) {
  const folder = scratchFolder();
  for (const program of programs) symlinkSync(program, join(folder, program.split("/").at(-1)!));
  return folder;
}

function behavesAlike(path: () => string) {
  useEnvironment(() => ({
    PATH: path(),
    NGC_CLI_API_KEY: "from-the-shell-1",
    PRIVATE_NOTE: "not for a PR",
    RTVI_VLM_INPUT_WIDTH: "1",
  }));

  it("maps host names, and leaves the container its model, keys and buses", async () => {
    const change = await review({ [`${BASE}/.env`]: "LLM_NAME=b\nRTVI_VLM_INPUT_WIDTH=448\n" });
    assert.deepEqual(described(change), [`RTVI_VLM_INPUT_WIDTH as VLM_INPUT_WIDTH 608 -> 448 @${BASE}/.env:2`]);
    assert.deepEqual(change.lead.arms.hyp.env, {
      VLM_INPUT_WIDTH: "448",
      VLM_MAX_MODEL_LEN: "32768",
      VLM_SYSTEM_PROMPT: "Costs $5",
    });
    assert.equal(change.summary.profile, "dev-profile-base");
    assert.deepEqual(change.summary.notReviewed, [`LLM_NAME (${BASE}/.env:1, does not reach RT-VLM)`]);
    assert.deepEqual(change.lead.unsafe, []);
  });

  it("leaves ports and the restart policy out of the review", async () => {
    const change = await review(addToService('ports: ["8018:8000"]\n    restart: always'));
    assert.deepEqual([described(change), change.lead.unsafe], [[], []]);
    assert.match(change.summary.notReviewed.join(), /ports .*no bearing on captions.*restart/);
  });

  it("finds what is not forwarded or is overridden, and ignores a default that is spelt out", async () => {
    const change = await review(
      addToBase("CHOOSE_FSELECT=true\nRTVI_VLM_SYSTEM_PROMPT=Hi\nRTVI_VLM_MAX_MODEL_LEN=32768\nTYPO=1"),
    );
    assert.deepEqual(described(change), [
      `CHOOSE_FSELECT as null null -> true @${BASE}/.env:3 NOT APPLIED: ${COMPOSE} does not forward it to the rtvi-vlm service`,
      `RTVI_VLM_SYSTEM_PROMPT as null null -> Hi @${BASE}/.env:4 NOT APPLIED: ${BASE}/overrides.env:1 overrides it`,
    ]);
    assert.deepEqual(change.groups, []);
    assert.match(change.summary.notReviewed.join(), /TYPO .*does not reach RT-VLM/);
  });

  it("reads each revision's own Compose file", async () => {
    const change = await review({ [COMPOSE]: SERVICE.replace("32768", "16000") });
    assert.deepEqual(described(change), [`VLM_MAX_MODEL_LEN 32768 -> 16000 @${COMPOSE}:9`]);
    assert.deepEqual(
      change.groups.map(({ summary }) => summary.reaches.toSorted()),
      [["dev-profile-alerts", "dev-profile-base"]],
    );
  });

  it("takes --set by either name", async () => {
    const change = await review(
      {},
      { profile: ["base"], set: ['RTVI_VLM_SYSTEM_PROMPT=Say "$1" \\n', "VLM_INPUT_WIDTH=300"] },
    );
    assert.deepEqual(described(change), [
      'RTVI_VLM_SYSTEM_PROMPT as VLM_SYSTEM_PROMPT Costs $5 -> Say "$1" \\n',
      "VLM_INPUT_WIDTH 608 -> 300",
    ]);
  });

  it("follows extends, env_file and an override file", async () => {
    const base = {
      "compose.yaml":
        "services: {rtvi-server: {extends: {file: lib/vlm.yaml, service: vlm}, env_file: [vlm.settings]}}",
      "lib/vlm.yaml": "services: {vlm: {image: x, environment: [VLM_INPUT_WIDTH=1]}}",
      "vlm.settings": "VLM_INPUT_HEIGHT=2\n",
    };
    const edits = {
      "lib/vlm.yaml": base["lib/vlm.yaml"].replace("=1", "=10"),
      "vlm.settings": "\nVLM_INPUT_HEIGHT=20\n",
      "compose.override.yaml": "services: {rtvi-server: {environment: {CHOOSE_FSELECT: true}}}",
    };
    assert.deepEqual(described(await review(edits, {}, base)), [
      "VLM_INPUT_HEIGHT 2 -> 20 @vlm.settings:2",
      "VLM_INPUT_WIDTH 1 -> 10 @lib/vlm.yaml:1",
      "CHOOSE_FSELECT null -> true @compose.override.yaml:1",
    ]);
  });

  it("needs consent for an image, command, mount, privilege or model", async () => {
    const reasons = async (edits: Files) => (await review(edits, { profile: ["base"] })).lead.unsafe;
    assert.deepEqual(await reasons(addToBase("TAG=2")), ["TAG changes the image."]);
    assert.deepEqual(await reasons(addToService("command: [sh]")), ["command changes a command."]);
    assert.deepEqual(await reasons(addToService("privileged: true")), [
      "privileged changes the container's privileges or set-up.",
    ]);
    assert.deepEqual(await reasons({ [COMPOSE]: `${SERVICE}    driver_opts: {o: bind, type: none, device: /}\n` }), [
      "volumes.cache changes a mount.",
    ]);
    const model = await review(addToBase("RTVI_VLM_MODEL_PATH=git:https://me:hunter2-planted@example.invalid/m"));
    assert.deepEqual(model.lead.unsafe, ["RTVI_VLM_MODEL_PATH changes the model's source."]);
    assert.deepEqual(
      [model.lead.arms.ref.env.MODEL_PATH, model.lead.arms.hyp.env.NGC_API_KEY],
      ["ngc:usual", "from-the-shell-1"],
    );
    assert.doesNotMatch(JSON.stringify(model.summary), /hunter2/);
  });

  it("gives a change no variable of the shell that the base does not use", async () => {
    const change = await review({ [`${BASE}/overrides.env`]: `RTVI_VLM_SYSTEM_PROMPT=\${PRIVATE_NOTE}\n` });
    assert.doesNotMatch(JSON.stringify(change), /not for a PR/);
    assert.match(described(change).join(), /NOT APPLIED: it refers to PRIVATE_NOTE/);
  });

  it("needs consent for, and hides, a secret that a change moves into another variable", async () => {
    const change = await review({
      [`${BASE}/overrides.env`]: `A=\${NGC_CLI_API_KEY}\nRTVI_VLM_SYSTEM_PROMPT=Say $A\n`,
    });
    assert.match(change.lead.unsafe.join(), /refers to the secret NGC_CLI_API_KEY/);
    assert.doesNotMatch(JSON.stringify(change.summary), /from-the-shell/);
  });

  it("reads no file outside the repository for a change", async () => {
    const outside = join(scratchFolder(), "private.env");
    writeFileSync(outside, "VLM_SYSTEM_PROMPT=private\n");
    await assert.rejects(review(addToService(`env_file: ${outside}`)), /not part of the repository/);
    await assert.rejects(review(addToService(`extends: {file: ${outside}, service: a}`)), /not part of the repository/);
    const linked = repositoryWith(BLUEPRINT);
    symlinkSync(outside, join(linked, ALERTS, "overrides.env"));
    await assert.rejects(readChange({ cwd: linked }), /links .*overrides.env to a file that is not in the repository/);
    const included = await review({ [COMPOSE]: `include: [${outside}]\n${SERVICE}` }, { profile: ["base"] });
    assert.deepEqual(included.summary.notReviewed, [COMPOSE]);
  });
}

describe("a change to a Compose deployment, read without Compose", () => {
  const git = which.sync("git");
  behavesAlike(() => pathWith(git));

  it("maps --set through the Compose file that renames it, among several", async () => {
    const standalone = { "vlm/compose.yaml": "services: {rtvi-server: {image: x, environment: [VLM_INPUT_WIDTH]}}" };
    const change = await review({}, { set: ["RTVI_VLM_MAX_MODEL_LEN=9"] }, { ...BLUEPRINT, ...standalone });
    assert.deepEqual(described(change), ["RTVI_VLM_MAX_MODEL_LEN as VLM_MAX_MODEL_LEN 32768 -> 9"]);
  });

  it("says that Compose was missing", async () => {
    const change = await review(addToBase("TAG=2"));
    assert.deepEqual(change.lead.compose, { problem: "Docker Compose is not installed." });
    assert.match(change.summary.notes.join(), /reading the Compose file directly/);
  });
});

describeTier("a change to a Compose deployment, resolved by Compose", ["docker-compose"], () => {
  const programs = [which.sync("git"), findProgram("docker-compose")!];
  behavesAlike(() => pathWith(...programs));

  it("gives each revision's service, with mounts in the real checkout", async () => {
    const { compose, summary } = (await review(addToBase("TAG=2"))).lead;
    assert.ok("ref" in compose, JSON.stringify(compose));
    const [ref, hyp] = [compose.ref, compose.hyp].map(({ project, service }) => project.services[service]!);
    assert.deepEqual([ref!.image, hyp!.image], ["example/vss-rt-vlm:1", "example/vss-rt-vlm:2"]);
    assert.equal(
      (ref!.volumes as { source: string }[])[0]!.source,
      join(summary.repository!, dirname(COMPOSE), "clips"),
    );
  });

  it("runs nothing that an env file names", async () => {
    const marker = join(scratchFolder(), "ran");
    await review(addToBase(`RTVI_VLM_INPUT_WIDTH=$(touch ${marker})`)).catch(() => {});
    assert.ok(!existsSync(marker));
  });

  it("refuses a change that Compose cannot resolve, but goes on when the base has the same trouble", async () => {
    const invalid = addToService("mem_limit: plenty");
    await assert.rejects(review(invalid), /Compose could not resolve .*plenty.*correct the change/);
    const change = await review(addToBase("RTVI_VLM_INPUT_WIDTH=448"), {}, { ...BLUEPRINT, ...invalid });
    assert.equal(change.lead.arms.hyp.env.VLM_INPUT_WIDTH, "448");
    assert.match(JSON.stringify(change.lead.compose), /problem.*plenty/);
  });
});
