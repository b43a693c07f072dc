import type * as z from "zod";

const THINK_TAG = /<\/?think>/;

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

/** Splits text into what is written as an outermost JSON object, and the rest. An object left open is of the rest. */
function findObjects(text: string): { objects: string[]; rest: string } {
  const objects: string[] = [];
  let [rest, from, start, depth, inString] = ["", 0, 0, 0, false];
  for (const { 0: mark, index } of text.matchAll(/\\.|["{}]/gs)) {
    if (depth === 0) {
      if (mark === "{" && /^\{\s*"/.test(text.slice(index, index + 200))) [start, depth] = [index, 1];
    } else if (mark === '"') inString = !inString;
    else if (inString) continue;
    else if (mark === "{") depth++;
    else if (mark === "}" && --depth === 0) {
      objects.push(text.slice(start, index + 1));
      rest += text.slice(from, start);
      from = index + 1;
    }
  }
  return { objects, rest: rest + text.slice(from) };
}

/** Reads the JSON object in a model's reply, whatever fence or remark surrounds it. Throws what is wrong with it. */
export function parseReply<T>(reply: string, schema: z.ZodType<T>): T {
  // A draft among the notes is no answer, while an answer may quote a think tag.
  const whole = findObjects(reply);
  const { objects } = THINK_TAG.test(whole.rest) ? findObjects(withoutThinking(reply)) : whole;
  const longestFirst = objects.sort((a, b) => b.length - a.length);
  const results = longestFirst.map(jsonOrNull).flatMap((json) => (json === null ? [] : schema.safeParse(json)));
  const [answer, ...others] = results.filter((result) => result.success).map(({ data }) => data);
  // The other may be an example, or a caption's attempt to supply its own score.
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(answer))) {
    throw new Error("it holds more than one answer");
  }
  if (answer !== undefined) return answer;
  const issue = results[0]?.error?.issues[0];
  throw new Error(issue ? `${issue.path.join(".")}: ${issue.message}` : "it is not one complete JSON object");
}
