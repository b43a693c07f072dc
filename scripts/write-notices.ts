import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

/** The bundles carry other projects' code, whose licences ask that their text goes with it. */
export function writeNotices(metafiles: (Metafile | undefined)[]): void {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile?.inputs ?? {}));
  const packages = new Set(inputs.flatMap((path) => /^(?!\().*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const namesByText = new Map<string, string[]>();
  for (const folder of [...packages].sort()) {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text =
      files.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n") || `Licence: ${license}`;
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  const notices = [...namesByText].map(([text, names]) => `${names.join(", ")}\n\n${text}\n`);
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
}
