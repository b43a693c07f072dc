import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { writeJson } from "../../../src/platform/files.ts";
import { findProgram, projectRoot, scratchFolder } from "../../support/harness.ts";
import { launchBrowser } from "./browser.ts";
import { Workbench } from "./workbench.ts";

export const EDITOR_PROGRAMS = ["code-server", "chromium"];

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "remote.autoForwardPorts": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.openRepositoryInParentFolders": "never",
  "security.workspace.trust.startupPrompt": "never",
  "files.simpleDialog.enable": true,
};

function codeServer(folders: { user: string; extensions: string }, args: string[], env: Record<string, string> = {}) {
  const program = findProgram("code-server")!;
  const places = ["--user-data-dir", folders.user, "--extensions-dir", folders.extensions];
  return execa(program, [...places, "--config", join(folders.user, "config.yaml"), ...args], {
    // It brings its own Node, and must not look for a marketplace.
    env: { ...env, PATH: dirname(program) + delimiter + (env.PATH ?? process.env.PATH), EXTENSIONS_GALLERY: "{}" },
    stdin: "ignore",
    // Its launcher passes no signal on, so it gets a process group that can be ended whole.
    detached: true,
  });
}

async function install() {
  const folders = { user: scratchFolder(), extensions: scratchFolder() };
  const vsix = join(scratchFolder(), "caption-review.vsix");
  const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
  await execa("vsce", ["package", ...flags, "-o", vsix], { cwd: projectRoot, preferLocal: true });
  await codeServer(folders, ["--install-extension", vsix]);
  return { vsix, extensions: folders.extensions };
}

let installed: ReturnType<typeof install> | undefined;

/** Packages what is in dist/ and installs it, once for all suites. */
export function installedExtension() {
  installed ??= install();
  return installed;
}

interface EditorOptions {
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
  /** Folders open in Restricted Mode. */
  restricted?: boolean;
}

/** A real editor with a fresh profile and the packaged extension. It shares the tests' per-user store. */
export async function startEditor({ settings, env, restricted }: EditorOptions = {}) {
  const folders = { user: scratchFolder(), extensions: (await installedExtension()).extensions };
  // With a remote extension host, settings of machine scope are read from the second file.
  for (const place of ["User", "Machine"])
    writeJson(join(folders.user, place, "settings.json"), { ...QUIET_SETTINGS, ...settings });
  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = codeServer(folders, [...flags, ...(restricted ? [] : ["--disable-workspace-trust"])], env);
  const ended = server.catch(() => {});
  const kill = () => process.kill(-server.pid!, "SIGKILL");
  process.once("exit", kill);
  let output = "";
  server.stdout.on("data", (data) => {
    output += data;
  });
  const listening = /listening on http:\/\/(127\.0\.0\.1:\d+)/;
  while (!listening.test(output)) await Promise.race([once(server.stdout, "data"), server]);
  const host = listening.exec(output)![1]!;

  const browser = await launchBrowser();
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(45_000);
  return {
    host,
    /** Opens a window on a folder. */
    async open(folder: string, query: Record<string, string> = {}) {
      const page = await context.newPage();
      await page.setViewportSize({ width: 1440, height: 900 });
      await page.goto(`http://${host}/?${new URLSearchParams({ folder, ...query })}`);
      const window = new Workbench(page);
      await window.ready();
      return window;
    },
    async stop() {
      await browser.close();
      process.off("exit", kill);
      kill();
      await ended;
    },
  };
}

export type RealEditor = Awaited<ReturnType<typeof startEditor>>;
