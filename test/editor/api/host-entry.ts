import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** The editor calls this in its extension host. */
export async function run() {
  const { default: Mocha } = await import("mocha");
  const mocha = new Mocha({ timeout: 60_000 });
  mocha.suite.emit("pre-require", globalThis, "extension.suite", mocha);
  await import("./extension.suite.ts");
  const results: { title: string; error?: string }[] = [];
  await new Promise((done) =>
    mocha
      .run(done)
      .on("pass", ({ title }) => results.push({ title }))
      .on("fail", ({ title }, error) => results.push({ title, error: error.stack })),
  );
  // code-server has no other way to hand them back.
  writeFileSync(join(process.env.CAPTION_REVIEW_HOME!, "suite-results.json"), JSON.stringify(results));
  if (results.some(({ error }) => error)) throw new Error("The suite failed.");
}
