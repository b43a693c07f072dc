import { cpSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { CONFIG_FILE } from "../../change/config.ts";
import { git } from "../../change/git.ts";
import type { Label } from "../../labels/types.ts";
import { labelsAsCsv } from "../../labels/write.ts";
import { UserError } from "../../platform/errors.ts";
import { writeText } from "../../platform/files.ts";
import { installedPath, storePath } from "../../platform/locations.ts";
import { listFolder } from "../../results/layout.ts";
import { isAskedAbout } from "../../simulator/reply.ts";
import { blocksBetween } from "../../simulator/timeline.ts";
import { timelineOf } from "../../simulator/video.ts";
import { DEMO_MARKER } from "../../workers/simulator/worker.ts";

export const DEMO_ENV_FILE = "deploy/rtvi-vlm.env";

const ENV = `# RT-VLM settings for the site cameras
VLM_MODEL_TO_USE=cosmos-reason3
VLM_DEFAULT_NUM_FRAMES_PER_SECOND_OR_FIXED_FRAMES_CHUNK=20
VLM_INPUT_WIDTH=608
VLM_INPUT_HEIGHT=320

# Choose frames by motion instead of evenly
CHOOSE_FSELECT=false

# The inference engine
VLM_MAX_MODEL_LEN=32768
VLLM_GPU_MEMORY_UTILIZATION=0.8
`;

const CONFIG = `videos: videos
context: Fixed safety cameras. Falls and smoke matter most.
`;

const QUESTION = "Does anyone fall or wave for help? Answer yes or no, and give a reason.";

const ALERTS_CONFIG = `videos: videos
prompt: "${QUESTION}"
labels: labels.csv
`;

const README = `# Caption Review demo

Each other branch is a config PR against \`main\`.
Check one out, or edit \`${DEMO_ENV_FILE}\`, and review it. In this folder, captions come from the simulator.
You can delete the folder at any time.
`;

export const DEMO_PULL_REQUESTS = {
  harmful: {
    branch: "frame-selection",
    title: "Select frames by motion to save GPU time",
    env: ENV.replace("CHOOSE_FSELECT=false", "CHOOSE_FSELECT=true"),
    config: CONFIG,
  },
  harmless: {
    branch: "smaller-frames",
    title: "Use slightly smaller frames",
    env: ENV.replace("608", "532").replace("320", "280"),
    config: CONFIG,
  },
  several: {
    branch: "fit-a-smaller-gpu",
    title: "Fit RT-VLM on a smaller GPU",
    env: ENV.replace("CHUNK=20", "CHUNK=4")
      .replace("608", "532")
      .replace("320", "280")
      .replace("32768", "16384")
      .replace("=0.8", "=0.6"),
    config: CONFIG,
  },
  alerts: {
    branch: "fewer-alert-frames",
    title: "Give the alert rule 3 frames instead of 20",
    env: ENV.replace("CHUNK=20", "CHUNK=3"),
    config: ALERTS_CONFIG,
  },
};

/** The user's own git settings must neither sign these commits nor run hooks for them. */
const GIT_SETTINGS = [
  "user.name=Caption Review demo",
  "user.email=demo@example.invalid",
  "commit.gpgsign=false",
  "core.hooksPath=.git/no-hooks",
].flatMap((setting) => ["-c", setting]);

/** What the alert rule asks about, from the timelines that the clips were drawn from. */
function labelsOfClips(folder: string): Label[] {
  return listFolder(folder).flatMap((file) => {
    const timeline = timelineOf(readFileSync(join(folder, file)));
    const actions = timeline ? blocksBetween(timeline, 0, timeline.seconds).flatMap((block) => block.actions) : [];
    return actions
      .filter((action) => isAskedAbout(QUESTION, action))
      .map(({ start, end, verb }) => ({ scene: parse(file).name, start, end, label: verb === "fall" ? verb : "wave" }));
  });
}

/** A new repository with `branch` checked out. It has the other PRs that share its configuration as branches too. */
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
  const all = Object.values(DEMO_PULL_REQUESTS);
  const config = all.find((pullRequest) => pullRequest.branch === branch)?.config ?? CONFIG;
  await commit("Configure RT-VLM", {
    [DEMO_ENV_FILE]: ENV,
    [CONFIG_FILE]: config,
    ...(config === ALERTS_CONFIG && { "labels.csv": labelsAsCsv(labelsOfClips(join(folder, "videos"))) }),
    "README.md": README,
    ".gitignore": "videos\n",
  });
  for (const pullRequest of all.filter((other) => other.config === config)) {
    await run("checkout", "-b", pullRequest.branch, "main");
    await commit(pullRequest.title, { [DEMO_ENV_FILE]: pullRequest.env });
  }
  await run("checkout", branch);
  return folder;
}
