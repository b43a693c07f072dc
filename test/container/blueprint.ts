import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parseDocument } from "yaml";
import { gitIn } from "../change/repository.ts";
import { scratchFolder, sharedData } from "../support/harness.ts";
import { IMAGE, SYSTEM_MOUNTS, type TestEngine } from "./engine.ts";

const SERVICES = {
  "deploy/docker/services/rtvi/rtvi-vlm/rtvi-vlm-docker-compose.yml": "rtvi-vlm",
  "services/rtvi/rt-vlm/docker/compose.yaml": "rtvi-server",
  "services/video-summarization/docker/deploy/compose.yaml": "rtvi-vlm",
};
const NEEDS_THE_REAL_HOST = ["runtime", "deploy", "ulimits", "user", "ports", "ipc", "extra_hosts", "healthcheck"];
const ON_THE_TEST_ENGINE = {
  entrypoint: ["/opt/rtvi/start_rtvi_vlm.sh"],
  volumes: SYSTEM_MOUNTS,
  network_mode: "none",
  pull_policy: "never",
};

/** Gives the simulator's image the names that the blueprint's PRs use. */
export async function tagBlueprintImages({ docker }: TestEngine) {
  for (const repo of ["nvcr.io/nvidia/vss-core/vss-rt-vlm", "nvcr.io/nvstaging/vss-core/vss-rt-vlm"]) {
    for (const tag of ["3.2.0", "3.2.1", "3.2.0-26.04.2", "3.2.0-26.04.3", "3.2.0-26.04.4", "3.3.0-26.07.4"])
      await docker.getImage(IMAGE).tag({ repo, tag });
  }
}

/** A checkout of one of the blueprint's PRs, to be reviewed against `base`. Its services run the simulator, with no GPU. */
export async function blueprintPullRequest(name: string) {
  const cwd = join(scratchFolder(), "vss");
  await execa("bash", [sharedData("vss/build.sh"), cwd]);
  for (const [file, service] of Object.entries(SERVICES)) {
    const compose = parseDocument(readFileSync(join(cwd, file), "utf8"));
    for (const key of NEEDS_THE_REAL_HOST) compose.deleteIn(["services", service, key]);
    for (const [key, value] of Object.entries(ON_THE_TEST_ENGINE)) compose.setIn(["services", service, key], value);
    writeFileSync(join(cwd, file), compose.toString({ lineWidth: 0 }));
  }
  gitIn(cwd, "commit", "-am", "Run the simulator");
  await execa("bash", [sharedData("vss/pr.sh"), cwd, name]);
  return cwd;
}
