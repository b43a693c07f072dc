import { createInterface } from "node:readline/promises";
import { UserError } from "../../platform/errors.ts";
import type { JobContext } from "../../review/progress.ts";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Asks in the terminal, and throws unless the answer is yes. Consent is never the default answer. */
export async function confirm(needsConsent: boolean, job: JobContext): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = needsConsent ? "Do you consent to that, and start? [y/N] " : "Start? [Y/n] ";
  // Ctrl-C and Ctrl-D close the prompt, which counts as no.
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("no")));
  const asked = terminal.question(question, { signal: job.signal }).catch(() => "no");
  const answer = (await Promise.race([asked, closed])).trim().toLowerCase();
  terminal.close();
  if (!(needsConsent ? ["y", "yes"] : ["", "y", "yes"]).includes(answer)) {
    throw new UserError("Nothing was started.", "Run the command again when you are ready.");
  }
}
