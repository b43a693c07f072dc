import assert from "node:assert/strict";
import { isSecretName } from "../../src/platform/harmless.ts";
import { redact, rememberSecrets, showValue } from "../../src/platform/secrets.ts";

describe("redaction", () => {
  it("tells secrets from settings that count tokens", () => {
    const secrets =
      "NGC_CLI_API_KEY HF_TOKEN REDIS_PASSWORD redisPassword ASSET_DOWNLOAD_AUTH_TOKENS AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY url_headers";
    const settings =
      "VLM_MAX_GENERATION_TOKENS VLLM_MAX_NUM_BATCHED_TOKENS VIA_EVS_TOKEN_BUDGET max_tokens MODEL_PATH KEYFRAME_GAP";
    assert.deepEqual(
      secrets.split(" ").filter((name) => !isSecretName(name)),
      [],
    );
    assert.deepEqual(settings.split(" ").filter(isSecretName), []);
    assert.equal(showValue(["HF_TOKEN"], "abc"), "[redacted]");
  });

  it("hides credentials by their shape", () => {
    const cases = {
      "git:https://me:p@ss@host/model": "git:https://[redacted]@host/model",
      "https://me:a/b+c=@host/model": "https://[redacted]@host/model",
      "https://host/v?x=1&api_key=abc123&y=2": "https://host/v?x=1&api_key=[redacted]&y=2",
      "Authorization: Bearer abcdefghijklmnop0123": "Authorization: Bearer [redacted]",
      "+ export SOME_API_KEY='never-seen-before'": "+ export SOME_API_KEY='[redacted]'",
      '{"SOME_TOKEN": "never-seen-before"}': '{"SOME_TOKEN": "[redacted]"}',
      [`login nvapi-${"x".repeat(30)} failed`]: "login [redacted] failed",
    };
    for (const [text, clean] of Object.entries(cases)) assert.equal(redact(text), clean);
  });

  it("leaves ordinary text alone", () => {
    const text =
      'http://host:8000/a@b VLM_MAX_GENERATION_TOKENS=163840 {"url":"http://a","mail":"b@c"} a task-oriented-worker-in-the-aisle';
    assert.equal(redact(text), text);
  });

  it("hides a known secret in every spelling, and a URL's password on its own", () => {
    rememberSecrets({
      A_TOKEN: 'qu"ote/secret',
      B_KEY: "NOAPIKEYSET",
      MODEL_PATH: "git:https://me:lonely-pass@host/m",
    });
    assert.equal(
      redact('qu"ote/secret qu\\"ote/secret qu%22ote%2Fsecret lonely-pass NOAPIKEYSET'),
      `${"[redacted] ".repeat(4)}NOAPIKEYSET`,
    );
  });
});
