import { execa } from "execa";

const VERSION_TIMEOUT_MS = 20_000;

/** The command that runs Compose 2 or later: the plugin, or else the standalone program. */
export async function findCompose(): Promise<[program: string, ...args: string[]] | null> {
  const commands: [string, ...string[]][] = [["docker", "compose"], ["docker-compose"]];
  for (const [program, ...args] of commands) {
    const result = await execa(program, [...args, "version", "--short"], {
      reject: false,
      timeout: VERSION_TIMEOUT_MS,
    });
    if (!result.failed && !result.stdout.startsWith("1.")) return [program, ...args];
  }
  return null;
}
