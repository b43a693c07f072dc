import type * as z from "zod";

export function jsonOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Reasoning models put their notes first, sometimes with only the closing tag. */
export function withoutThinking(reply: string): string {
  return (reply.split("</think>").at(-1) ?? "").split("<think>")[0] ?? "";
}

function outermostObject(text: string): unknown {
  return jsonOrNull(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
}

/** Reads the JSON object in a model's reply, whatever fence or remark surrounds it. Throws what is wrong with it. */
export function parseReply<T>(reply: string, schema: z.ZodType<T>): T {
  // A draft among the notes is no answer, while an answer may quote a think tag.
  const hasNoNotes = !/<\/?think>/.test(reply.slice(0, reply.indexOf("{")) + reply.slice(reply.lastIndexOf("}")));
  const json = (hasNoNotes ? outermostObject(reply) : null) ?? outermostObject(withoutThinking(reply));
  if (json === null) throw new Error("it is not one complete JSON object");
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  throw new Error(`${issue?.path.join(".")}: ${issue?.message}`);
}
