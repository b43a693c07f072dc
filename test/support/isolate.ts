import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { keepThreadsAwake } from "../../src/platform/wake-threads.ts";

// Loaded before every test, so that none can reach the user's store, keys, engine or settings.
const INHERITED =
  /^(ANTHROPIC_|CLAUDE|OPENAI_|DOCKER_|HF_TOKEN$|(DESC|RESULTS_ROOT|BASELINE|GT_SRC|HYP_VER|MAX_WORKERS|RTVI_CONTAINER|VSS_REPO_DIR|DEDUP_DIR|MODEL_PATH|SFC)$)/;
for (const name of Object.keys(process.env)) if (INHERITED.test(name)) delete process.env[name];

export const scratchRoot = mkdtempSync(join(tmpdir(), "cr-"));
process.env.CAPTION_REVIEW_HOME = join(scratchRoot, "store");
process.env.DOCKER_HOST = `unix://${join(scratchRoot, "no-engine.sock")}`;
process.env.KUBECONFIG = join(scratchRoot, "no-kubeconfig");
// An installed `claude` must find neither a login nor a server.
process.env.CLAUDE_CONFIG_DIR = join(scratchRoot, "claude");
process.env.ANTHROPIC_BASE_URL = "http://127.0.0.1:9";
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));
keepThreadsAwake();
