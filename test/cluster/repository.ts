import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { repositoryWith } from "../change/repository.ts";
import { folderWithVideos, readTree } from "../review/support.ts";
import { findProgram, projectRoot } from "../support/harness.ts";

export const CHART = "deploy/helm/services/rtvi/charts/rtvi-vlm";
export const RELEASE = "deploy/helm/developer-profiles/dev-profile-base";
export const CHART_FILES = readTree(join(import.meta.dirname, "chart"));

export const hostMounts = {
  ...Object.fromEntries(["/usr", "/lib", "/lib64"].filter(existsSync).map((path) => [path, realpathSync(path)])),
  "/opt/rtvi/node": process.execPath,
  "/opt/rtvi/simulator.mjs": join(projectRoot, "dist/simulator.js"),
};

export function pathWith(...programs: string[]) {
  return [...programs.map((name) => dirname(findProgram(name)!)), process.env.PATH].join(":");
}

type Values = { envOverrides?: object; [key: string]: unknown };

/** A release above RT-VLM's chart, with `base` as its values and a PR that lays `edit` over them. */
export function helmRepository(
  base: Values,
  edit: Values,
  files: Record<string, string> = {},
  scenes: Record<string, number> = { dock: 6 },
) {
  const values = (own: Values) => ({
    [`${RELEASE}/values.yaml`]: stringify({ rtvi: { "vss-rtvi-vlm": { enabled: true, hostMounts, ...own } } }),
  });
  const committed = {
    ...Object.fromEntries(Object.entries(CHART_FILES).map(([path, text]) => [`${CHART}/${path}`, text])),
    [`${RELEASE}/Chart.yaml`]: "apiVersion: v2\nname: dev-profile-base\nversion: 0.0.1\n",
    ".gitignore": "videos\n",
    ...values(base),
  };
  const envOverrides = (base.envOverrides || edit.envOverrides) && { ...base.envOverrides, ...edit.envOverrides };
  return folderWithVideos(
    scenes,
    repositoryWith(committed, { ...values({ ...base, ...edit, envOverrides }), ...files }),
  );
}
