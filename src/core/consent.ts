import { UserError } from "../platform/errors.ts";
import { nameOption } from "../spec/naming.ts";
import type { Spec } from "../spec/options.ts";
import type { JobContext, Plan } from "./job.ts";

/** Plans until what was agreed to is what would run. An answer takes time, and the working tree may change meanwhile. */
export async function agreeOn<Job extends { plan: Plan }>(
  prepare: () => Promise<Job>,
  spec: Spec,
  job: JobContext,
): Promise<Job> {
  let agreed: string | null = null;
  for (;;) {
    const prepared = await prepare();
    const { plan } = prepared;
    if (plan.hash === agreed) return prepared;
    job.emit({ type: "plan", plan });
    const needsConsent = plan.unsafe.length > 0 && !spec.allowUnsafe;
    if (!needsConsent && (spec.yes || plan.question === null || !job.agree)) return prepared;
    if (!job.agree) {
      const cause = `This needs your consent: ${plan.unsafe.join(" ")}`;
      throw new UserError(cause, `If that is what you want, add ${nameOption("allowUnsafe")}.`);
    }
    const question = `${agreed ? "The plan has changed since it was shown. " : ""}${plan.question ?? "Start?"}`;
    if (!(await job.agree({ ...plan, question }, needsConsent)))
      throw new UserError("Nothing was started.", "Run it again when you are ready.");
    agreed = plan.hash;
  }
}
