// The lower bound for `table`: read a run's captions, logs and judge files, and parse the JSON.
const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

function read(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) read(path);
    else if (entry.name.endsWith(".json")) JSON.parse(readFileSync(path, "utf8"));
    else if (/\.(txt|log)$/.test(entry.name)) readFileSync(path, "utf8");
  }
}
read(process.argv[2]);
