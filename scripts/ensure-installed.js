// Lets `npm start`, `npm test` and `npm run package` work in a fresh clone. Plain JavaScript, since nothing is installed yet.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/.package-lock.json")) {
  execFileSync(process.execPath, [process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts"], {
    stdio: "inherit",
  });
}
