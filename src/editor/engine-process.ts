// A long-lived child of the extension host. It keeps runs and indexes open, and never imports the editor API.

import { describeError } from "../platform/errors.ts";
import { connect } from "../platform/rpc.ts";
import { redact } from "../platform/secrets.ts";
import { keepThreadsAwake } from "../platform/wake-threads.ts";
import { chartCalls } from "./charxiv/engine-calls.ts";
import { inEditorWords } from "./editor-words.ts";
import { footageCalls } from "./footage-calls.ts";
import { reviewCalls } from "./review/engine-calls.ts";
import { searchCalls } from "./search/engine-calls.ts";
import { trialCalls } from "./trials/engine-calls.ts";

/** Each feature adds functions of one JSON input and one JSON result. */
const calls = { ...footageCalls, ...reviewCalls, ...searchCalls, ...chartCalls, ...trialCalls };

export type EngineCalls = typeof calls;

connect(
  calls,
  { post: (message) => process.send?.(message), on: (receive) => process.on("message", receive) },
  (error) => inEditorWords(redact(describeError(error))),
);
process.on("disconnect", () => process.exit());
keepThreadsAwake();
