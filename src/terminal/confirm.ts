import { createInterface } from "node:readline/promises";
import type { Plan } from "../core/job.ts";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Asks in the terminal. Consent is never the default answer. */
export async function confirm({ question }: Plan, needsConsent: boolean, signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const prompt = `${question} ${needsConsent ? "A yes gives your consent. [y/N]" : "[Y/n]"} `;
  // Ctrl-C and Ctrl-D close the prompt, which counts as no.
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("no")));
  const asked = terminal.question(prompt, { signal }).catch(() => "no");
  const answer = (await Promise.race([asked, closed])).trim().toLowerCase();
  terminal.close();
  return (needsConsent ? ["y", "yes"] : ["", "y", "yes"]).includes(answer);
}
