import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { changedSettingLines } from "../../src/change/changed-lines.ts";
import { configSchema } from "../../src/change/config.ts";
import { type ChangeOptions, noChangeError, readChange } from "../../src/change/read-change.ts";
import { staleFiles } from "../../src/change/stale.ts";
import type { Change } from "../../src/change/types.ts";
import { projectRoot, scratchFolder } from "../support/harness.ts";
import { commit, described, type Files, gitIn, repositoryWith, useEnvironment, writeFiles } from "./repository.ts";

const WIDTH = { ".env": "VLM_INPUT_WIDTH=608\n" };
const NARROW = { ".env": "VLM_INPUT_WIDTH=448\n" };

function review(base: Files, edits: Files, options: ChangeOptions = {}) {
  return readChange({ cwd: repositoryWith(base, edits), ...options });
}

describe("the revisions of a change", () => {
  it("are the merge base and the working tree, untracked files included", async () => {
    const cwd = repositoryWith(WIDTH);
    gitIn(cwd, "branch", "pr");
    commit(cwd, { ".env": "VLM_INPUT_WIDTH=1000\n" });
    gitIn(cwd, "checkout", "pr");
    commit(cwd, { ...NARROW, "docs/notes.md": "x" });
    writeFiles(cwd, { "overrides.env": "CHOOSE_FSELECT=true\n" });
    const change = await readChange({ cwd: join(cwd, "docs") });
    assert.deepEqual(described(change), [
      "VLM_INPUT_WIDTH 608 -> 448 @.env:1",
      "CHOOSE_FSELECT null -> true @overrides.env:1",
    ]);
    assert.deepEqual(change.summary.notReviewed, ["docs/notes.md"]);
    assert.equal((await readChange({ cwd, base: "HEAD" })).summary.settings.length, 1);
    await assert.rejects(readChange({ cwd, base: "--help" }), /git knows no revision "--help"/);
  });

  it("take the remote's default branch, whatever its name", async () => {
    const origin = repositoryWith(WIDTH);
    gitIn(origin, "branch", "-m", "release");
    const cwd = scratchFolder();
    gitIn(cwd, "clone", origin, ".");
    commit(cwd, NARROW);
    assert.deepEqual(described(await readChange({ cwd })), ["VLM_INPUT_WIDTH 608 -> 448 @.env:1"]);
  });

  it("share an ignored file, and differ by a deleted one", async () => {
    const base = { ".gitignore": "/.env\n", "overrides.env": "VLM_INPUT_HEIGHT=320\n" };
    const change = await review(base, { ...WIDTH, "overrides.env": null });
    assert.deepEqual(described(change), ["VLM_INPUT_HEIGHT 320 -> null @overrides.env:1"]);
    assert.deepEqual(change.lead.arms.hyp.env, { VLM_INPUT_WIDTH: "608" });
  });

  it("may hold no config change", async () => {
    const change = await review(WIDTH, {
      ".env": "\uFEFF# tidied\r\nexport VLM_INPUT_WIDTH = '608'\r\n",
      ".env.example": "VLM_INPUT_WIDTH=1",
    });
    assert.deepEqual(change.summary.settings, []);
    assert.deepEqual([change.groups, change.summary.notReviewed], [[], [".env", ".env.example"]]);
    assert.match(
      noChangeError((await readChange({ cwd: scratchFolder() })).summary).message,
      /not in a git repository/,
    );
  });

  it("differ in the start script or the server's source only with consent", async () => {
    const files = (text: string) => ({
      "vlm/start_rtvi_vlm.sh": text,
      "vlm/src/a.py": text,
      "vlm/src/README.md": text,
      "ui/src/b.py": text,
    });
    const change = await review(files("old"), files("new"));
    assert.deepEqual(change.lead.serverFiles, ["vlm/src/a.py", "vlm/start_rtvi_vlm.sh"]);
    assert.equal(change.lead.unsafe.length, 2);
    assert.deepEqual(change.summary.notReviewed, ["ui/src/b.py", "vlm/src/README.md"]);
  });

  it("make a verdict stale once a file that was read is edited", async () => {
    const cwd = repositoryWith(WIDTH, NARROW);
    const { summary } = await readChange({ cwd });
    assert.deepEqual(staleFiles(summary), []);
    writeFiles(cwd, { ...WIDTH, "overrides.env": "VLM_INPUT_WIDTH=1\n" });
    assert.deepEqual(staleFiles(summary), [".env", "overrides.env"]);
  });
});

describe("a variable that the files leave empty", () => {
  useEnvironment(() => ({ VLM_SYSTEM_PROMPT: "From the shell" }));

  it("comes from the shell in both arms", async () => {
    const change = await review({ ".env": "VLM_SYSTEM_PROMPT=\n" }, { "overrides.env": "VLM_INPUT_WIDTH=1\n" });
    assert.deepEqual(described(change), ["VLM_INPUT_WIDTH null -> 1 @overrides.env:1"]);
    assert.equal(change.lead.arms.hyp.env.VLM_SYSTEM_PROMPT, "From the shell");
  });
});

describe("profiles", () => {
  const base = { "p/a/.env": WIDTH[".env"], "p/b/.env": WIDTH[".env"], "p/broken/.env": 'VLM_INPUT_WIDTH="' };

  it("each get a review when they change differently, unless the reviewer narrows it", async () => {
    const edits = { "p/a/.env": NARROW[".env"], "p/b/.env": "\nVLM_INPUT_WIDTH=300\n" };
    const cwd = repositoryWith(base, edits);
    const widths = ({ groups }: Change) =>
      groups.map(({ summary, arms }) => [summary.profile, arms.hyp.env.VLM_INPUT_WIDTH]);
    assert.deepEqual(widths(await readChange({ cwd })), [
      ["a", "448"],
      ["b", "300"],
    ]);
    await assert.rejects(readChange({ cwd, profile: ["c"] }), /no profile "c"/);
    const byKey = await review({ ...base, "caption-review.yaml": "profiles: [b]" }, edits);
    for (const change of [await readChange({ cwd, profile: ["b"] }), byKey]) {
      assert.deepEqual([widths(change), change.summary.leftOut], [[["b", "300"]], ["a"]]);
    }
    assert.deepEqual((await changedSettingLines(cwd))?.lines[1], {
      file: "p/b/.env",
      line: 2,
      name: "VLM_INPUT_WIDTH",
    });
  });

  it("need no choice when they change alike", async () => {
    const change = await review(base, { "p/a/.env": NARROW[".env"], "p/b/.env": NARROW[".env"] });
    assert.equal(change.summary.profile, "a");
  });

  it("include an env file of any name, over its folder's .env", async () => {
    const change = await review(
      { ...WIDTH, "edge.env": "VLM_INPUT_HEIGHT=1\n" },
      { "edge.env": "VLM_INPUT_HEIGHT=2\n" },
    );
    assert.deepEqual(change.lead.arms.hyp.env, { VLM_INPUT_WIDTH: "608", VLM_INPUT_HEIGHT: "2" });
  });
});

describe("Helm values", () => {
  const chart = "helm/charts/rtvi-vlm/values.yaml";
  const values =
    "image: {tag: '1'}\nenv:\n  - name: VLM_INPUT_WIDTH\n    value: 608\n  - {name: VLM_MODEL_TO_USE, value: cosmos}\n";
  const parent = (body: string) => ({ "helm/base/values.yaml": `rtvi:\n  vss-rtvi-vlm:\n    enabled: true\n${body}` });

  it("are read from the chart's env list", async () => {
    const change = await review({ [chart]: values }, { [chart]: values.replace("608", "448").replace("'1'", "'2'") });
    assert.deepEqual(described(change), [
      `VLM_INPUT_WIDTH 608 -> 448 @${chart}:4`,
      `image.tag as null 1 -> 2 @${chart}:1`,
    ]);
    assert.deepEqual(change.lead.unsafe, ["image.tag changes the image."]);
  });

  it("take envOverrides only for names in that list", async () => {
    const edit = parent(
      "    envOverrides:\n      VLM_INPUT_WIDTH: 448\n      CHOOSE_FSELECT: true\n    modelPath: ngc:b\n",
    );
    const [width, model, selector] = described(await review({ [chart]: values, ...parent("") }, edit));
    assert.equal(width, "VLM_INPUT_WIDTH 608 -> 448 @helm/base/values.yaml:5");
    assert.equal(model, "modelPath as MODEL_PATH null -> ngc:b @helm/base/values.yaml:7");
    assert.match(selector!, /^CHOOSE_FSELECT .*NOT APPLIED: .*envOverrides/);
  });

  it("go to a remote model under useSharedNim", async () => {
    const change = await review({ [chart]: values, ...parent("") }, parent("    useSharedNim: true\n"));
    assert.equal(change.lead.arms.hyp.env.VLM_MODEL_TO_USE, "openai-compat");
  });
});

describe("request fields", () => {
  const path = "p/vss-agent/configs/config.yml";
  const agent = (frames: string) =>
    `llms:\n  rtvi_vlm:\n    temperature: 0.7\n    model_kwargs:\n      extra_body:\n        vlm_input_width: 800\n        num_frames_per_second_or_fixed_frames_chunk: ${frames}\n`;

  it("come from extra_body, with the profile's variables filled in", async () => {
    const change = await review({ [path]: agent("20"), "p/.env": "FRAMES=8\n" }, { [path]: agent(`\${FRAMES:-1}`) });
    assert.deepEqual(described(change), [`num_frames_per_second_or_fixed_frames_chunk 20 -> 8 @${path}:7`]);
    assert.deepEqual(change.lead.arms.hyp.request, {
      vlm_input_width: 800,
      num_frames_per_second_or_fixed_frames_chunk: 8,
    });
  });

  it("leave a key that is no known field unread", async () => {
    const change = await review(
      { [path]: agent("20") },
      { [path]: `${agent("20").replace("0.7", "0.2")}    max_frames: 8\n` },
    );
    assert.deepEqual([change.lead.arms.ref.request.temperature, change.lead.arms.hyp.request.temperature], [0.7, 0.2]);
    assert.deepEqual(
      change.summary.unread.map(({ source }) => source),
      [{ file: path, line: 8 }],
    );
  });

  it("are left out where caption-review.yaml sets them to null", async () => {
    const base = {
      [path]: agent("20"),
      "p/.env": WIDTH[".env"],
      "caption-review.yaml": 'margin: "0.02"\rrequest: {vlm_input_width: null}',
    };
    const change = await review(base, { "p/.env": NARROW[".env"] });
    assert.deepEqual(change.lead.arms.hyp.request, { num_frames_per_second_or_fixed_frames_chunk: 20 });
  });

  it("are not applied where caption-review.yaml fixes them", async () => {
    const base = {
      [path]: agent("20"),
      "caption-review.yaml": "request: {num_frames_per_second_or_fixed_frames_chunk: 5}",
    };
    assert.match(
      described(await review(base, { [path]: agent("8") })).join(),
      /NOT APPLIED: caption-review.yaml replaces it/,
    );
  });
});

describe("caption-review.yaml", () => {
  const file = (text: string) => ({ "caption-review.yaml": text });
  const base = file(
    "margin: 0.02\ncontext: A dock.\nscenes: {dock: d.mp4, yard: {context: A yard.}}\nprompt: Old\nrequest: {top_k: 5}\n",
  );
  const edit = file("margin: 0.4\nscenes: {easy: e.mp4}\nprompt: New\nrequest:\n  top_k: 5\n  max_tokens: 900\n");

  it("lets a change edit the request but not its own review", async () => {
    const change = await review(base, edit);
    assert.deepEqual(described(change), [
      "prompt Old -> New @caption-review.yaml:3",
      "max_tokens null -> 900 @caption-review.yaml:6",
    ]);
    assert.deepEqual(change.lead.arms.ref.request, { top_k: 5, prompt: "Old" });
    assert.deepEqual([change.lead.config.margin, change.lead.config.prompt], [0.02, "Old"]);
    assert.deepEqual(change.lead.config.scenes, [
      { name: "dock", video: "d.mp4", context: "A dock." },
      { name: "yard", video: null, context: "A yard." },
    ]);
    assert.match(
      change.summary.notes.join(),
      /cannot steer its own review, so its margin, context, scenes had no effect/,
    );
  });

  it("is trusted before it is merged when --config names it", async () => {
    assert.equal((await review(WIDTH, edit)).lead.config.margin, 0.03);
    const change = await review(WIDTH, edit, { config: "caption-review.yaml" });
    assert.deepEqual([change.lead.config.margin, change.summary.settings, change.summary.notes], [0.4, [], []]);
    assert.equal(change.lead.arms.ref.request.prompt, "New");
  });

  it("has no place for a judge, and says where it is wrong", async () => {
    await assert.rejects(
      review(file("judgeUrl: http://example.invalid"), {}),
      /caption-review.yaml of main is not valid.*judgeUrl/,
    );
    await assert.rejects(review(file("margin: 3"), {}), /caption-review.yaml of main is not valid at margin/);
    await assert.rejects(review(file("margin: 0.1\nmargin: 0.2"), {}), /not valid YAML \(line 2/);
    await assert.rejects(review(base, file("request: &a {b: *a}")), /not valid YAML/);
  });

  it("has a JSON schema that is up to date", () => {
    const shipped = JSON.parse(readFileSync(join(projectRoot, "schemas/caption-review.schema.json"), "utf8"));
    assert.deepEqual(shipped, z.toJSONSchema(configSchema, { target: "draft-7", io: "input" }));
  });
});

describe("a change from the command line", () => {
  it("needs no repository", async () => {
    const change = await readChange({
      cwd: scratchFolder(),
      set: ["VLM_INPUT_WIDTH=448", "max_tokens=900", "prompt=1 word"],
    });
    assert.deepEqual(change.lead.arms.hyp, {
      env: { VLM_INPUT_WIDTH: "448" },
      request: { max_tokens: 900, prompt: "1 word" },
    });
    await assert.rejects(readChange({ cwd: scratchFolder(), set: ["VLM_INPUT_WIDTH"] }), /--set takes KEY=VALUE/);
  });

  it("can be the frame-selection preset, with SFC", async () => {
    const change = await review(WIDTH, {}, { preset: "frame-selection", sfc: "2" });
    assert.deepEqual(described(change), [
      "CHOOSE_FSELECT false -> true",
      "FSELECT_FULL_STREAM null -> false",
      "NVDS_FSELECT_STATIC_FRAME_COUNT null -> 2",
    ]);
    assert.equal(change.lead.arms.ref.env.VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK, "20");
  });

  it("pins the model in both arms, which leaves a change of model not applied", async () => {
    const change = await review(WIDTH, { ".env": `${WIDTH[".env"]}MODEL_PATH=ngc:b\n` }, { modelPath: "/models/a" });
    assert.deepEqual(described(change), ["MODEL_PATH null -> ngc:b @.env:2 NOT APPLIED: MODEL_PATH replaces it"]);
    assert.deepEqual(change.lead.arms.hyp, change.lead.arms.ref);
    assert.equal(change.lead.arms.hyp.env.RTVI_MODEL_PATH_ALLOWLIST, "/models/a");
  });

  it("needs consent for whatever could run code or reach outside", async () => {
    const needsConsent = async (set: string) =>
      (await readChange({ cwd: scratchFolder(), set: [set] })).lead.unsafe.length > 0;
    const risky = [
      "RTVI_EXTRA_ARGS=x",
      "VIA_VLM_ENDPOINT=x",
      "LD_PRELOAD=x",
      "BASH_ENV=x",
      "HF_TOKEN=x",
      "VLM_BATCH_SIZE=1 --model-path x",
      "url=x",
    ];
    const plain = [
      "VLM_MAX_GENERATION_TOKENS=9",
      "VIA_EVS_TOKEN_BUDGET=9",
      "VLM_SYSTEM_PROMPT=Look; -then say",
      "CHOOSE_FSELECT=true",
      "top_k=3",
    ];
    assert.deepEqual(await Promise.all([...risky, ...plain].map(needsConsent)), [
      ...risky.map(() => true),
      ...plain.map(() => false),
    ]);
  });
});
