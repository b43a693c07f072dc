// `npm run test:desktop` downloads desktop VS Code and runs the suite in it. CI runs the same suite in code-server.
import "../../support/isolate.ts";
import { runTests } from "@vscode/test-electron";
import { projectRoot, scratchFolder } from "../../support/harness.ts";
import { prepareSuite } from "./prepare.ts";

const { suite, env, repository } = await prepareSuite();
await runTests({
  extensionDevelopmentPath: projectRoot,
  extensionTestsPath: suite,
  extensionTestsEnv: env,
  launchArgs: [repository, "--disable-extensions", `--user-data-dir=${scratchFolder()}`],
});
