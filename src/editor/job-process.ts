// A child of the extension host that runs one command and ends. It never imports the editor API.

import { loadAction } from "../commands/actions.ts";
import { cancelOnSignals } from "../commands/cancel.ts";
import type { JobContext, Plan, ProgressEvent } from "../core/job.ts";
import { describeError } from "../platform/errors.ts";
import { connect } from "../platform/rpc.ts";
import { redact } from "../platform/secrets.ts";
import { keepThreadsAwake } from "../platform/wake-threads.ts";
import type { CommandName } from "../spec/commands.ts";
import { type Spec, withVariables } from "../spec/options.ts";
import { allInEditorWords, inEditorWords } from "./editor-words.ts";

/** What a job asks of the editor. */
export interface JobHost {
  emit(event: ProgressEvent): void;
  agree(plan: Plan, needsConsent: boolean): Promise<boolean>;
  /** The stored keys that a job with this spec may have, by variable. */
  keysFor(spec: Spec): Promise<Record<string, string>>;
}

const cancel = cancelOnSignals();

const job: JobContext = {
  signal: cancel.signal,
  emit(event) {
    if (process.connected)
      void host.$callEvent(
        "emit",
        allInEditorWords("message" in event ? { ...event, message: redact(event.message) } : event),
      );
  },
  agree: (plan, needsConsent) => host.$call("agree", allInEditorWords(plan), needsConsent),
};

const calls = {
  async run(command: CommandName, given: Spec, wantsResult: boolean): Promise<unknown> {
    const spec = withVariables(command, given);
    // A resumed run goes to the judge and servers that it remembers, so it needs their keys.
    const whole = spec.resume ? (await import("../core/resume.ts")).withResumed(spec) : spec;
    Object.assign(process.env, await host.$call("keysFor", whole));
    const { value } = await (await loadAction(command))(spec, job);
    return wantsResult ? value : null;
  },
};

export type JobCalls = typeof calls;

const host = connect<JobHost>(
  calls,
  // With a callback, a message to a closed channel is dropped and does not end the clean-up.
  { post: (message) => process.send?.(message, () => {}), on: (receive) => process.on("message", receive) },
  (error) => inEditorWords(redact(describeError(error))),
);
// The editor cancels by closing the channel, which also works on Windows and when its window reloads.
process.once("disconnect", () => {
  cancel.abort();
  host.$close();
});
keepThreadsAwake();
