import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { type BuildOptions, build } from "esbuild";

const shared: BuildOptions = { bundle: true, minify: true, logLevel: "warning", legalComments: "none" };
const node: BuildOptions = {
  ...shared,
  platform: "node",
  target: "node20",
  external: ["vscode", "*.node", "cpu-features"],
};

// Bundled CommonJS libraries expect these names, which an ES module lacks.
const commonJsNames = `import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__dirname=import.meta.dirname,__filename=import.meta.filename;`;

await rm("dist", { recursive: true, force: true });
await Promise.all([
  // Split, so that each command loads only the libraries it uses.
  build({
    ...node,
    entryPoints: { cli: "src/cli.ts", "engine-process": "src/editor/engine-process.ts" },
    outdir: "dist",
    format: "esm",
    splitting: true,
    chunkNames: "chunk-[hash]",
    banner: { js: commonJsNames },
  }),
  build({ ...node, entryPoints: ["src/extension.ts"], outfile: "dist/extension.cjs", format: "cjs" }),
  build({ ...shared, entryPoints: { webview: "webview/main.tsx" }, outdir: "dist", target: "chrome120" }),
]);
if (existsSync("src/simulator/main.ts")) {
  const outfile = "dist/simulator.js";
  await build({
    ...node,
    entryPoints: ["src/simulator/main.ts"],
    outfile,
    format: "esm",
    banner: { js: commonJsNames },
  });
}
if (existsSync("scripts/build-lexicon.ts")) await (await import(`${import.meta.dirname}/build-lexicon.ts`)).default();
