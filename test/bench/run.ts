import { readdirSync } from "node:fs";
import "../support/isolate.ts";
import type { Row } from "./measure.ts";

// `npm run bench -- table search` runs table.bench.ts and search.bench.ts; with no names, all run.
const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".bench.ts"))
  .map((file) => file.replace(".bench.ts", ""))
  .filter((name) => wanted.length === 0 || wanted.includes(name));

for (const name of names) {
  console.log(
    `\n### ${name}\n\n| Case | Measured | Beside | Ratio | Peak memory | Target |\n|---|---|---|---|---|---|`,
  );
  const rows: AsyncIterable<Row> = (await import(`./${name}.bench.ts`)).default();
  for await (const row of rows) {
    const show = (value: number) => `${Number(value.toPrecision(3))}${row.unit ? ` ${row.unit}` : ""}`;
    const cells = [
      row.name,
      show(row.value),
      row.baseline ? `${row.baseline.name}: ${show(row.baseline.value)}` : "",
      row.baseline ? (row.value / row.baseline.value).toFixed(2) : "",
      row.peakMb ? `${Math.round(row.peakMb)} MB` : "",
      row.target ? `${row.target.text}: ${row.target.met ? "met" : "**short**"}` : "",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
