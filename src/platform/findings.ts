// What doctor finds, one check at a time.
import { describeError, UserError } from "./errors.ts";
import { redact } from "./secrets.ts";

export interface Finding {
  status: "pass" | "warn" | "fail" | "skip";
  detail: string;
  /** Null when there is nothing to do. */
  fix: string | null;
}

export interface Check extends Finding {
  name: string;
}

export const pass = (detail: string): Finding => ({ status: "pass", detail, fix: null });
export const skip = (detail: string, fix: string | null = null): Finding => ({ status: "skip", detail, fix });
export const warn = (detail: string, fix: string): Finding => ({ status: "warn", detail, fix });
export const fail = (detail: string, fix: string): Finding => ({ status: "fail", detail, fix });

/** A check that throws has failed, and never stops the others. */
export async function check(name: string, find: () => Finding | Promise<Finding>): Promise<Check> {
  let finding: Finding;
  try {
    finding = await find();
  } catch (error) {
    finding =
      error instanceof UserError
        ? fail(error.reason, error.nextStep)
        : fail(describeError(error), "Fix that cause, and run doctor again.");
  }
  return { name, status: finding.status, detail: redact(finding.detail), fix: finding.fix && redact(finding.fix) };
}
