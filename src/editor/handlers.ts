import * as z from "zod";
import type { Input, Output, ToView } from "../../webview/protocol.ts";
import { describeError } from "../platform/errors.ts";

/** For each call of a view: the schema that its input must pass, and the answer. */
export type Handlers<Calls> = {
  [Name in keyof Calls]: {
    input: z.ZodType<Input<Calls[Name]>>;
    handle(input: Input<Calls[Name]>): Output<Calls[Name]> | PromiseLike<Output<Calls[Name]>>;
  };
};

type AnyHandler = { input: z.ZodType; handle(input: unknown): unknown };

const request = z.object({ id: z.number(), name: z.string(), input: z.unknown() });

/** The reply to a view's message, or null where it is not a call at all. */
export async function answerCall(handlers: Record<string, AnyHandler>, message: unknown): Promise<ToView | null> {
  const parsed = request.safeParse(message);
  if (!parsed.success) return null;
  const { id, name, input } = parsed.data;
  try {
    const handler = Object.hasOwn(handlers, name) ? handlers[name] : undefined;
    if (!handler) throw new Error(`This panel does not answer "${name}".`);
    return { type: "reply", id, output: await handler.handle(handler.input.parse(input)) };
  } catch (error) {
    return { type: "failure", id, message: describeError(error) };
  }
}
