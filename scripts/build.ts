import { mkdir, rm } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";
import buildLexicon from "./build-lexicon.ts";
import { writeNotices } from "./write-notices.ts";

const shared: BuildOptions = { bundle: true, minify: true, logLevel: "warning", legalComments: "none", metafile: true };
const node: BuildOptions = {
  ...shared,
  platform: "node",
  target: "node20",
  external: ["vscode", "*.node", "cpu-features"],
};

// Bundled CommonJS libraries expect these names, which an ES module lacks.
const commonJsNames = `import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__dirname=import.meta.dirname,__filename=import.meta.filename;`;

const nodeModule: BuildOptions = { ...node, outdir: "dist", format: "esm", banner: { js: commonJsNames } };

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
const [cli, , extension, webview, tagger] = await Promise.all([
  // Split, so that each command loads only the libraries it uses.
  build({
    ...nodeModule,
    entryPoints: {
      cli: "src/cli.ts",
      "engine-process": "src/editor/engine-process.ts",
      "job-process": "src/editor/job-process.ts",
      "background-thread": "src/background-thread.ts",
    },
    splitting: true,
    chunkNames: "chunk-[hash]",
  }),
  // One file, so that it can be mounted into a container alone.
  build({ ...nodeModule, entryPoints: { simulator: "src/simulator/main.ts" } }),
  build({
    ...node,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.cjs",
    format: "cjs",
    // The extension host logs an error when a library looks at `navigator`.
    define: { "import.meta.dirname": "__dirname", navigator: "undefined" },
  }),
  build({ ...shared, entryPoints: { webview: "webview/main.tsx" }, outdir: "dist", target: "chrome120" }),
  build({ ...node, entryPoints: ["src/language/tagger-model.ts"], outfile: "dist/tagger-model.cjs", format: "cjs" }),
  buildLexicon(),
]);
writeNotices([cli.metafile, extension.metafile, webview.metafile, tagger.metafile]);
