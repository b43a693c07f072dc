import { type BirpcOptions, type BirpcReturn, createBirpc } from "birpc";
import { describeError } from "./errors.ts";

export type Connection<Remote extends object> = BirpcReturn<Remote, object, false>;

/** Offers `local` to another process, thread or page, and calls its functions. An error crosses as one line of text. */
export function connect<Remote extends object>(
  local: object,
  channel: Pick<BirpcOptions, "post" | "on">,
  describe: (error: unknown) => string = describeError,
): Connection<Remote> {
  return createBirpc<Remote, object, false>(local, {
    ...channel,
    proxify: false,
    // A call may wait for a person's answer, or for a long computation.
    timeout: -1,
    serialize: (message) => (message.e ? { ...message, e: describe(message.e) } : message),
    deserialize: (message) => ("e" in message ? { ...message, e: new Error(message.e) } : message),
  });
}
