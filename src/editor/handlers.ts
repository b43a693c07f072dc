import * as z from "zod";
import type { Input, Output, ViewEvents } from "../../webview/protocol.ts";
import { type Connection, connect } from "../platform/rpc.ts";

/** For each call of a view: the schema that its input must pass, and the answer. */
export type Handlers<Calls> = {
  [Name in keyof Calls]: {
    input: z.ZodType<Input<Calls[Name]>>;
    handle(input: Input<Calls[Name]>): Output<Calls[Name]> | PromiseLike<Output<Calls[Name]>>;
  };
};

/** A call as birpc sends it: its type, id, method and arguments. */
const request = z.object({ t: z.literal("q"), i: z.string(), m: z.string(), a: z.array(z.unknown()).length(1) });

/** Answers a view's calls. The view shows untrusted text, so any other message from it is dropped. */
export function serveView(
  handlers: Record<string, { input: z.ZodType; handle(input: unknown): unknown }>,
  view: { post(message: unknown): unknown; on(receive: (message: unknown) => void): unknown },
): Connection<ViewEvents> {
  const checked = Object.create(null);
  for (const [name, { input, handle }] of Object.entries(handlers)) {
    checked[name] = (value: unknown): unknown => handle(input.parse(value));
  }
  return connect<ViewEvents>(checked, {
    post: view.post,
    on: (receive) => view.on((message) => request.safeParse(message).success && receive(request.parse(message))),
  });
}
