import { join } from "node:path";
import { RunFolder } from "../results/layout.ts";
import { checkResult } from "../results/records.ts";
import { checkCaptions } from "./captions/check.ts";
import { finishAll } from "./captions/judge-run.ts";
import type { Check, CheckContext, Checking } from "./check.ts";
import { checkControl } from "./control/check.ts";
import { checkSearch } from "./search/check.ts";

/** The checks that every review makes on what it captures. */
const CHECKS: Check[] = [checkCaptions, checkSearch, checkControl];

/** Makes every check on each group while `capture` goes on, and stores their results. */
export async function withChecks(
  contexts: CheckContext[],
  capture: (checks: Required<Pick<Checking, "onCaptured" | "catchUp">>) => Promise<void>,
): Promise<void> {
  const running = contexts.flatMap((context) => CHECKS.map((check) => ({ ...check(context), run: context.run })));
  const onCaptured = (): void => {
    for (const checking of running) checking.onCaptured?.();
  };
  const catchUp = async (): Promise<boolean> => {
    onCaptured();
    return !(await Promise.all(running.map((checking) => checking.catchUp?.()))).includes(false);
  };
  try {
    onCaptured();
    await capture({ onCaptured, catchUp });
  } catch (error) {
    await Promise.all(running.map((checking) => checking.abandon?.()));
    throw error;
  }
  onCaptured();
  await finishAll(
    running.map(async ({ finish, run }) => {
      const result = await finish();
      if (result) checkResult.write(new RunFolder(join(run.path, result.check)), result);
    }),
  );
  await finishAll(running.map(async ({ conclude }) => conclude?.()));
}
