import { changedSettingLines } from "../../src/change/changed-lines.ts";
import { readChange } from "../../src/change/read-change.ts";
import { redact } from "../../src/platform/secrets.ts";
import { gitIn, repositoryWith } from "../change/repository.ts";
import { cliPath, scratchFolder } from "../support/harness.ts";
import { measureNode, medianMs, type Row } from "./measure.ts";

/** A deployment with 100 variables in each profile, among other files, and a change to one of them. */
function deployment(profiles: number, otherFiles: number) {
  const names = Array.from({ length: 100 }, (_, index) => `VLLM_OPTION_${index}`);
  const env = names.map((name) => `RTVI_${name}=1\n`).join("");
  const environment = names.map((name) => `      ${name}: \${RTVI_${name}:-}\n`).join("");
  const base = Object.fromEntries([
    ["services/compose.yml", `services:\n  rtvi-vlm:\n    image: rt-vlm\n    environment:\n${environment}`],
    ...Array.from({ length: profiles }, (_, index) => [`profiles/p${index}/.env`, env]),
    ...Array.from({ length: otherFiles }, (_, index) => [
      `other/${index % 100}/${index}.${index % 10 ? "py" : "yaml"}`,
      `a: ${index}\n`,
    ]),
  ]);
  return repositoryWith(base, { "profiles/p0/.env": env.replace("=1", "=2") });
}

export default async function* (): AsyncGenerator<Row> {
  for (const [profiles, files] of [
    [6, 1000],
    [60, 10_000],
  ] as const) {
    const cwd = deployment(profiles, files);
    const baseline = { name: "git status", value: await medianMs(() => gitIn(cwd, "status")) };
    const size = `${profiles} profiles, ${files} files`;
    yield { name: `Read the change: ${size}`, value: await medianMs(() => readChange({ cwd })), unit: "ms", baseline };
    yield {
      name: `CodeLens lines: ${size}`,
      value: await medianMs(() => changedSettingLines(cwd)),
      unit: "ms",
      baseline,
    };
  }

  const line =
    "2026-01-01 12:00:00,123 INFO Processed chunk for query 69070308, chunk Chunk 3: start=30.0 end=40.0 file=/tmp/a.mp4\n";
  const baseline = { name: "a log", value: await medianMs(() => redact(line.repeat(10e6 / line.length))) };
  for (const unit of ["://a", "?token", "A_"]) {
    const text = unit.repeat(10e6 / unit.length);
    yield { name: `Redact 10 MB of \`${unit}\``, value: await medianMs(() => redact(text), 3), unit: "ms", baseline };
  }

  const node = { name: "bare Node start", value: (await measureNode(["-e", ""])).ms };
  for (const args of [
    ["demo", "--no-open"],
    ["doctor", "--judge", "offline"],
  ]) {
    const { ms, peakMb } = await measureNode([cliPath, ...args], { cwd: scratchFolder() }, 3);
    yield { name: args.join(" "), value: ms, unit: "ms", baseline: node, peakMb };
  }
}
