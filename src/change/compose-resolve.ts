import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import * as z from "zod";
import { parseJson, validate } from "../platform/files.ts";
import { redact } from "../platform/secrets.ts";
import type { Deployment } from "./deployment.ts";
import { literal } from "./interpolate.ts";
import type { Revision } from "./revision.ts";
import type { ComposeService } from "./types.ts";
import { fieldsOf } from "./yaml-file.ts";

export const NO_COMPOSE_FILE = { problem: "No Compose file in this repository defines an RT-VLM service." };
const TIMEOUT_MS = 30_000;
/** All that Compose needs of the reviewer's environment to start. */
const PROGRAM_VARIABLES = ["PATH", "HOME", "DOCKER_CONFIG", "USERPROFILE", "SystemRoot", "ProgramFiles", "ProgramData"];
const projectSchema = z.looseObject({ services: z.record(z.string(), z.record(z.string(), z.unknown())) });

function shellVariables({ variables }: Deployment): Record<string, string | undefined> {
  // A value from the change never enters the program's own environment, where it could choose what runs.
  const fromShell = [...variables.referred].filter((name) => variables.get(name) === process.env[name]);
  return Object.fromEntries([...PROGRAM_VARIABLES, ...fromShell].map((name) => [name, process.env[name]]));
}

/** Has Compose resolve the service. It gets copies that name no other file, and contacts no engine. */
export async function resolveCompose(
  command: [string, ...string[]],
  revision: Revision,
  deployment: Deployment,
): Promise<ComposeService | { problem: string }> {
  const { compose, envFiles, variables } = deployment;
  if (!compose) return NO_COMPOSE_FILE;
  const folder = mkdtempSync(join(tmpdir(), "caption-review-"));
  try {
    const write = (name: string, text: string): string => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    };
    // Values from `--set`, the machine's files and the env files of an `include`.
    const others = [...variables.winners.values()]
      .filter(({ source }) => !envFiles.includes(source?.file ?? ""))
      .map(({ name }) => `${name}="${literal(variables.get(name) ?? "").replace(/["\\]/g, "\\$&")}"\n`);
    const layers = [
      ...envFiles.map((path, index) => revision.pathOnDisk(path) ?? write(`${index}.env`, revision.read(path) ?? "")),
      write("others.env", others.join("")),
    ];
    const files = compose.layers.map(({ fields, resources }, index) =>
      write(`${index}.json`, JSON.stringify({ services: { [compose.stack.service]: fields }, ...resources })),
    );
    const [mainFile = ""] = compose.stack.files;
    const root = resolve(revision.repository, compose.stack.includes[0]?.by ?? mainFile);
    const name = basename(dirname(root))
      .toLowerCase()
      .replace(/^[^a-z\d]+|[^\w-]/g, "");
    // The project is named after the outermost file's folder, unless a later file or a variable names it.
    if (compose.stack.includes.length > 0 && name) files.unshift(write("name.json", JSON.stringify({ name })));
    const [program, ...args] = [
      ...command,
      ...["--project-directory", dirname(resolve(revision.repository, mainFile))],
      ...layers.flatMap((path) => ["--env-file", path]),
      ...files.flatMap((path) => ["--file", path]),
      ...["config", "--format", "json"],
    ] as const;
    const options = {
      cwd: folder,
      env: shellVariables(deployment),
      extendEnv: false,
      reject: false,
      timeout: TIMEOUT_MS,
    };
    const result = await execa(program, args, options);
    if (result.failed) {
      const reason = result.stderr.split("\n").findLast(Boolean) ?? "it gave no answer";
      const clean = files.reduce((text, path) => text.replaceAll(path, mainFile), reason);
      return { problem: `Compose could not resolve ${mainFile}: ${redact(clean)}.` };
    }
    return {
      service: compose.stack.service,
      project: validate(projectSchema, parseJson(result.stdout, "Compose's output"), "Compose's output"),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Puts Compose's own values in the place of those that were worked out without it. */
export function adoptResolved(deployment: Deployment, { service, project }: ComposeService): void {
  const fields = project.services[service] ?? {};
  const environment = fieldsOf(fields.environment);
  for (const [name, entry] of deployment.env) entry.value = String(environment[name] ?? "").replaceAll("$$", "$");
  for (const [key, entry] of deployment.service) {
    const [field = "", resource] = key.split(/\.(.*)/s);
    const value = resource ? fieldsOf(project[field])[resource] : fields[field];
    if (key !== "ports") entry.value = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  }
  deployment.image = String(fields.image ?? "");
}
