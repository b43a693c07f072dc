// The layers of src/, top first. A folder may import its own layer and those below it. Biome forbids cycles.
const LAYERS = [
  "extension.ts editor",
  "cli.ts background-thread.ts terminal",
  "commands",
  "explain tune",
  "trials",
  "review charxiv",
  "checks search",
  "core workers truth",
  "report results",
  "rounds capture incidents judge score frames",
  "change captions labels models language video",
  "spec",
  "platform",
];

const inSrc = (...layers) => `^src/(${layers.join(" ").replaceAll(" ", "|")})(/|$)`;
const [EDITOR] = LAYERS;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

// dependency-cruiser cannot load TypeScript 7. It reads imports with its own tolerant parser, and only in the files
// that `npm run lint` names. test/layers.test.ts checks that it misses none.
export default {
  forbidden: [
    ...LAYERS.slice(1).map((layer, above) =>
      forbid("imports-point-down", { path: inSrc(layer) }, { path: inSrc(...LAYERS.slice(0, above + 1)) }),
    ),
    forbid("every-folder-has-a-layer", {}, { path: "^src/", pathNot: inSrc(...LAYERS, "simulator") }),
    forbid("only-the-editor-uses-vscode", { pathNot: inSrc(EDITOR) }, { path: ["^vscode$", inSrc(EDITOR)] }),
    forbid(
      "simulator-stands-alone",
      { path: inSrc("simulator") },
      { path: "^(src|webview)/", pathNot: inSrc("simulator") },
    ),
    forbid(
      "simulator-only-for-demos",
      { path: inSrc(...LAYERS.slice(LAYERS.indexOf("checks search"))), pathNot: "^src/workers/simulator/" },
      { path: inSrc("simulator") },
    ),
    forbid("imports-resolve", {}, { path: "^\\.", couldNotResolve: true }),
  ],
  options: { doNotFollow: "node_modules" },
};
