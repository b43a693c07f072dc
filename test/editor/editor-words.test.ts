import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { allInEditorWords, COMMAND_TITLES, inEditorWords } from "../../src/editor/editor-words.ts";
import { readTree } from "../review/support.ts";
import { projectRoot } from "../support/harness.ts";

describe("the engine's messages in the editor", () => {
  const cases = {
    "Go on with --resume pr; finished work is kept.": 'Go on with "Resume Run"; finished work is kept.',
    "Run pr has part of this already; keep it with --resume pr.":
      'Run pr has part of this already; keep it with "Resume Run".',
    "Run pr is finished; --resume would keep its captions.":
      'Run pr is finished; "Resume Run" would keep its captions.',
    'To go on: caption-review run --resume "/a b/c"': 'To go on: "Resume Run"',
    "If you trust it, give --config caption-review.yaml.":
      "If you trust it, give captionReview.config = caption-review.yaml.",
    "Test it with --set A=0.5, or vouch for it with --attest run.sh:3.":
      'Test it with "Review a Setting" (A=0.5), or vouch for it with "Attest" (run.sh:3).',
    "Give a change with --preset frame-selection or --set KEY=VALUE.":
      'Give a change with "Review a Setting" (frame-selection) or "Review a Setting" (KEY=VALUE).',
    "Give both --ref-url and --hyp-url.": "Give both captionReview.servers.ref and captionReview.servers.hyp.",
    "Take ground truth from --gt-url or --gt-src.": "Take ground truth from captionReview.servers.groundTruth.",
    'Run "caption-review gt", or give --gt-src.': 'Run "Capture Ground Truth".',
    'Run "caption-review judge" on dock.': 'Run "Judge Run" on dock.',
    "Set RTVI_CONTAINER to one of these.": "Set captionReview.container.name to one of these.",
    "Set OPENAI_API_KEY, or choose another --judge.":
      'Set the OpenAI key, or choose another captionReview.judge.kind. "Set API Key" stores a key.',
    "Put a valid key in CAPTION_REVIEW_JUDGE_KEY.": `Put a valid value in the key of the judge's server. "Set API Key" stores a key.`,
  };
  for (const [said, shown] of Object.entries(cases)) it(shown, () => assert.equal(inEditorWords(said), shown));

  it("leave other programs' commands, settings and values as they are", () => {
    const data = {
      lines: [
        "Run `git fetch --all` or `helm --set a=1`.",
        "ARGS: none → serve --config a",
        "Create it with --privileged.",
        "OPENAI_API_KEY was not applied.",
      ],
      set: "ARGS=a --config b",
    };
    assert.deepEqual(allInEditorWords(data), data);
  });

  it("name only commands that the editor has, and it has each that the engine names", () => {
    const { commands } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8")).contributes;
    for (const title of Object.values(COMMAND_TITLES))
      assert.ok(
        commands.some((command) => command.title.startsWith(title)),
        title,
      );
    const named = Object.entries(readTree(join(projectRoot, "src")))
      .filter(([file]) => !/^(terminal|commands|editor)\b/.test(file))
      .flatMap(([, source]) => source.match(/"caption-review [a-z][a-z ]*"/g) ?? []);
    assert.ok(named.length > 0);
    assert.deepEqual(
      named.filter((name) => inEditorWords(name) === name),
      [],
    );
  });
});
