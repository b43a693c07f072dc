import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { start } from "../../core/lifecycle.ts";
import { writeText } from "../../platform/files.ts";
import { installedPath, storePath } from "../../platform/locations.ts";
import type { Report } from "../../report/types.ts";
import { createDemoRepository, DEMO_ENV_FILE, DEMO_PULL_REQUESTS } from "../../review/demo/repository.ts";
import { prepareReview } from "../../review/jobs.ts";
import type { Action } from "../outcome.ts";
import { showReport } from "../results/show-report.ts";

const EXTENSION_ID = "caption-review.caption-review";
const EDITOR_TIMEOUT_MS = 20_000;
/** Runs the extension from this installation, without installing it. */
const LOAD_EXTENSION = "--extensionDevelopmentPath";

/** False when VS Code is not on the PATH or does not start. */
async function openInEditor(repository: string, runFolder: string): Promise<boolean> {
  const code = which.sync("code", { nothrow: true });
  if (!code) return false;
  const options = { reject: false, stdin: "ignore", timeout: EDITOR_TIMEOUT_MS } as const;
  const installed = (await execa(code, ["--list-extensions"], options)).stdout.includes(EXTENSION_ID);
  // The extension opens the run that this file names, and deletes the file.
  writeText(storePath("open-request"), runFolder, { fsync: false });
  const args = [
    ...(installed ? [] : [`${LOAD_EXTENSION}=${installedPath()}`]),
    repository,
    join(repository, DEMO_ENV_FILE),
  ];
  return !(await execa(code, args, { ...options, stdout: "ignore", stderr: "ignore" })).failed;
}

export const demo: Action<Report> = async (spec, job) => {
  const say = (message: string): void => job.emit({ type: "step", stage: "table", message });
  const chosen = (["alerts", "harmless", "several"] as const).find((name) => spec[name]);
  const { branch, title } = DEMO_PULL_REQUESTS[chosen ?? "harmful"];
  job.emit({ type: "step", stage: "capture", message: `Reviewing the demo PR "${title}" on the simulator` });
  const cwd = await createDemoRepository(branch);
  const { desc = `demo-${branch}`, resultsRoot } = spec;
  const report = await start(await prepareReview({ cwd, desc, resultsRoot, judge: "offline" }), job);
  const shown = showReport(report, spec);
  async function afterPrinting(): Promise<void> {
    await shown.afterPrinting?.();
    if (!chosen)
      say(
        "\nA second demo PR does no harm: add --harmless (npm start -- --harmless). A third changes an alert rule: add --alerts. A fourth has several settings, for explain: add --several.",
      );
    if (!spec.noOpen && (await openInEditor(cwd, report.folder))) return say("Opened the result in VS Code.");
    say(`To read the result in VS Code, run this and choose ${report.name} in the Caption Review view:`);
    say(`  code ${LOAD_EXTENSION}="${installedPath()}" "${cwd}"`);
  }
  return { ...shown, afterPrinting };
};
