// A long-lived child of the extension host. It keeps runs and indexes open, and never imports the editor API.
import { describeError } from "../platform/errors.ts";
import { redact } from "../platform/secrets.ts";
import { chartCalls } from "./charxiv/engine-calls.ts";
import { footageCalls } from "./footage-calls.ts";
import { reviewCalls } from "./review/engine-calls.ts";
import { searchCalls } from "./search/engine-calls.ts";

/** Each feature adds functions of one JSON input and one JSON result. */
const calls = { ...footageCalls, ...reviewCalls, ...searchCalls, ...chartCalls };

export type EngineCalls = typeof calls;
export type EngineRequest = { id: number; name: keyof EngineCalls; input: unknown };
export type EngineReply = { id: number; output: unknown } | { id: number; failure: string };

async function answer({ id, name, input }: EngineRequest): Promise<EngineReply> {
  try {
    return { id, output: await calls[name](input as never) };
  } catch (error) {
    return { id, failure: redact(describeError(error)) };
  }
}

process.on("message", async (request: EngineRequest) => process.send?.(await answer(request)));
process.on("disconnect", () => process.exit());
