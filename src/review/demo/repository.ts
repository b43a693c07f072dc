import { cpSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE } from "../../change/config.ts";
import { git } from "../../change/git.ts";
import { UserError } from "../../platform/errors.ts";
import { writeText } from "../../platform/files.ts";
import { installedPath, storePath } from "../../platform/locations.ts";
import { DEMO_MARKER } from "../../workers/simulator/worker.ts";

export const DEMO_ENV_FILE = "deploy/rtvi-vlm.env";

const ENV = `# RT-VLM settings for the site cameras
VLM_MODEL_TO_USE=cosmos-reason3
VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK=20
VLM_INPUT_WIDTH=608
VLM_INPUT_HEIGHT=320

# Choose frames by motion instead of evenly
CHOOSE_FSELECT=false
`;

const CONFIG = `videos: videos
context: Fixed safety cameras. Falls and smoke matter most.
`;

const README = `# Caption Review demo

Each branch is a config PR against \`main\`: \`frame-selection\` and \`smaller-frames\`.
Check one out, or edit \`${DEMO_ENV_FILE}\`, and review it. In this folder, captions come from the simulator.
You can delete the folder at any time.
`;

export const DEMO_PULL_REQUESTS = {
  harmful: {
    branch: "frame-selection",
    title: "Select frames by motion to save GPU time",
    env: ENV.replace("CHOOSE_FSELECT=false", "CHOOSE_FSELECT=true"),
  },
  harmless: {
    branch: "smaller-frames",
    title: "Use slightly smaller frames",
    env: ENV.replace("608", "532").replace("320", "280"),
  },
};

/** The user's own git settings must neither sign these commits nor run hooks for them. */
const GIT_SETTINGS = [
  "user.name=Caption Review demo",
  "user.email=demo@example.invalid",
  "commit.gpgsign=false",
  "core.hooksPath=.git/no-hooks",
].flatMap((setting) => ["-c", setting]);

/** A new repository with both PRs as branches, and `branch` checked out. */
export async function createDemoRepository(branch: string): Promise<string> {
  mkdirSync(storePath("demo"), { recursive: true });
  const folder = mkdtempSync(storePath("demo", "site-cameras-"));
  const run = async (...args: string[]): Promise<void> => {
    if ((await git(folder, ...GIT_SETTINGS, ...args)) !== null) return;
    throw new UserError(`\`git ${args[0]}\` failed in ${folder}.`, "The demo needs git 2.28 or later.");
  };
  const commit = async (message: string, files: Record<string, string>): Promise<void> => {
    for (const [path, text] of Object.entries(files)) writeText(join(folder, path), text, { fsync: false });
    await run("add", "--force", "--", ...Object.keys(files));
    await run("commit", "--message", message);
  };

  await run("init", "--initial-branch=main");
  writeText(join(folder, DEMO_MARKER), "", { fsync: false });
  cpSync(installedPath("media/demo"), join(folder, "videos"), { recursive: true });
  await commit("Configure RT-VLM", {
    [DEMO_ENV_FILE]: ENV,
    [CONFIG_FILE]: CONFIG,
    "README.md": README,
    ".gitignore": "videos\n",
  });
  for (const pullRequest of Object.values(DEMO_PULL_REQUESTS)) {
    await run("checkout", "-b", pullRequest.branch, "main");
    await commit(pullRequest.title, { [DEMO_ENV_FILE]: pullRequest.env });
  }
  await run("checkout", branch);
  return folder;
}
